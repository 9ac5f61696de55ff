-- Cost at ten times a size, as a multiple of the cost at that size. Each job grows tenfold with
-- it, so a quadratic step shows as about 100. The target leaves room for caches and for sorting.

local bench = require "support.bench"
local files = require "support.files"

local MOST_TIME, MOST_MEMORY = 25, 12
local SHORTEST_SECONDS = 0.05

local scratch = files.temporary_directory()

local PRELUDE = [[
local games = nimber.games
local function list(count, item)
  local items = {}
  for index = 1, count do items[index] = item and item(index) or index end
  return items
end
local function job(n) %s end
local runs, started = 0, os.clock()
repeat job(%d) runs = runs + 1 collectgarbage() until os.clock() - started > %g
print((os.clock() - started) / runs)
]]

-- A short job is repeated in its process, so that starting that does not hide the growth.
local function library(source)
  return function(size)
    local result = bench.lua(PRELUDE:format(source, size, SHORTEST_SECONDS))
    return tonumber(result.stdout), result.peak_bytes
  end
end

local function command(words_for)
  return function(size)
    local result = bench.nimber(words_for(size), { directory = scratch.path })
    return result.cpu_seconds, result.peak_bytes
  end
end

local function shrinking(state)
  return library([[
    local game = nimber.game(function(s, move) if s[1] > 0 then s[1] = s[1] - 1 move(s) end end)
    local position = game { 20, ]] .. state .. [[ }
    position:grundy() position:line() tostring(position)]])
end

local CHAIN = "local chain = nimber.game(function(k, move) if k > 0 then move(k - 1) end end) "

local JOBS = {
  { "a state's array", 10000, shrinking "list(n)" },
  {
    "a state's named fields",
    2000,
    shrinking "(function() local t = {} for i = 1, n do t['k' .. i] = i end return t end)()",
  },
  {
    "a state's nesting",
    9,
    shrinking [[(function()
      local t = {}
      for _ = 1, n do t = { z = t, a = list(200) } end
      return t
    end)()]],
  },
  { "a line of play", 20000, library(CHAIN .. "chain(n):line()") },
  {
    "moves of one position",
    20000,
    library [[
      nimber.game(function(k, move) for i = 1, k == 0 and n or 0 do move(i) end end)(0)
        :winning_moves()]],
  },
  {
    "a sum, built and solved",
    10000,
    library(CHAIN .. [[
      local sum = chain(1)
      for i = 1, n do sum = sum + chain(i % 4) end
      sum:grundy() sum:winning_move() tostring(sum)]]),
  },
  {
    "a sum's moves",
    5000,
    library "games.nim(table.unpack(list(n, function() return 1 end))):moves()",
  },
  {
    "a move to a sum",
    10000,
    library [[
      nimber.game(function(k, move)
        if k == 0 then move(nimber.sum(table.unpack(list(n)))) end
      end)(0):grundy()]],
  },
  {
    "an octal code's digits",
    100,
    library "nimber.octal('0.' .. ('37'):rep(n // 2)):values(0, 3000)",
  },
  {
    "a subtraction set",
    1000,
    -- Amounts as large as the last heap leave no room to prove a period.
    library [[
      local amounts = list(n, function(i) return 40000 * i // n - i * i % 1009 % 4 end)
      nimber.subtraction(amounts):values(0, 40000)]],
  },
  { "a pool's items", 100000, library "nimber.pool { items = list(n), target = n + 2 }():wins()" },
  {
    "a placement's moves",
    20000,
    library [[
      local moves = list(n, function(i) return { 1, 2 + i % 500, 502 + i // 500 } end)
      nimber.placement { cells = 1024, moves = moves }():grundy()]],
  },
  {
    "a certificate",
    2000,
    library(
      CHAIN
        .. ("chain(n):certificate(%q) chain(n):verify(%q)"):format(
          scratch.path .. "/proof",
          scratch.path .. "/proof"
        )
    ),
  },
  { "a table in Lua", 20000, library "tostring(nimber.table('kayles', { 1, n }))" },
  {
    "a table from the command",
    20000,
    command(function(n)
      return { "table", "kayles", "1.." .. n, "--csv" }
    end),
  },
  {
    "a graph file's edges",
    10000,
    command(function(n)
      local edges = {}
      for v = 2, math.floor(math.sqrt(2 * n)) do
        for u = 1, v - 1 do
          table.insert(edges, u .. "," .. v .. "\n")
        end
      end
      return { "solve", "node_kayles", scratch:write("graph", table.concat(edges)) }
    end),
  },
  {
    "the games of a saved position",
    2000,
    library [[
      local all = list(n, function() return nimber.game(type) end)
      local sum = all[1](0)
      for index = 2, n do sum = sum + all[index](0) end
      nimber.load(sum:save(), table.unpack(all))]],
  },
  {
    "a case list",
    3000,
    command(function(n)
      local lines = {}
      for index = 1, n do
        lines[index] = index .. ",7\n"
      end
      local path = scratch:write("cases", table.concat(lines))
      return { "sweep", "nim", "--cases", path, "--csv", "--workers", 1, "--book", n .. ".book" }
    end),
  },
}

for _, job in ipairs(JOBS) do
  local name, size, measure = table.unpack(job)
  local seconds, bytes = measure(size)
  local more_seconds, more_bytes = measure(10 * size)
  name = ("%s, from %d"):format(name, size)
  bench.at_most(name .. ": CPU time", more_seconds / seconds, MOST_TIME, "times")
  bench.at_most(name .. ": peak memory", more_bytes / bytes, MOST_MEMORY, "times")
end
