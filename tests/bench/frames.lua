-- By how much the frame loop's 2 ms steps overrun, from a cold start, while the memo grows.

local bench = require "support.bench"
local files = require "support.files"

local STEP_MS = 2

local WORKLOADS = {
  { "a Lua rule on tables", "return nimber.games.wythoff(160, 260)" },
  {
    "a Lua rule, 3,000,000 moves deep",
    "return nimber.game(function(n, move) if n > 0 then move(n - 1) end end)(3000000)",
  },
  {
    "a loopy Lua rule",
    [[return nimber.game { loopy = true, moves = function(n, move)
        if n > 0 then move(n * 7 % 1000003) move(n - 1) end
      end }(1000)]],
  },
  { "a pool of 33", "return nimber.games.can_i_win(33, 400)" },
  { "misere Kayles", "return nimber.games.kayles(60):misere()" },
  { "Officers", "return nimber.games.officers(400000)" },
}

bench.run { "make", "build/bench/frame_loop" }
local directory <close> = files.temporary_directory()
for _, workload in ipairs(WORKLOADS) do
  local name, source = table.unpack(workload)
  local printed = bench.run { "build/bench/frame_loop", directory:write("game.lua", source) }.stdout
  local frames, bytes, typical, longest =
    printed:match "(%d+) frames, with (%d+) .-percentile (%S+) ms, longest (%S+)"
  bench.at_most(name .. ", overrun at the 99th percentile", typical - STEP_MS, 1, "ms")
  local size = ("  the longest of %d steps, to %.0f MiB"):format(frames, bytes / bench.MiB)
  bench.note(size, longest - STEP_MS, "ms")
end
