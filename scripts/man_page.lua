-- Prints the man page, from the command's grammar and the catalog: nimber run man_page.lua

local nimber = require "nimber"

local root, commands = require("nimber.command.parser").build()

local DESCRIPTION = [[
.SH DESCRIPTION
Solves two-player games of perfect information, impartial games above all.
With no command, it starts a REPL.
.PP
.I GAME
is a name from the catalog, an octal code such as 0.77, or a Lua file that returns a game,
a position, or a function from arguments to a position.
An argument is an integer, a Lua table literal, which is read as data and never run,
or else a string.
A
.I RANGE
is 1..20, or one argument.
.PP
Results go to standard output, and progress and errors to standard error.
]]

local ENVIRONMENT = {
  { "NO_COLOR", "Turns colour off, unless it is empty." },
  { "NIMBER_HISTORY", "The REPL's history, instead of ~/.nimber_history. Empty for none." },
}

local STATUSES = {
  { "0", "An answer, a loss or a draw too." },
  { "1", "A failure, a mistake found in the rules, or a wrong guess." },
  { "2", "Wrong usage." },
  { "3", "A limit was reached." },
  { "130", "Ctrl-C. The command dies by SIGINT, which a shell reports so." },
}

local ESCAPES = { ["\\"] = "\\e", ["-"] = "\\-", ["'"] = "\\(aq", ["`"] = "\\(ga", ["~"] = "\\(ti" }

---A line of text that roff reads as nothing else.
---@param text string
---@return string
local function line(text)
  text = text:gsub("[\\'`~-]", ESCAPES):gsub("%s+", " "):gsub("^%.", "\\&.")
  return text:gsub("[\xC2-\xF4][\x80-\xBF]+", function(character)
    return ("\\[u%04X]"):format(utf8.codepoint(character))
  end) .. "\n"
end

---@param items string[][] Terms, each with its meaning.
local function write_items(items)
  for _, item in ipairs(items) do
    io.write(".TP\n\\fB", line(item[1]):sub(1, -2), "\\fR\n", line(item[2]))
  end
end

---@param element table An argparse argument or option.
---@return string[]
local function item_of(element)
  local words = { element._aliases and table.concat(element._aliases, ", ") }
  words[#words + 1] = element._maxargs > 0 and element._argname or nil
  return { table.concat(words, " "), element._description or "" }
end

---The options that every command with limits has, as items and as a set of their names.
---@return string[][]
---@return table<string, boolean>
local function shared_options()
  local grammar, items, names = require "argparse"(), {}, {}
  require("nimber.command.limits").configure(grammar)
  for index, option in ipairs(grammar._options) do
    items[index], names[option._name] = item_of(option), true
  end
  return items, names
end

---@param grammar table An argparse command.
---@param is_shared table<string, boolean>
local function write_command(grammar, is_shared)
  local usage, items = { "nimber", grammar._name }, {}
  for _, argument in ipairs(grammar._arguments) do
    local name = argument._argname .. (argument._maxargs > 1 and "..." or "")
    usage[#usage + 1] = argument._minargs == 0 and "[" .. name .. "]" or name
    items[#items + 1] = item_of(argument)
  end
  for _, option in ipairs(grammar._options) do
    if not is_shared[option._name] and not option._hidden then
      items[#items + 1] = item_of(option)
    end
  end
  io.write(".SS ", line(table.concat(usage, " ")), line(grammar._description))
  write_items(items)
  io.write ".PP\n.EX\n"
  for _, example in ipairs(commands[grammar._name].examples or {}) do
    io.write(line("$ " .. example))
  end
  io.write ".EE\n"
end

local shared_items, is_shared = shared_options()
io.write(('.TH NIMBER 1 "" "nimber %s"\n.nh\n.ad l\n'):format(nimber.version))
io.write ".SH NAME\nnimber \\- solve and explore impartial games\n"
io.write(".SH SYNOPSIS\n.B nimber\n.RI [ COMMAND ]\n.RI [ ARGS ...]\n", DESCRIPTION)
io.write ".SH COMMANDS\n"
for _, grammar in ipairs(root._commands) do
  if commands[grammar._name] then write_command(grammar, is_shared) end
end
io.write ".SH OPTIONS\nEvery command that solves anything takes these.\n"
write_items(shared_items)
io.write ".SH CATALOG\n"
for _, entry in ipairs(nimber.list()) do
  write_items { { entry.usage, entry.rules } }
end
io.write ".SH ENVIRONMENT\n"
write_items(ENVIRONMENT)
io.write ".SH EXIT STATUS\n"
write_items(STATUSES)
io.write ".SH SEE ALSO\n.BR lua5.4 (1),\n.BR dot (1)\n"
