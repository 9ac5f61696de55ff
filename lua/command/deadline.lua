-- --seconds, for what is no query: a user's own code, and whatever a query cannot stop.

local core = require "nimber.core"
local errors = require "nimber.errors"
local status = require "nimber.command.status"
local terminal = require "nimber.command.terminal"

local deadline = {}

-- A command that watches the time itself may need this long to print what it has reached.
local SLACK_SECONDS = 2
local LEAST_SECONDS = 1e-3
-- These give --seconds to each move or case.
local OPEN_ENDED = { play = true, sweep = true }

---@type number?, number?
local seconds, started
local last_words = ""

local function exceed()
  errors.exceed("seconds", "time limit of %g seconds reached", seconds)
end

---@param slack number
---@param action function
---@param ... any
---@return any result The first one.
local function call_within(slack, action, ...)
  if not seconds then return (action(...)) end
  local is_in_time, result = terminal.within(seconds + slack, last_words, action, ...)
  if not is_in_time then exceed() end
  return result
end

---Calls a user's code, which nothing else would stop.
---@param action function
---@param ... any
---@return any result The first one.
function deadline.call(action, ...)
  return call_within(0, action, ...)
end

---The function, made to run under `call`.
---@param action function
---@return function
function deadline.bound(action)
  return seconds and function(...)
    return call_within(0, action, ...)
  end or action
end

---Calls work that ought to stop by itself, but may get stuck, as in a rule's pattern match.
---@param action function
---@param ... any
---@return any result The first one.
function deadline.guard(action, ...)
  return call_within(SLACK_SECONDS, action, ...)
end

---Runs a command. Without a GAME, as in a script or the REPL, --seconds is only each query's limit.
---@param action fun(options: table): any
---@param options table
---@return any
function deadline.run(action, options)
  seconds = options.game and options.seconds
  if not seconds then return action(options) end
  last_words = ("nimber: %s\n"):format(status.of(select(2, pcall(exceed))).message)
  if OPEN_ENDED[options.command] then return action(options) end
  started = core.now()
  return deadline.guard(action, options)
end

---What is left of the time, where all the command's work shares it.
---@return number?
function deadline.left()
  if not (seconds and started) then return nil end
  return math.max(seconds - (core.now() - started), math.min(seconds, LEAST_SECONDS))
end

return deadline
