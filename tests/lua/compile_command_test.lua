-- The rule compiler as a user meets it: --compile, the cache, and a missing C compiler.
-- sanitizers: off

local lfs = require "lfs"
local luaunit = require "luaunit"
local support = require "support"

local same, contains = support.assert_same, support.assert_contains

local STICKS = [[
return function(most)
  return require("nimber").game(function(heap, move)
    for take = 1, math.min(heap, most) do move(heap - take, take) end
  end)(12)
end]]

local home, cache

local function environment(more)
  more = more or {}
  more.XDG_CACHE_HOME = more.XDG_CACHE_HOME or home.path .. "/a b;$(c)"
  return { environment = more }
end

local function solve_sticks(most, variables)
  local words =
    { support.command, "solve", home.path .. "/sticks.lua", most, "--compile", "--json" }
  return support.start(words, environment(variables))
end

local function assert_outcome(process, outcome)
  local result = process:wait()
  same(result.stderr, "")
  contains(result.stdout:gsub(" ", ""), ('"outcome":"%s"'):format(outcome))
end

local function assert_failure(process, text)
  local result = process:wait()
  same({ result.status, result.stdout }, { 1, "" })
  contains(result.stderr, text)
end

TestCompileCommand = {}

function TestCompileCommand.setUp()
  home = support.temporary_directory()
  cache = home.path .. "/a b;$(c)/nimber/compiled"
  home:write("sticks.lua", STICKS)
end

function TestCompileCommand.test_processes_share_one_private_build_for_all_numbers()
  local racing = { solve_sticks(3), solve_sticks(4), solve_sticks(5) }
  for index, outcome in ipairs { "loss", "win", "loss" } do
    assert_outcome(racing[index], outcome)
  end
  same(lfs.attributes(cache, "permissions"), "rwx------")
  local names = support.list_files(cache)
  same(#names, 2)
  local built = lfs.attributes(cache .. "/" .. names[2], "ino")
  assert_outcome(solve_sticks(6), "win")
  same(lfs.attributes(cache .. "/" .. names[2], "ino"), built)
end

function TestCompileCommand.test_a_damaged_build_is_made_again()
  assert_outcome(solve_sticks(3), "loss")
  local library = cache .. "/" .. support.list_files(cache, "%.so$")[1]
  support.write_file(library, support.read_file(library):sub(1, 5000))
  assert_outcome(solve_sticks(3), "loss")
end

function TestCompileCommand.test_a_cache_that_is_not_private_or_not_there()
  same(support.run({ "mkdir", "-p", "-m", "777", cache }).status, 0)
  assert_failure(solve_sticks(3), "is open to other users")
  assert_failure(
    solve_sticks(3, { XDG_CACHE_HOME = home.path .. "/sticks.lua" }),
    "Not a directory"
  )
end

function TestCompileCommand.test_a_missing_or_failing_compiler()
  assert_failure(solve_sticks(3, { NIMBER_CC = "no-such-compiler" }), "needs a C compiler")
  assert_failure(solve_sticks(3, { NIMBER_CC = "cc --no-such-flag" }), "no-such-flag")
  same(support.list_files(cache), {})
end

function TestCompileCommand.test_clang()
  luaunit.skipIf(support.run("command -v clang").status ~= 0, "clang is not installed")
  assert_outcome(solve_sticks(3, { NIMBER_CC = "clang" }), "loss")
end

function TestCompileCommand.test_ctrl_c_stops_an_endless_rule()
  local script = home:write(
    "endless.lua",
    [[local game = require("nimber").game {
      compile = true,
      moves = function() while true do end end,
    }
    game(0):wins { progress = function() print "running" io.stdout:flush() end }]]
  )
  local process <close> = support.start({ support.command, "run", script }, environment())
  while not process:poll() and not process:output("stdout"):find "running.*running" do
    support.sleep(0.01)
  end
  process:signal "INT"
  same(process:wait().status, 130)
end

function TestCompileCommand.test_library_functions_that_a_script_has_replaced()
  local script = home:write(
    "replaced.lua",
    [[math.floor = math.ceil
    function string.twice(text) return text .. text end
    local function moves(state, move) move(state:twice(), math.floor(0.5)) end
    local move = require("nimber").game { moves = moves, compile = true }("ab"):moves()[1]
    print(move.to.state, move.label)]]
  )
  same(support.nimber({ "run", script }, environment()).stdout, "abab\t1\n")
end

-- An entry makes its game when it is loaded, or else for its first position.
function TestCompileCommand.test_every_game_of_the_catalog_compiles()
  local script = home:write(
    "catalog.lua",
    [[local core, nimber = require "nimber.core", require "nimber"
    for name, entry in pairs(nimber.games) do
      local made, position = pcall(entry, 3, name == "dots_and_boxes" and 1 or 4, 3)
      if not made and position.code ~= "argument" then error(position) end
      if made and (core.definition(position.game or position.parts[1].game) or {}).moves then
        if core.has_sides(position) then position = entry(2, 3):turn "left" end
        local moves = position:best_move()
        print(name, position:outcome(), moves, position:explain())
      end
    end]]
  )
  local expected = support.nimber({ "run", script }, environment())
  contains(expected.stdout, "wythoff")
  local seen = support.nimber({ "run", "--compile", script }, environment())
  same({ seen.stdout, seen.stderr, seen.status }, { expected.stdout, "", 0 })
  luaunit.assertTrue(#support.list_files(cache, "%.so$") >= 4)
end

function TestCompileCommand.test_every_example_with_rules_compiles()
  for _, name in ipairs(support.list_files(support.root .. "/examples", "%.lua$")) do
    local path = "examples/" .. name
    if support.read_file(support.root .. "/" .. path):find "nimber%.game[ (]" then
      local expected = support.nimber({ "run", path }, environment())
      local seen = support.nimber({ "run", "--compile", path }, environment())
      same({ seen.stdout, seen.stderr, seen.status }, { expected.stdout, "", 0 }, name)
    end
  end
  luaunit.assertTrue(#support.list_files(cache, "%.so$") >= 7)
end

function TestCompileCommand.test_lua_may_be_closed_while_other_threads_search()
  local script = [[
    local game = require("nimber").game { compile = true, moves = function(set, move)
      for item = 1, 40 do
        if set & 1 << item == 0 then move(set | 1 << item) end
      end
    end }
    game(0):grundy { threads = 2, progress = function() os.exit(7, true) end }]]
  local words = { support.command, "run", home:write("exit.lua", script) }
  same(support.start(words, environment()):wait().status, 7)
end
