-- How sweeps scale: with workers, with the number of cases, and at the coordinator.
local bench = require "support.bench"
local books = require "support.books"
local support = require "support"

local REPEATS = 2
local has_mpi = package.searchpath("nimber.mpi", package.cpath) ~= nil

local function words_of(text, ...)
  local words = { "sweep", ... }
  for word in text:gmatch "%S+" do
    table.insert(words, word)
  end
  return words
end

-- Runs a sweep into a new book, locally or with so many ranks as workers.
local function sweep(text, workers, is_mpi)
  local directory <close> = support.temporary_directory()
  local words = words_of(text, "--book", directory.path .. "/bench.book", "--workers", workers)
  return is_mpi and bench.run(books.under_mpi(workers + 1, words)) or bench.nimber(words)
end

local function speed_up(text, is_mpi)
  local seconds = { math.huge, math.huge }
  for _ = 1, REPEATS do
    for workers = 1, 2 do
      seconds[workers] = math.min(seconds[workers], sweep(text, workers, is_mpi).seconds)
    end
  end
  return seconds[1] / seconds[2], seconds[1]
end

local CASES = "can_i_win 17 54..153 --grundy"

-- The most that two workers could gain: two sweeps that share nothing, side by side.
local function ceiling(alone)
  local directory <close> = support.temporary_directory()
  local running = {}
  for index = 1, 2 do
    local words = words_of(CASES, "--book", directory.path .. "/" .. index, "--workers", 1)
    running[index] = support.start { support.command, table.unpack(words) }
  end
  return 2 * alone / math.max(running[1]:wait(600).seconds, running[2]:wait(600).seconds)
end

local gain, alone = speed_up(CASES, false)
bench.note("100 pools, one worker", alone, "s")
bench.at_least("  two local workers, times as fast", gain, 1.7)
if has_mpi then bench.at_least("  two MPI workers, times as fast", speed_up(CASES, true), 1.7) end
bench.note("  two separate sweeps at once, times the throughput", ceiling(alone))

-- Runs the command in a process that then reports its own processor time, without its workers'.
local OWN_TIME = [[
package.cpath = %q .. package.cpath
require "nimber"
local code = require("nimber.command").main(arg)
local is_worker = (os.getenv "OMPI_COMM_WORLD_RANK" or "0") ~= "0"
if not is_worker then io.stderr:write("cpu ", os.clock(), "\n") end
os.exit(code, true)
]]

local function coordinator_seconds(text, is_mpi)
  local directory <close> = support.temporary_directory()
  local launcher = directory:write("nimber.lua", OWN_TIME:format(support.root .. "/build/?.so;"))
  local command = is_mpi and books.under_mpi(2, {}) or { support.command }
  command[#command] = support.lua
  local words = words_of(text, "--book", directory.path .. "/bench.book", "--workers", 1)
  table.insert(command, launcher)
  table.move(words, 1, #words, #command + 1, command)
  return tonumber(bench.run(command).stderr:match "cpu (%S+)")
end

local TINY = "nim 1..%d 1..1000 --csv"
local some, many = sweep(TINY:format(100), 2), sweep(TINY:format(400), 2)
bench.note("100,000 tiny cases", some.seconds, "s")
bench.note("  peak memory of the largest process", some.peak_bytes / bench.MiB, "MiB")
bench.at_most("  400,000 of them, times that memory", many.peak_bytes / some.peak_bytes, 1.25)
bench.note("  the coordinator's time per case", coordinator_seconds(TINY:format(100)) * 10, "us")
if has_mpi then
  bench.note("  the same under MPI", coordinator_seconds(TINY:format(100), true) * 10, "us")
end
