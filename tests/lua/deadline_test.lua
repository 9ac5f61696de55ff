-- A time limit stops work that is no search. Each job here is endless, or takes hours, or has a
-- limit of a nanosecond, so the speed of the machine changes no result.
local books = require "support.books"
local core = require "nimber.core"
local nimber = require "nimber"
local support = require "support"

local same, contains, raises = support.assert_same, support.assert_contains, support.assert_error

local SPIN = "while true do pcall(function() while true do end end) end"
local STUCK = "('a'):rep(40):find(('a*'):rep(40) .. 'b')"

local directory = support.temporary_directory()
for name, text in pairs {
  top = "SPIN",
  func = "return function(n) SPIN end",
  caught = "local p = game(function() SPIN end)(1) while true do pcall(p.wins, p) end",
  coroutine = "coroutine.wrap(function() while true do end end)()",
  stuck = "return game(function() " .. STUCK .. " end)",
  show = "return game { moves = function() end, show = function() SPIN end }",
} do
  directory:write(name .. ".lua", "local game = require('nimber').game " .. text:gsub("SPIN", SPIN))
end

local function start(line)
  return support.start(
    line:gsub("nimber", support.quote(support.command), 1) .. " --seconds 0.05",
    { directory = directory.path }
  )
end

-- They run side by side, since most only wait.
local function assert_stopped(lines)
  local running = {}
  for index, line in ipairs(lines) do
    running[index] = start(line)
  end
  for index, line in ipairs(lines) do
    local result = running[index]:wait()
    same(result.status, 3, line .. "\n" .. result.stderr)
    contains(result.stderr, "time limit of 0.05 seconds reached")
  end
end

TestCommand = { setUp = support.skip_if_sanitized }

function TestCommand.test_the_users_code()
  local endless = support.quote("(function() " .. SPIN .. " end)()")
  assert_stopped {
    "nimber solve top.lua",
    "nimber solve caught.lua",
    "nimber solve func.lua 1",
    "nimber play top.lua",
    "nimber play show.lua 1",
    "nimber prove func.lua 1",
    "nimber verify - top.lua --trust",
    "nimber table func.lua 1..2",
    "nimber check func.lua 1",
    "nimber draw show.lua 1 --dot",
    "nimber table nim 1..2 --where " .. endless,
    "nimber table nim 1..2 --where top.lua",
    "nimber guess nim " .. endless .. " 1..2",
    "nimber guess nim func.lua 1..2",
  }
end

function TestCommand.test_what_no_hook_reaches()
  support.run { "mkfifo", directory.path .. "/silent" }
  assert_stopped {
    "nimber solve coroutine.lua",
    "nimber solve stuck.lua 1",
    "nimber verify silent nim 1",
    "yes '' | nimber verify - nim 1 --memory 1T",
  }
end

function TestCommand.test_a_sweep()
  books.needs "sqlite"
  assert_stopped { "nimber sweep top.lua 1..2 --book kept.book" }
  local result = start("nimber sweep func.lua 1..2 --csv --book kept.book"):wait()
  same(result.status, 3, result.stderr)
  -- On a very slow machine even the file's top level is late, and then no case begins.
  if result.stdout ~= "" then same(result.stdout, "n,outcome\n1,limit\n2,limit\n") end
end

function TestCommand.test_under_run_each_query_still_has_the_time_to_itself()
  local script = [[
    local p = require("nimber").game(function() while true do end end)(1)
    for _ = 1, 3 do print(select(2, pcall(p.wins, p)).limit) end
  ]]
  local result = support.nimber({ "run", "--seconds", 0.02, "-" }, { input = script })
  same({ result.status, result.stdout }, { 0, ("seconds\n"):rep(3) })
end

TestLibrary = {}

function TestLibrary.tearDown()
  nimber.limits()
  collectgarbage()
end

function TestLibrary.test_the_default_limit_covers_work_that_is_no_query()
  local sum, histogram = nimber.games.nim(3) * 20000, {}
  for bit = 0, 15 do
    histogram[1 << bit] = 1
  end
  local text, path = sum:save(), directory:write("long.proof", ("1\tloss\n"):rep(20000))
  local moves, twin, nested = nimber.games.nim(5000):moves(), nimber.games.nim(3) * 20000, {}
  for _ = 1, 10 do
    nested = { nested, nested }
  end
  nimber.limits { seconds = 1e-9 }
  for _, job in ipairs {
    { tostring, sum },
    { tostring, moves },
    { sum.save, sum },
    { nimber.format, nested },
    {
      function()
        return sum.parts
      end,
    },
    {
      function()
        return sum == twin
      end,
    },
    { nimber.load, text },
    { nimber.count_sums, histogram, 2 },
    { sum.verify, nimber.games.nim(0), path, { seconds = 1e-9 } },
  } do
    same(raises("limit", "time limit", table.unpack(job)).limit, "seconds")
  end
end

function TestLibrary.test_printing_calls_no_progress_function()
  local calls = 0
  nimber.limits {
    progress = function()
      calls = calls + 1
    end,
  }
  local sum = nimber.games.nim(3) * 5000
  same({ #tostring(nimber.load(sum:save())), calls }, { 5000 * #"nim(3) + " - 3, 0 })
end

-- Lua keeps the room of a table that has been emptied, and `next` goes through all of it.
local PRELUDE = [[
  local hollow = { 1 }
  for key = 1, 100000 do hollow[-key] = true end
  for key = 1, 100000 do hollow[-key] = nil end
  local function copies(value, count)
    local array = {}
    for index = 1, count do array[index] = value end
    return array
  end
]]

for name, source in pairs {
  count_sums = [[local histogram = {} for bit = 0, 19 do histogram[1 << bit] = 3 end
    nimber.count_sums(copies(histogram, 2000), nil, 7)]],
  format = "nimber.format(copies(copies(hollow, 2000), 2000))",
  a_state = "nimber.game(type)(copies(copies(hollow, 2000), 2000))",
  placement = "nimber.placement { cells = 1, moves = copies(hollow, 900000) }",
  comparing = [[local game, state = nimber.game(type), ("x"):rep(1 << 21)
    return game(state) * 9000000 == game(state) * 9000000]],
  printing = "tostring(nimber.games.chomp(9000, 9000) * 9000000)",
  saving = "(nimber.games.chomp(9000, 9000) * 9000000):save()",
} do
  TestLibrary["test_the_sandbox_stops_" .. name] = function()
    nimber.limits { seconds = 0.3, memory = 1 << 40 }
    raises("limit", "time limit", core.run_sandboxed, "mod.lua", PRELUDE .. source)
  end
end
