local limits = require "nimber.command.limits"
local status = require "nimber.command.status"
local tables = require "nimber.command.tables"

local DEFAULT_HEAPS = 100000

---Fills in what the command line leaves open, and refuses what contradicts itself.
---@param options table
local function complete(options)
  if options.query and options.value and options.query ~= options.value then
    status.wrong_usage("--query %s and --%s ask different questions", options.query, options.value)
  end
  options.value = options.query or options.value or "outcome"
  if options.heaps and options.value ~= "period" then
    status.wrong_usage "--heaps goes with --query period"
  end
  options.heaps = options.heaps or DEFAULT_HEAPS
  options.game = options.game or options.value == "period" and "octal" or nil
  if not options.game then status.wrong_usage "sweep needs a GAME" end
  if not options.book_path then
    status.wrong_usage "sweep keeps its results in a book: add --book FILE"
  end
end

---@type nimber.command.Command
return {
  summary = "Solve many cases on all cores, or under MPI, and keep them in a book.",
  description = "Solves every combination of the ranges, or every case of a list, and prints them "
    .. "as `table` does. Limits apply to each case. A rerun does only what the book lacks.",
  examples = {
    "nimber sweep can_i_win 20..30 100..400 --book pools.book",
    "nauty-geng -q 7 | nimber sweep node_kayles --grundy --book graphs.book",
    "nimber sweep octal 0.000..0.777 --query period --book octal.book",
    "mpirun -n 64 nimber sweep rules.lua --cases cases.csv --book runs.book",
  },

  configure = function(parser)
    tables.configure(parser)
    -- Unlike a table, a sweep may have a list in the place of either.
    local game, ranges = table.unpack(parser._arguments)
    game
      :args("?")
      :description "A catalog name, an octal code, a Lua file, `pool`, `octal` or `subtraction`."
    ranges:args "*"
    parser:option("--cases", "A list, one case to a line. Default: standard input."):argname "FILE"
    local query = parser:option("--query", "A question named above, without its dashes, or period.")
    query:argname("WHAT"):choices {
      "outcome",
      "grundy",
      "genus",
      "remoteness",
      "score",
      "value",
      "temperature",
      "period",
    }
    limits.count_option(parser, "--heaps", "Seek periods up to this heap. Default: 100000.")
    limits.count_option(parser, "--workers", "Processes to solve with. Default: one for each core.")
    limits.configure(parser)
  end,

  run = function(options)
    complete(options)
    return require "nimber.command.sweep"(options)
  end,
}
