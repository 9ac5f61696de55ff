-- Cram against igsolve, whose path is in IGSOLVE, and the long rows of the reference tables.
local bench = require "support.bench"
local graphs = require "support.graphs"
local nimber = require "nimber"
local support = require "support"

local igsolve = os.getenv "IGSOLVE"

local published = {}
for _, row in ipairs(support.reference "cram") do
  published[row.rows .. " x " .. row.cols] = row
end

local function cram(rows, cols, threads)
  local source = "print(nimber.games.cram(%d, %d):grundy { threads = %d })"
  local run = bench.lua(source:format(rows, cols, threads))
  assert(tonumber(run.stdout) == published[rows .. " x " .. cols].normal, "a value is wrong")
  return run
end

local function report(name, run)
  bench.note(name, run.seconds, "s")
  bench.note(name .. ": peak memory", run.peak_bytes / bench.MiB, "MiB")
end

-- The peer's best settings: its hash map, its default pruning, and the quicker way round.
local function peer_seconds(rows, cols)
  return math.min(
    bench.run({ igsolve, "--tt", "hash-map", "cram", rows, cols }).cpu_seconds,
    bench.run({ igsolve, "--tt", "hash-map", "cram", cols, rows }).cpu_seconds
  )
end

if not igsolve then print "  IGSOLVE is not set, so Cram is timed without its peer" end
for _, size in ipairs { { 5, 7 }, { 3, 14 }, { 5, 8 } } do
  local rows, cols = table.unpack(size)
  local name, ours, theirs = ("Cram %d x %d"):format(rows, cols), math.huge, math.huge
  for _ = 1, 3 do
    ours = math.min(ours, cram(rows, cols, 1).cpu_seconds)
    if igsolve then theirs = math.min(theirs, peer_seconds(rows, cols)) end
  end
  bench.note(name, ours, "s")
  if igsolve then bench.at_least(name .. ": times as fast as igsolve", theirs / ours, 2) end
end

local alone = cram(5, 9, 1)
report("Cram 5 x 9", alone)
bench.at_least(
  "Cram 5 x 9: two threads' speed over one's",
  alone.seconds / cram(5, 9, 2).seconds,
  1.5
)

for name, row in pairs(published) do
  if row.positions ~= "-" then
    assert(graphs.count_positions(nimber.games.cram(row.rows, row.cols)) == row.positions, name)
  end
  if row.rows * row.cols <= 45 and name ~= "6 x 7" and name ~= "5 x 9" or row.rows == 2 then
    cram(row.rows, row.cols, 1)
  end
end

local LONGEST = { ["queens graph of the n x n board"] = 11 }
for _, row in ipairs(support.reference "graphs") do
  local name, n = row.family:match "^[^:]*", row.first - 1
  local seconds = bench.time(function()
    for value in row.values:gmatch "%d+" do
      if n == LONGEST[name] then break end
      n = n + 1
      local position = nimber.games[row.game](graphs.families[name].make(n))
      assert(position:grundy() == tonumber(value), name .. ", n = " .. n)
    end
  end)
  if seconds > 0.2 then
    bench.note(("%s, %s, n up to %d"):format(row.game, name, n), seconds, "s")
  end
end

local REPORTED = { ["14 x 16"] = true, ["6 x 93"] = true, ["10 x 29"] = true }
for _, row in ipairs(support.reference "chomp") do
  local name = row.rows .. " x " .. row.cols
  if row.rows > 3 and (row.rows < 10 or row.cols < 30) then
    local source = "print(#nimber.games.chomp(%d, %d):winning_moves())"
    local run = bench.lua(source:format(row.rows, row.cols))
    assert(tonumber(run.stdout) == row.n_winning, "Chomp " .. name)
    if REPORTED[name] then report("Chomp " .. name .. ", all winning bites", run) end
  end
end
