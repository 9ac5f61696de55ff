--- Certificates as files, made and checked within a query's limits.
local budget = require "nimber.budget"
local checker = require "nimber.certificates.checker"
local core = require "nimber.core"
local errors = require "nimber.errors"
local file = require "nimber.certificates.file"
local prove = require "nimber.certificates.prover"

local certificates = {}

--- The work is in Lua, where the core's limits do not reach, so it is metered here.
---@param position nimber.Position
---@param path string
---@param limits? nimber.Limits
---@param whole_limits? number[] as core.limits_in_force gives them
---@return fun(): nimber.Limits? next_limits
---@return fun() check of the time and the memory
local function start(position, path, limits, whole_limits)
  local in_force = whole_limits or { core.limits_in_force(position, limits) }
  local seconds, memory, positions = table.unpack(in_force)
  if type(path) ~= "string" or path:find "\0" then
    errors.raise(
      "argument",
      "the path must be a string that names a file, not %s",
      core.describe(path)
    )
  end
  if position.game and position.game.scoring then
    errors.raise("unsupported", "a scoring game has no certificates: they prove a win or a loss")
  end
  local whole = { seconds = seconds < math.huge and seconds or nil }
  for name, value in pairs(limits or {}) do
    whole[name] = value
  end
  collectgarbage()
  local timed, before, visited = budget.enforce(whole), collectgarbage "count", 0

  local function is_full()
    return (collectgarbage "count" - before) * 1024 > memory
  end
  local function check_memory()
    if not is_full() then return end
    collectgarbage()
    -- With so little room left, nearly all the time would go into collecting.
    if (collectgarbage "count" - before) * 1024 > 0.8 * memory then
      errors.exceed(
        "memory",
        "the certificate needs more than the memory limit of %.0f bytes",
        memory
      )
    end
  end
  local function check()
    check_memory()
    return timed()
  end
  local function next_limits()
    visited = visited + 1
    if visited > positions then
      errors.exceed(
        "positions",
        "the certificate covers more than the limit of %.0f positions",
        positions
      )
    end
    return check()
  end
  return next_limits, check
end

---@param position nimber.Position
---@param path string
---@param limits? nimber.Limits
---@return nimber.Outcome
function certificates.certificate(position, path, limits)
  local next_limits = start(position, path, limits)
  file.check_target(path)
  local outcome = position:outcome(limits)
  if outcome == "draw" then
    errors.raise("unsupported", "the position is a draw, and a certificate proves a win or a loss")
  end
  file.write(path, prove(position, outcome == "win", next_limits))
  return outcome
end

---@param position nimber.Position
---@param path string
---@param limits? nimber.Limits
---@param whole_limits? number[] for the job, where those in force are meant for each query alone
---@return nimber.Outcome
function certificates.verify(position, path, limits, whole_limits)
  local next_limits, check = start(position, path, limits, whole_limits)
  local lines = file.read(path, check)
  local holds, outcome = pcall(checker.check, position, lines, next_limits)
  if holds then return outcome end
  if not errors.has_code(outcome, "storage") then error(outcome, 0) end
  -- A proof is as good under the names that release 0.1.0 gave to moves.
  local numbered = require "nimber.certificates.numbered"
  local held, earlier = pcall(checker.check, position, lines, next_limits, numbered)
  if held then return earlier end
  error(errors.has_code(earlier, "storage") and outcome or earlier, 0)
end

return certificates
