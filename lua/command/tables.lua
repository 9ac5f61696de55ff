-- What the commands that work on ranges share: RANGE, the question asked, and the output's form.

local colour = require "nimber.colour"
local core = require "nimber.core"
local deadline = require "nimber.command.deadline"
local expression = require "nimber.command.expression"
local formats = require "nimber.workbench.tables.formats"
local game = require "nimber.command.game"
local limits = require "nimber.command.limits"
local literal = require "nimber.command.literal"
local progress = require "nimber.command.progress"
local ranges = require "nimber.workbench.tables.ranges"
local source = require "nimber.source"
local status = require "nimber.command.status"
local terminal = require "nimber.command.terminal"

local tables = {}

---Declares flags of which the user picks one. Its name goes to `options[target]`.
---@param parser table An argparse command.
---@param target string
---@param choices string[][] Names, each with its help.
function tables.choice(parser, target, choices)
  local flags = {}
  for index, choice in ipairs(choices) do
    flags[index] = parser:flag("--" .. choice[1], choice[2]):target(target)
    flags[index]:action(function(options)
      options[target] = choice[1]
    end)
  end
  parser:mutex(table.unpack(flags))
end

---Declares RANGE..., and the flags that set `options.value`.
---@param parser table An argparse command.
---@param count "+"|"*"
---@param has_genus? boolean It is a symbol, which only a table can show.
function tables.configure_ranges(parser, count, has_genus)
  parser
    :argument("arguments", "A range such as 1..20, or one argument.")
    :args(count)
    :argname "RANGE"
  tables.choice(parser, "value", {
    { "outcome", "Win, loss or draw, for the player to move." },
    { "grundy", "Grundy values." },
    { "remoteness", "Moves until the end under best play." },
    { "score", "Scores, in a scoring game." },
    has_genus and { "genus", "Genus symbols, for misere play." } or nil,
    has_genus and { "value", "Partisan values, in canonical form." } or nil,
    has_genus and { "temperature", "The temperatures of those values." } or nil,
  })
end

---@param parser table An argparse command.
function tables.configure_where(parser)
  local help = "Only the cases where this Lua expression in the arguments is true."
  parser:option("--where", help):argname "CONDITION"
end

---Declares GAME, RANGE..., the question and the form of the output.
---@param parser table An argparse command.
function tables.configure(parser)
  game.configure(parser)
  tables.configure_ranges(parser, "+", true)
  tables.choice(parser, "format", {
    { "csv", "Print a header, then one row for each position." },
    { "json", "Print an array with one object for each position." },
    { "bfile", "Print an OEIS b-file." },
  })
  parser:flag("--losing", "List only the losing positions.")
end

---@param words string[]
---@return nimber.Range[]
function tables.ranges(words)
  local list = {}
  for index, word in ipairs(words) do
    literal.note_brackets(word)
    list[index] = status.blaming_usage(ranges.parse, word) or { fixed = literal.read(word) }
  end
  status.blaming_usage(ranges.count, list)
  return list
end

---Loads GAME and reads the ranges.
---@param options table
---@return nimber.Survey asked With no `value` unless a flag gave one.
function tables.open(options)
  local list = tables.ranges(options.arguments)
  local position_at, origin = game.open(options)
  local names = source.parameters(origin, #list)
  return {
    ranges = list,
    names = names,
    where = options.where
      and deadline.bound(expression(options.where, "condition", names, options)),
    value = options.value,
    origin = origin,
    name = options.game:match("[^/]*$"):gsub("%.[Ll][Uu][Aa]$", ""),
    position_at = position_at,
    limits = limits.given(options),
  }
end

---The same for a table, which holds outcomes by default.
---@param options table
---@return nimber.Survey
function tables.survey(options)
  local asked = tables.open(options)
  asked.value = asked.value or "outcome"
  return asked
end

---@param text string
local function write_as_it_is(text)
  progress.clear()
  local written, reason = io.stdout:write(text)
  if not written then status.fail(status.FAILURE, "cannot write the output: %s", reason) end
end

---Writes to standard output with control characters escaped, and ends the command if that fails.
---@param text string
function tables.write(text)
  write_as_it_is(core.printable(text))
end

---A writer to standard output, in the form that the flags ask for.
---@param layout nimber.Layout
---@param options table
---@return nimber.TableWriter
function tables.writer(layout, options)
  -- Under mpirun the output looks like a terminal, wherever it goes.
  local is_shown = terminal.is_terminal(io.stdout) and not options.is_under_mpi
  local is_grid = not (options.format or options.losing)
  local is_coloured = is_grid and is_shown and colour.is_wanted(io.stdout)
  -- CSV has no escapes, so one would change the data.
  local is_verbatim = is_coloured or options.format == "csv" and not is_shown
  return status.blaming_usage(
    formats.open,
    layout,
    is_verbatim and write_as_it_is or tables.write,
    {
      format = options.format,
      losing = options.losing,
      columns = options.columns,
      width = is_shown and terminal.width(io.stdout) or nil,
      colour = is_coloured,
    }
  )
end

return tables
