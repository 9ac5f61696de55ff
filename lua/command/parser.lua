-- The command line's grammar, gathered from the files of command/subcommands.

local core = require "nimber.core"
local installed = require "nimber.installed"
local nimber = require "nimber"
local status = require "nimber.command.status"

---What a file in command/subcommands returns.
---@class nimber.command.Command
---@field summary string One line, for `nimber --help`.
---@field description? string
---@field examples? string[]
---@field configure fun(parser: table) Declares arguments and flags on an argparse command.
---@field run fun(options: table): integer? Returns the exit status, 0 by default.
---@field default? boolean It runs when no command is named.
---@field takes_rest? boolean Words after its last argument go, unread, to `options.rest`.
---@field handles_interrupts? boolean It calls `terminal.interruptible` itself.

local parser = {}

local HELP_WIDTH = 80

-- argparse reads "-5" as a flag. No real word holds a zero byte, so one in front hides the sign.
local MASK = "\0"

---@param word string
---@return string
local function mask(word)
  return word:find "^%-%.?%d" and MASK .. word or word
end

---@param value any
---@return any
local function unmask(value)
  if type(value) == "string" then return (value:gsub(MASK, "")) end
  if type(value) == "table" then
    for key, item in pairs(value) do
      value[key] = unmask(item)
    end
  end
  return value
end

---@return table argparse
local function load_argparse()
  local found, argparse = pcall(installed.require, "argparse")
  if not found then
    status.fail(status.FAILURE, "the Lua library argparse is missing: `make setup` installs it")
  end
  return argparse
end

---@param root table
---@param name string
---@param command nimber.command.Command
local function add_command(root, name, command)
  local grammar = root:command(name):summary(command.summary)
  grammar:description(command.description or command.summary)
  if command.examples then
    grammar:epilog("Examples:\n   " .. table.concat(command.examples, "\n   "))
  end
  command.configure(grammar)
end

---@return table root The argparse parser of the whole command.
---@return table<string, nimber.command.Command> commands
function parser.build()
  local root = load_argparse()("nimber", "Solves two-player games of perfect information.")
  root:command_target("command"):help_max_width(HELP_WIDTH):usage_max_width(HELP_WIDTH)
  root:epilog "`nimber COMMAND --help` describes a command."
  root:flag("--version", "Show the version and exit."):action(function()
    print("nimber " .. nimber.version)
    os.exit(status.ANSWER)
  end)
  local commands = {}
  for _, module in ipairs(core.sources) do
    local name = module:match "^nimber%.command%.subcommands%.([^.]+)$"
    if name then
      commands[name] = require(module)
      add_command(root, name, commands[name])
    end
  end
  root:add_help_command()
  root.error = function(failed, message)
    status.wrong_usage("%s\n\n%s", unmask(message), failed:get_usage())
  end
  return root, commands
end

---How many words the grammar is to read: the fewest that satisfy it.
---@param root table
---@param words string[]
---@return integer
local function shortest_reading(root, words)
  for count = 1, #words do
    if root:pparse(table.move(words, 1, count, 1, {})) then return count end
  end
  return #words
end

---@param commands table<string, nimber.command.Command>
---@return string name
local function default_command(commands)
  for name, command in pairs(commands) do
    if command.default then return name end
  end
  return "--help"
end

---@param words string[]
---@return nimber.command.Command
---@return table options
function parser.parse(words)
  local root, commands = parser.build()
  local masked = { default_command(commands) }
  for index, word in ipairs(words) do
    masked[index] = mask(word)
  end
  local named = commands[masked[1]]
  local count = named and named.takes_rest and shortest_reading(root, masked) or #masked
  local options = unmask(root:parse(table.move(masked, 1, count, 1, {})))
  options.rest = table.move(words, count + 1, #words, 1, {})
  return commands[options.command], options
end

return parser
