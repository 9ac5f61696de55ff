--- The memory that a script may have, and the reports through which the page can stop its work.
local host = require "nimber.host"
local nimber = require "nimber.playground.library"

---@alias nimber.playground.Report fun(text: string, fraction: number?): boolean

local limits = { lua_bytes = 0 }

local GAME_BYTES = 512 << 20
-- A rule that forgets to stop reaches this before it has filled the memory.
local DEPTH = 2000000
local REPORT_SECONDS = 0.1

---@type nimber.playground.Report
local report
---@type fun(): number
local now
local report_at, examined_before, is_stopped = 0.0, 0, false
local rows_done, rows = 0, 0

---@param latest? nimber.Progress nil between the rows of a table
---@return boolean goes_on
local function on_progress(latest)
  if is_stopped or now() < report_at then return not is_stopped end
  if rows > 0 then
    is_stopped = not report(("%d of %d"):format(rows_done, rows), rows_done / rows)
  elseif latest then
    local millions = (host.examined() - examined_before + latest.positions) / 1e6
    local text = ("%.2fM positions  %.1f MiB"):format(millions, latest.bytes / (1 << 20))
    is_stopped = not report(text, latest.fraction)
  end
  report_at = now() + REPORT_SECONDS
  return not is_stopped
end

--- nimber.limits, with the page's limits for those that are not given.
---@param given? nimber.Limits
function limits.set(given)
  nimber.limits(given)
  local merged = { memory = GAME_BYTES, depth = DEPTH, progress = on_progress }
  for name, value in pairs(given or {}) do
    merged[name] = value
  end
  nimber.limits(merged)
end

---@param reporter nimber.playground.Report
---@param clock fun(): number
---@param lua_bytes integer
function limits.open(reporter, clock, lua_bytes)
  report, now, limits.lua_bytes = reporter, clock, lua_bytes
  limits.set()
end

--- A request begins.
function limits.begin()
  report_at, examined_before = now() + REPORT_SECONDS, host.examined()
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
  if not on_progress() then host.raise("cancelled", "stopped") end
end

return limits
