--- Limits for a job of many queries, whose `seconds` cover all of them together.
local core = require "nimber.core"
local errors = require "nimber.errors"

local now = rawget(core, "terminal").now

local LEAST_SECONDS = 1e-3

local budget = { now = now }

--- Returns a function that gives the limits of the next query, which may take at most `longest`.
---@param limits? nimber.Limits
---@return fun(longest: number?): nimber.Limits
function budget.share(limits)
  local shared = {}
  for name, value in pairs(limits or {}) do
    shared[name] = value
  end
  local deadline = now() + (shared.seconds or math.huge)
  return function(longest)
    local seconds = math.min(deadline - now(), longest or math.huge)
    shared.seconds = seconds < math.huge and math.max(seconds, LEAST_SECONDS) or nil
    return shared
  end
end

--- The same for a loop of queries, each perhaps too short to notice that the time is up.
---@param limits? nimber.Limits
---@return fun(): nimber.Limits?
function budget.enforce(limits)
  if limits ~= nil and type(limits) ~= "table" then
    error(core.error("argument", "limits must be a table, not " .. core.describe(limits)))
  end
  local seconds = limits and limits.seconds
  if type(seconds) ~= "number" or seconds <= 0 then
    limits = limits and next(limits) and limits
    return function()
      return limits
    end
  end
  local remaining = budget.share(limits)
  return function()
    local left = remaining()
    if (left.seconds or math.huge) > LEAST_SECONDS then return left end
    errors.exceed("seconds", "time limit of %g seconds reached", seconds)
  end
end

return budget
