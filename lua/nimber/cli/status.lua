-- The command's exit statuses, and how an error turns into one.

local nimber = require "nimber"

local status = { ANSWER = 0, FAILURE = 1, USAGE = 2, LIMIT = 3, INTERRUPTED = 130 }

---@class nimber.cli.Failure
---@field status integer
---@field message string
local Failure = {}

---Ends the command with this status and message.
---@param code integer
---@param format string
---@param ... any
function status.fail(code, format, ...)
  error(setmetatable({ status = code, message = format:format(...) }, Failure))
end

---Ends the command for something wrong in what the user typed.
---@param format string
---@param ... any
function status.wrong_usage(format, ...)
  status.fail(status.USAGE, format, ...)
end

---@param problem any
---@param code string
---@return boolean
function status.has_code(problem, code)
  return nimber.type(problem) == "error" and problem.code == code
end

local LIMIT_FLAGS = { seconds = true, memory = true, positions = true, depth = true }

---@param problem any Whatever was raised.
---@return nimber.cli.Failure
function status.of(problem)
  if getmetatable(problem) == Failure then return problem end
  local failure = { status = status.FAILURE, message = tostring(problem) }
  if status.has_code(problem, "limit") then
    failure.status = status.LIMIT
    if LIMIT_FLAGS[problem.limit] then
      failure.message = ("%s (--%s sets this limit)"):format(failure.message, problem.limit)
    end
  end
  return setmetatable(failure, Failure)
end

return status
