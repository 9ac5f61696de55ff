-- Heap games against their peers, one thread each, and the long rows of the reference tables.
--
--   OCTAL_GAMES=path  the `analyze` program in old/ of github.com/tczajka/octal-games
--   OGSOLVE=path      ogsolve, from github.com/beling/impartial-games

local bench = require "support.bench"
local reference = require "support.reference"

local function peer(variable)
  local path = os.getenv(variable)
  if path and path ~= "" then return path end
  print(("  %s is not set, so that peer is left out"):format(variable))
end

local octal_games, ogsolve = peer "OCTAL_GAMES", peer "OGSOLVE"

local function report(name, ours)
  bench.note(name, ours.cpu_seconds, "s")
  bench.note(name .. ", peak memory", ours.peak_bytes / bench.MiB, "MiB")
end

local function compare(name, ours, theirs, target)
  bench.note(name .. ", the peer", theirs.cpu_seconds, "s")
  bench.at_least(name .. ", times as fast", theirs.cpu_seconds / ours.cpu_seconds, target)
end

local PROVE = [[
  local period = nimber.octal(%q):period { heaps = 1e9 }
  io.write("start=", period.start, " period=", period.length, " ", tostring(period.proved))]]
local PROOF_TARGETS = { ["0.16"] = 2, ["0.56"] = 2, ["0.354"] = 4 }

for _, row in ipairs(reference("octal_periods", "text")) do
  local heaps = row.preperiod + row.period
  if heaps > 1e5 and heaps < 1e8 then
    local name, options = "the period of " .. row.code, { repeats = heaps < 1e6 and 5 or 1 }
    local expected = ("start=%s period=%s"):format(row.preperiod, row.period)
    local ours = bench.lua(PROVE:format(row.code), options)
    assert(ours.stdout == expected .. " true", name .. " is wrong: " .. ours.stdout)
    report(name, ours)
    if octal_games and PROOF_TARGETS[row.code] then
      local theirs = bench.run({ octal_games, row.code:sub(2) }, options)
      assert(theirs.stdout:find(expected, 1, true), "the peer disagrees on " .. name)
      compare(name, ours, theirs, PROOF_TARGETS[row.code])
      if row.code == "0.354" then
        bench.at_most(name .. ", memory over the peer's", ours.peak_bytes / theirs.peak_bytes, 0.5)
      end
    end
  end
end

for _, row in ipairs { { "0.6", 20 }, { "0.014", 20 }, { "0.04", 17 } } do
  local code, heap = row[1], 1 << row[2]
  local name = ("%s to heap 2^%d"):format(code, row[2])
  local ours = bench.lua(("io.write(nimber.octal(%q)(%d):grundy())"):format(code, heap))
  report(name, ours)
  local best
  for _, method in ipairs(ogsolve and { "rc", "rc2" } or {}) do
    local theirs = bench.run { ogsolve, code, "-n", heap, "-m", method }
    assert(theirs.stdout:match "nimber of %d+: (%d+)" == ours.stdout, "they disagree on " .. name)
    if not best or theirs.cpu_seconds < best.cpu_seconds then best = theirs end
  end
  if best then compare(name, ours, best, 4) end
end

local COUNT = [[
  local game, counts, step = nimber.octal(%q), {}, 1 << 14
  for value = 0, %s do counts[value + 1] = 0 end
  for first = 1, %d, step do
    for _, value in pairs(game:values(first, first + step - 1)) do
      counts[value + 1] = counts[value + 1] + 1
    end
  end
  io.write(table.concat(counts, ","))]]

for _, row in ipairs(reference("octal_histograms", "text")) do
  local last = math.tointeger(row.N)
  if last > 1 << 16 then
    local name = ("the histogram of %s to heap 2^%.0f"):format(row.code, math.log(last, 2))
    local ours = bench.lua(COUNT:format(row.code, row.max, last))
    assert(ours.stdout == row.counts, name .. " is wrong: " .. ours.stdout)
    report(name, ours)
  end
end

-- Czajka's table of unsolved games has 231 at heap 763,622 as the largest value up to 2^21.
report(
  "Grundy's game to heap 2^21",
  bench.lua [[
    local game = nimber.games.grundys_game(0).game
    game(1 << 21):grundy()
    assert(game(763622):grundy() == 231)]]
)
report(
  "subtract a square to heap 2^20",
  bench.lua "nimber.games.subtract_a_square(1 << 20):grundy()"
)
