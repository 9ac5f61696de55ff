--- The memory that a script may have, and the reports through which the page can stop its work.
local core = require "nimber.core"
local progress = require "nimber.command.progress"

---@alias nimber.playground.Report fun(text: string, fraction: number?): boolean

local limits = { lua_bytes = 0 }

local GAME_BYTES = 512 << 20
-- A rule that forgets to stop reaches this before it has filled the memory.
local DEPTH = 2000000
local REPORT_SECONDS = 0.1

---@type nimber.playground.Report
local report
local report_at, examined_before, is_stopped = 0.0, 0, false
local rows_done, rows = 0, 0

---@param latest? nimber.Progress nil between the rows of a table
---@return boolean goes_on
local function on_progress(latest)
  if is_stopped or core.now() < report_at then return not is_stopped end
  if rows > 0 then
    is_stopped = not report(("%d of %d"):format(rows_done, rows), rows_done / rows)
  elseif latest then
    local positions = core.examined() - examined_before + latest.positions
    local text = progress.describe_work { positions = positions, bytes = latest.bytes }
    is_stopped = not report(text, latest.fraction)
  end
  report_at = core.now() + REPORT_SECONDS
  return not is_stopped
end

--- nimber.limits, with the page's limits for those that are not given.
---@param given? nimber.Limits
function limits.set(given)
  core.limits(given)
  local merged = { memory = GAME_BYTES, depth = DEPTH, progress = on_progress }
  for name, value in pairs(given or {}) do
    merged[name] = value
  end
  core.limits(merged)
end

---@param reporter nimber.playground.Report
---@param lua_bytes integer
function limits.open(reporter, lua_bytes)
  report, limits.lua_bytes = reporter, lua_bytes
  limits.set()
end

--- A request begins.
function limits.begin()
  report_at, examined_before = core.now() + REPORT_SECONDS, core.examined()
  is_stopped, rows = false, 0
end

---@return boolean
function limits.was_stopped()
  return is_stopped
end

--- For a table, whose queries may be too short to report. Raises if the page has stopped the work.
---@param done integer
---@param count integer
function limits.advance(done, count)
  rows_done, rows = done, count
  if not on_progress() then error(core.error("cancelled", "stopped")) end
end

return limits
