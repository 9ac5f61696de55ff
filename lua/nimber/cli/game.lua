-- Turns GAME and ARGS into positions.

local flags = require "nimber.cli.flags"
local nimber = require "nimber"
local script = require "nimber.cli.script"
local source = require "nimber.source"
local status = require "nimber.cli.status"

local game = {}

---Declares GAME and the flags that change the rules.
---@param parser table An argparse command.
function game.configure(parser)
  parser:argument("game", "A catalog name, an octal code, or a Lua file."):argname "GAME"
  parser:flag("--misere", "Misere play: a player who cannot move wins.")
end

---@param name string
---@return boolean
local function is_file(name)
  local file <close> = io.open(name)
  return file ~= nil and select(2, file:read(0)) == nil
end

---@param name string
---@return any source A game, a position, or a function from arguments to one of them.
local function find(name)
  if nimber.games[name] then return nimber.games[name] end
  local octal = rawget(nimber, "octal")
  if octal and name:find "^%d?%.%d+$" then return status.blaming_usage(octal, name) end
  if name == "-" or name:find "/" or name:find "%.lua$" or is_file(name) then
    return script.call(script.load(name))
  end
  status.wrong_usage("there is no game or file called '%s'\n%s", name, source.suggestion(name))
end

---@param name string
---@param origin any
---@param arguments any[]
---@return nimber.Position
local function position_of(name, origin, arguments)
  source.check_count(origin, #arguments, name)
  return source.position(origin, arguments, name)
end

---Loads the game once.
---@param options table
---@return fun(arguments: any[]): any position_at
---@return any origin What GAME names: a game, a position, or a function that gives one.
function game.open(options)
  local name = options.game
  local origin = find(name)
  local function position_at(arguments)
    local position = status.blaming_usage(script.call, position_of, name, origin, arguments)
    flags("adopt", position, options)
    return options.misere and position:misere() or position
  end
  return position_at, origin
end

return game
