-- Turns GAME and ARGS into positions.

local core = require "nimber.core"
local flags = require "nimber.cli.flags"
local nimber = require "nimber"
local script = require "nimber.cli.script"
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

---Calls `action`, and blames the command line if it rejects an argument or a state.
---@param action function
---@param ... any
---@return any
local function blaming_usage(action, ...)
  local ok, result = pcall(script.call, action, ...)
  if ok then return result end
  if status.has_code(result, "argument") or status.has_code(result, "state") then
    status.wrong_usage("%s", result.message)
  end
  error(result, 0)
end

---@param name string
---@return any source A game, a position, or a function from arguments to one of them.
local function find(name)
  if nimber.games[name] then return nimber.games[name] end
  local names = require("nimber.modules").names "nimber.games"
  local octal = rawget(nimber, "octal")
  if octal and name:find "^%d?%.%d+$" then return blaming_usage(octal, name) end
  if name == "-" or name:find "/" or name:find "%.lua$" or is_file(name) then
    return script.call(script.load(name))
  end
  local nearest = core.nearest((name:lower():gsub("[- ]", "_")), names)
  local hint = nearest and ("Did you mean '%s'?"):format(nearest)
    or "The catalog has " .. table.concat(names, ", ") .. "."
  status.wrong_usage("there is no game or file called '%s'\n%s", name, hint)
end

---Lua would drop extra arguments silently, and so answer another question than the one asked.
---@param name string
---@param source any
---@param count integer
local function check_count(name, source, count)
  local most = nimber.type(source) == "position" and 0 or math.maxinteger
  if type(source) == "function" then
    local info = debug.getinfo(source, "u")
    most = info.isvararg and most or info.nparams
  end
  if count > most then
    local amount = most == 1 and "1 argument" or (most == 0 and "no" or most) .. " arguments"
    status.wrong_usage("%s takes %s, but got %d", name, amount, count)
  end
end

---@param name string
---@param source any
---@param arguments any[]
---@return any position
local function position_of(name, source, arguments)
  check_count(name, source, #arguments)
  if type(source) == "function" then
    source, arguments = source(table.unpack(arguments)), {}
  end
  if nimber.type(source) == "game" then
    if #arguments == 0 then return source() end
    return source(#arguments == 1 and arguments[1] or arguments)
  end
  if nimber.type(source) ~= "position" then
    local expected = "a game, a position, or a function that gives one"
    status.fail(status.FAILURE, "%s must return %s, not %s", name, expected, type(source))
  end
  return source
end

---Loads the game once.
---@param options table
---@return fun(arguments: any[]): any position_at
function game.open(options)
  local name = options.game
  local source = find(name)
  return function(arguments)
    local position = blaming_usage(position_of, name, source, arguments)
    flags("adopt", position, options)
    return options.misere and position:misere() or position
  end
end

return game
