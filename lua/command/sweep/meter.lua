--- A sweep's progress, on standard error: a bar on a terminal, else a line now and then.
local core = require "nimber.core"
local progress = require "nimber.command.progress"

local BAR_SECONDS = 0.2
-- A log gets lines at intervals that double from the first of these to the second.
local FIRST_LINE_SECONDS, RAREST_LINE_SECONDS = 2, 600

---@param seconds number
---@return string
local function duration(seconds)
  if seconds < 100 then return ("%.0f s"):format(seconds) end
  if seconds < 6000 then return ("%.0f min"):format(seconds / 60) end
  return ("%.1f h"):format(seconds / 3600)
end

---@class nimber.Meter
---@field show fun(solved: integer, skipped: integer) may be called as often as is handy

--- Close it to take the bar away.
---@param total integer
---@return nimber.Meter
return function(total)
  local started, has_bar, is_shown = core.now(), progress.is_wanted(), false
  local due = has_bar and BAR_SECONDS or FIRST_LINE_SECONDS
  local function show(solved, skipped)
    local seconds, done = core.now() - started, solved + skipped
    if seconds < due then return end
    due = seconds + (has_bar and BAR_SECONDS or math.min(seconds, RAREST_LINE_SECONDS))
    local text = ("%d of %d cases after %s"):format(done, total, duration(seconds))
    if solved > 0 then
      text = ("%s, about %s to go"):format(text, duration(seconds * (total - done) / solved))
    end
    if not has_bar then return io.stderr:write("nimber: ", text, "\n") end
    progress.draw(progress.bar { fraction = done / total, seconds = seconds } .. "  " .. text)
    is_shown = true
  end
  return setmetatable({ show = show }, {
    __close = function()
      if is_shown then progress.erase_line() end
    end,
  })
end
