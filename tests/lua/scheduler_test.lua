-- Work is counted, so a query on one thread repeats exactly.

local core = require "nimber.core"
local nimber = require "nimber"
local support = require "support"

local same = support.assert_same

TestSignature = {}

local EXPECTED = support.read_file(support.root .. "/tests/signature.txt")

-- After a change that is meant to alter the work, `make signature` writes the file anew.
function TestSignature.test_the_work_is_as_recorded()
  support.skip_without_compiler()
  support.skip_if_sanitized()
  local directory = support.temporary_directory()
  local environment = { XDG_CACHE_HOME = directory.path, LUA_CPATH_5_4 = package.cpath }
  local result = support.run({ support.lua, "tests/signature.lua" }, { environment = environment })
  same(result.stderr, "")
  local lines = result.stdout:gmatch "[^\n]+"
  for line in EXPECTED:gmatch "[^\n]+" do
    same(lines(), line)
  end
  same(lines(), nil)
end

function TestSignature.test_it_covers_every_method()
  for method in pairs(core.work()) do
    support.assert_contains(EXPECTED, " " .. method .. " ")
  end
end

TestRepeating = {}

local function either_end(ends, move)
  local first, last = ends[1], ends[2]
  if first > last then return end
  move({ first + 1, last }, "first", first * first % 97)
  move({ first, last - 1 }, "last", last * last % 97)
end

local function positions_for(ask)
  local before = core.examined()
  ask(nimber.game { moves = either_end, scoring = true, compile = false } { 1, 150 })
  return core.examined() - before
end

function TestRepeating.test_a_limit_on_positions_always_falls_on_the_same_side()
  local needed = positions_for(function(position)
    position:score { threads = 1 }
  end)
  for _ = 1, 5 do
    positions_for(function(position)
      position:score { threads = 1, positions = needed }
    end)
    positions_for(function(position)
      local limits = { threads = 1, positions = needed - 1 }
      support.assert_error("limit", "positions", position.score, position, limits)
    end)
  end
end

function TestRepeating.test_steps_do_the_work_of_one_query()
  local at_once = positions_for(function(position)
    position:outcome { threads = 1 }
  end)
  for _, seconds in ipairs { 0, 1e-4, 1e-3 } do
    local in_steps = positions_for(function(position)
      local search <close> = position:search { threads = 1 }
      repeat
      until search:step(seconds)
    end)
    same(in_steps, at_once)
  end
end

-- Each step asks about the earlier parts again, and must not lose its place in the later one.
function TestRepeating.test_steps_get_through_a_loopy_sum()
  local function circling(n, move)
    if n > 0 then move(n * 7 % 2003) end
    if n > 0 then move(n - 1) end
  end
  local function sum()
    local ring = nimber.game { moves = circling, loopy = true }
    return nimber.games.nim(3) + ring(1000) + nimber.games.nim(5)
  end
  local search <close> = sum():search()
  local outcome
  repeat
    outcome = search:step(0)
  until outcome
  same(outcome, sum():outcome { shortcuts = false })
end
