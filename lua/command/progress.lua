-- The progress bar, on standard error.

local terminal = require "nimber.command.terminal"

local progress = {}

local QUIET_SECONDS = 0.3
local BAR_CELLS, MARKER_CELLS = 24, 4
local ERASE = "\27[K"
-- Drawn at the cursor, with wrapping off, and the cursor put back: a half-written line survives.
local FRAME = ERASE .. "\0277\27[?7l%s\27[?7h\0278"

local is_shown = false

---@param amount number
---@param step number
---@param units string[]
---@return string
local function scaled(amount, step, units)
  local unit = 1
  while amount >= 999.5 and units[unit + 1] do
    amount, unit = amount / step, unit + 1
  end
  return ("%.3g%s"):format(amount, units[unit])
end

---Fills where the fraction done is known; otherwise a marker swings from end to end.
---@param report { fraction?: number, seconds: number }
---@return string
function progress.bar(report)
  if report.fraction then
    local filled = ("#"):rep(math.floor(math.min(report.fraction, 1) * BAR_CELLS))
    return ("[%-" .. BAR_CELLS .. "s] %3.0f%%"):format(filled, report.fraction * 100)
  end
  local room = BAR_CELLS - MARKER_CELLS
  local offset = math.abs((math.floor(report.seconds * 12) + room) % (2 * room) - room)
  return ("[%-" .. BAR_CELLS .. "s]"):format((" "):rep(offset) .. ("#"):rep(MARKER_CELLS))
end

---@return boolean
function progress.is_wanted()
  return terminal.is_terminal(io.stderr) and os.getenv "TERM" ~= "dumb"
end

---@param report { positions: integer, bytes: integer }
---@return string
function progress.describe_work(report)
  return ("%s positions  %s"):format(
    scaled(report.positions, 1000, { "", "k", "M", "G", "T" }),
    scaled(report.bytes, 1024, { " B", " KiB", " MiB", " GiB", " TiB" })
  )
end

---A `progress` function for queries.
---@param report table
function progress.show(report)
  if report.seconds < QUIET_SECONDS then return end
  local work = progress.describe_work(report)
  progress.draw(("%s  %s  %.1f s"):format(progress.bar(report), work, report.seconds))
end

---@param line string
function progress.draw(line)
  local shares_terminal = terminal.is_terminal(io.stdout)
  if shares_terminal then io.stdout:flush() end
  io.stderr:write(FRAME:format(line:sub(1, (terminal.width(io.stderr) or 80) - 1)))
  is_shown = true
  -- Nothing tells us when a script's query ends. This waits in the buffer, and so erases the bar
  -- just ahead of whatever the script prints next.
  if shares_terminal then io.stdout:write(ERASE) end
end

function progress.clear()
  if is_shown then io.stderr:write(ERASE) end
  is_shown = false
end

---Also removes the "^C" that the terminal has echoed.
function progress.erase_line()
  if progress.is_wanted() then io.stderr:write("\r", ERASE) end
end

return progress
