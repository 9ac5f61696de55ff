-- The harness of tests/bench/*.lua. A figure is a ratio to a baseline measured in the same run:
--
--   local textbook = bench.run { bench.baseline "can_i_win_textbook", 20 }
--   local ours = bench.time(function() ... end, 5)
--   bench.at_least("210 targets, times as fast as the textbook", textbook.seconds / ours, 3000)

local files = require "support.files"
local process = require "support.process"
local system = require "support.system"

local LONGEST_SECONDS = 1800

local bench = { now = system.now, GiB = 1 << 30, MiB = 1 << 20 }

-- The path of a baseline in tests/baselines: the script itself, or the program built from it.
function bench.baseline(name)
  if name:find "%.lua$" then return files.root .. "/tests/baselines/" .. name end
  local program = "build/baselines/" .. name
  bench.run { "make", program }
  return files.root .. "/" .. program
end

-- Runs a command, which must succeed, `options.repeats` times. Returns the fastest run:
-- { seconds, cpu_seconds, peak_bytes, stdout, stderr }. Other options are support.process's.
function bench.run(command, options)
  options = options or {}
  local best
  for _ = 1, options.repeats or 1 do
    local started = process.start(command, options)
    local result = started:wait(options.seconds or LONGEST_SECONDS)
    if result.status ~= 0 then
      error(("%s ended with status %d:\n%s"):format(started.name, result.status, result.stderr), 2)
    end
    if not best or result.seconds < best.seconds then best = result end
  end
  return best
end

function bench.nimber(arguments, options)
  return bench.run({ process.command, table.unpack(arguments) }, options)
end

-- Runs Lua source, with `nimber` loaded, in a fresh process: a cold memo, and its own peak memory.
function bench.lua(source, options)
  local setup = ("package.cpath = %q .. package.cpath"):format(files.root .. "/build/?.so;")
  return bench.run({ process.lua, "-e", setup, "-l", "nimber", "-e", source }, options)
end

-- The least wall time of `repeats` calls, then the last call's result.
function bench.time(action, repeats)
  local best, result = math.huge, nil
  for _ = 1, repeats or 1 do
    collectgarbage()
    local started = system.now()
    result = action()
    best = math.min(best, system.now() - started)
  end
  return best, result
end

local function figure(value, unit)
  local digits = math.abs(value) >= 1000 and "%.0f" or "%.3g"
  return digits:format(value) .. (unit and " " .. unit or "")
end

-- Prints a figure that has no target.
function bench.note(name, value, unit, verdict)
  print(("  %-62s %12s%s"):format(name, figure(value, unit), verdict or ""))
  io.stdout:flush()
end

local function judge(name, value, unit, target, met)
  bench.note(name, value, unit, ("  %-6s (%s)"):format(met and "met" or "MISSED", target))
  return met
end

function bench.at_least(name, value, target, unit)
  return judge(name, value, unit, "at least " .. figure(target, unit), value >= target)
end

function bench.at_most(name, value, target, unit)
  return judge(name, value, unit, "at most " .. figure(target, unit), value <= target)
end

return bench
