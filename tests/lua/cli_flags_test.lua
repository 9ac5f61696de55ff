-- sanitizers: off
-- Each command takes each flag that its help lists, and each Lua function each limit.

local luaunit = require "luaunit"
local nimber = require "nimber"
local support = require "support"

local same = support.assert_same
local scratch = support.temporary_directory()

scratch:write(
  "rule.lua",
  [[return require("nimber").game { id = "rule", version = 1, moves = function(n, move)
    for take = 1, math.min(n, 2) do move(n - take, take) end
  end }]]
)
scratch:write(
  "points.lua",
  [[return require("nimber").game { id = "points", version = 1, scoring = true,
    moves = function(n, move) if n > 0 then move(n - 1, 1, 0) end end }]]
)
scratch:write("script.lua", [[assert(require("nimber").games.kayles(5):wins())]])
scratch:write("cases.txt", "3\n4\n")

local function run(line)
  local words = {}
  for word in line:gmatch "%S+" do
    table.insert(words, word)
  end
  local environment = { XDG_CACHE_HOME = scratch.path }
  return support.nimber(words, { directory = scratch.path, environment = environment })
end

-- A working command line, where @ stands for the flag, and others for flags that it does not suit.
local LINES = {
  book = { "book list kept.book @" },
  check = { "check rule.lua 5 @" },
  completion = { "completion @" },
  discover = { "discover rule.lua 0..30 @", ["--score"] = "discover points.lua 0..30 @" },
  draw = {
    "draw rule.lua 0..5 @",
    ["--dot"] = "draw rule.lua 3 @",
    ["--levels"] = "draw rule.lua 3 --dot @",
    ["--score"] = "draw points.lua 0..5 @",
    ["--thermograph"] = "draw domineering 2 2 @",
    ["--board"] = "draw rule.lua 3 @",
    ["--graph"] = "draw rule.lua 3 --dot @",
  },
  guess = {
    "guess rule.lua n%3>0 0..5 @",
    ["--misere"] = "guess rule.lua n%3~=1 0..5 @",
    ["--losing"] = "guess rule.lua n%3==0 0..5 @",
    ["--grundy"] = "guess rule.lua n%3 0..5 @",
    ["--remoteness"] = "guess rule.lua n 0..1 @",
    ["--score"] = "guess points.lua 0 0..5 @",
  },
  help = { "help @" },
  list = { "list @" },
  period = { "period rule.lua 0..20 @", ["--score"] = "period points.lua 0..20 @" },
  play = { "play rule.lua 4 @" },
  prove = { "prove rule.lua 4 @" },
  quotient = { "quotient 0.33 @" },
  repl = { "repl @" },
  run = { "run @ script.lua" },
  solve = { "solve rule.lua 4 @" },
  sweep = {
    "sweep rule.lua 0..3 --book sweep.book @",
    ["--book"] = "sweep rule.lua 0..3 @",
    ["--sandbox"] = "sweep kayles 0..3 --book sweep.book @",
    ["--cases"] = "sweep rule.lua --book sweep.book @",
    ["--heaps"] = "sweep octal 0.77 --query period --book sweep.book @",
    ["--score"] = "sweep points.lua 0..3 --book sweep.book @",
  },
  table = { "table rule.lua 0..5 @", ["--score"] = "table points.lua 0..5 @" },
  value = { "value 1/2 @" },
  verify = {
    "verify normal.proof rule.lua 4 @",
    ["--misere"] = "verify misere.proof rule.lua 4 @",
  },
}
-- By the flag, or else by the name that the help gives its value.
local VALUES = { N = "1000", S = "60", SIZE = "256M", TEXT = "text", WHAT = "grundy" }
VALUES["--book"], VALUES["--cases"], VALUES["--output"] = "kept.book", "cases.txt", "out.txt"
VALUES["--same-rules-as"], VALUES.EXPR, VALUES["--strength"] = "none", "true", "0.5"
VALUES["--threads"], VALUES["--workers"], VALUES["--where"] = "1", "1", "n>0"

for _, line in ipairs {
  "prove rule.lua 4 -o normal.proof",
  "prove rule.lua 4 --misere -o misere.proof",
  "prove pool 3 3 -o pool.proof",
  "solve rule.lua 4 --book kept.book",
} do
  assert(run(line).status == 0, line)
end

local POOL_FLAGS = {
  ["--copies"] = "1",
  ["--exact"] = "",
  ["--own"] = "",
  ["--allow"] = "total~=1",
  ["--result"] = "nil",
}

local function for_a_pool(command, flag)
  local ranges = {
    table = "3 2..4",
    draw = "3 2..4",
    period = "3 1..6",
    discover = "2..12 1",
    guess = "true 3 1..3",
    sweep = "3 2..4 --book sweep.book",
  }
  local before = command == "verify" and "pool.proof " or ""
  return ("%s %spool %s %s %s"):format(
    command,
    before,
    ranges[command] or "3 3",
    flag,
    POOL_FLAGS[flag]
  )
end

TestFlags = {}

for command in run("--help").stdout:match("Commands:(.-)\n\n"):gmatch "\n   (%l+)" do
  TestFlags["test_" .. command] = function()
    local lines = assert(LINES[command], "LINES has no command line for " .. command)
    local help, tried = run(command .. " --help").stdout, 0
    -- These need a file, and graph_command_test.lua gives each command one.
    help = help:gsub("\nReading a file:.-\n\n", "\n")
    for flag, rest in help:gsub("\n +%-%l, ", "\n   "):gmatch "\n   +(%-%-[%l-]+)( ?%u*)" do
      local value = rest:find "%u" and assert(VALUES[flag] or VALUES[rest:sub(2)], flag) or ""
      local line = (lines[flag] or lines[1]):gsub("@", flag .. " " .. value)
      if (flag:find "^%-%-same" or flag == "--trust-version") and not line:find "%-%-book" then
        line = line .. " --book kept.book"
      end
      local result = run(POOL_FLAGS[flag] and for_a_pool(command, flag) or line)
      local has_no_values = command == "quotient" and (flag == "--result" or flag == "--own")
      local lacks_compiler = not support.has_compiler and result.stderr:find "compiler reads only"
      local fails = has_no_values or flag == "--compile" and lacks_compiler
      luaunit.assertEquals(result.status, fails and 1 or 0, line .. "\n" .. result.stderr)
      tried = tried + 1
    end
    luaunit.assertTrue(tried >= (help:find "Limits:" and 6 or 1))
  end
end

function TestFlags.test_a_flag_that_is_not_listed_still_explains_itself()
  support.assert_contains(run("repl --sandbox").stderr, "use `nimber run`")
  support.assert_contains(run("run --book x script.lua").stderr, "game:book(FILE)")
end

TestLimits = {}

local LIMITS = { seconds = 60, memory = 1 << 28, positions = 10000, depth = 100, threads = 1 }
LIMITS.shortcuts, LIMITS.progress = false, function() end

local function thirds()
  return dofile(scratch.path .. "/rule.lua")
end

local CALLS = {
  table = function(options)
    return tostring(nimber.table(thirds(), "9..12", options))
  end,
  period = function(options)
    return tostring(nimber.period(thirds(), "9..30", options))
  end,
  game_period = function(options)
    return (thirds():period(options))
  end,
  guess = function(options)
    return (nimber.guess(thirds(), "9..12", function(n)
      return n % 3
    end, options))
  end,
  draw = function(options)
    return nimber.draw(thirds(), "9..12", options)
  end,
  check = function(options)
    return (nimber.check(thirds(), 9, options))
  end,
}

for name, call in pairs(CALLS) do
  TestLimits["test_" .. name .. "_takes_every_limit"] = function()
    local expected = call {}
    for limit, value in pairs(LIMITS) do
      same(call { [limit] = value }, expected, limit)
      same(call { limits = { [limit] = value } }, expected, limit)
    end
    support.assert_error("limit", "memory", call, { memory = 1 })
    support.assert_error("argument", 'did you mean "threads"', call, { thread = 1 })
  end
end

function TestLimits.test_play_takes_every_limit()
  local script = [[local nimber = require "nimber"
    nimber.play(nimber.games.notakto(2), { second = true, threads = 1, positions = 2 })]]
  local result = support.nimber { "run", scratch:write("play.lua", script) }
  same({ result.status, result.stderr }, { 0, "" })
  support.assert_contains(result.stdout, "X")
end

function TestLimits.test_an_endless_time_lifts_the_games_own_limit()
  local game = nimber.game {
    limits = { seconds = 1e-9 },
    moves = function(n, move)
      if n > 0 then move(n - 1) end
    end,
  }
  same(nimber.table(game, "5000..5001", { seconds = math.huge })[5001], "win")
end
