-- Variants of Can I Win, copies, short games and Grundy values, on one thread. T is the textbook
-- solution's time for all 210 targets of max 20. All times are processor times.

local bench = require "support.bench"

local T = bench.run({ bench.baseline "can_i_win_textbook", 20 }).cpu_seconds
bench.note("T, the textbook on all 210 targets of max 20", T, "s")

local function solve(fields, query)
  local source = "nimber.pool { %s }():%s { threads = 1 }"
  return bench.lua(source:format(fields, query or "winning_moves"))
end

local function faster_by(name, run, times)
  bench.at_least(name .. ": T over the time", T / run.cpu_seconds, times)
end

local VARIANTS = {
  { "no multiples of 7", "target = 380, allow = function(t) return t % 7 ~= 0 end" },
  { "exactly 380", "result = function(t) return t == 380 and 'loss' or t > 380 and 'win' end" },
  {
    "a square from 380",
    [[result = function(t, picks)
      return t >= 380 and math.sqrt(t) % 1 == 0 and "loss" or picks == 32 and "draw"
    end]],
  },
}
for _, variant in ipairs(VARIANTS) do
  faster_by("32 items, " .. variant[1], solve("items = 32, " .. variant[2]), 10)
end

local GCD = "local a, b = pick, last or 1; while b > 0 do a, b = b, a % b end; return a == 1"
local ALL_FOUR = "return (total + picks * pick + (last or 0)) % 7 ~= 0"
local NO_NEIGHBOUR = "return not last or math.abs(pick - last) ~= 1"
local function allowing(body)
  return ("allow = function(total, picks, pick, last) %s end"):format(body)
end
for _, variant in ipairs {
  { "28 items, no neighbour of the last", "items = 28, target = 284, " .. allowing(NO_NEIGHBOUR) },
  { "28 items, coprime to the last", "items = 28, target = 284, " .. allowing(GCD) },
  { "26 items, all four parameters", "items = 26, target = 245, " .. allowing(ALL_FOUR) },
  { "own pools of 1..16, target 190", "items = 16, target = 190, own = true" },
} do
  local run = solve(variant[2])
  faster_by(variant[1], run, 5)
  bench.at_most(variant[1] .. ": memory", run.peak_bytes / bench.GiB, 2, "GiB")
end

faster_by("1..10, four copies, target 150", solve "items = 10, copies = 4, target = 150", 150)

local SHORT_GAMES = { { 40, 200, 2 }, { 45, 240, 2 }, { 50, 250, 2 }, { 40, 300 }, { 60, 275 } }
for _, case in ipairs(SHORT_GAMES) do
  local name = ("max %d, target %d, all picks"):format(case[1], case[2])
  local run = solve(("items = %d, target = %d"):format(case[1], case[2]))
  faster_by(name, run, case[3] or 0.5)
  if not case[3] then bench.at_most(name .. ": memory", run.peak_bytes / bench.GiB, 4, "GiB") end
end

faster_by("the Grundy value of max 28, target 280", solve("items = 28, target = 280", "grundy"), 10)
