-- sanitizers: off
-- The command, run as a user runs it.

local dkjson = require "dkjson"
local luaunit = require "luaunit"
local support = require "support"

local scratch = support.temporary_directory()

-- Take 1, 3 or 4: the Grundy values repeat 0 1 0 1 2 3 2.
local STICKS = [[
local nimber = require "nimber"
local sticks = nimber.game(function(n, move)
  for _, take in ipairs { 1, 3, 4 } do
    if take <= n then move(n - take, take) end
  end
end)
]]
local sticks = scratch:write("sticks.lua", STICKS .. "return sticks")
local endless = scratch:write(
  "endless.lua",
  "return require('nimber').game { start = 0, moves = function(n, move) move(n + 1) end }"
)

local function answer(words, options)
  local result = support.nimber(words, options)
  support.assert_same({ result.status, result.stderr }, { 0, "" }, table.concat(words, " "))
  return result.stdout
end

local function solved(...)
  return assert(dkjson.decode(answer { "solve", "--json", ... }))
end

local function labels(report)
  local found = {}
  for index, move in ipairs(report.winning_moves) do
    found[index] = move.label
  end
  return found
end

local function assert_fails(status, fragment, words)
  local result = support.nimber(words)
  support.assert_same({ result.status, result.stdout }, { status, "" }, result.stderr)
  support.assert_contains(result.stderr, fragment)
  luaunit.assertNotStrContains(result.stderr, "nimber/command/init")
end

TestLauncher = {}

function TestLauncher.test_help_and_version()
  support.assert_contains(answer { "--help" }, "solve")
  support.assert_contains(answer { "solve", "--help" }, "--memory SIZE")
  support.assert_contains(answer { "run", "--help" }, "SCRIPT")
  luaunit.assertEquals(answer { "--version" }, "nimber " .. require("nimber").version .. "\n")
end

function TestLauncher.test_works_through_a_link_from_anywhere()
  local directory <close> = support.temporary_directory()
  directory:link("it's linked", support.command)
  directory:write("nimber.lua", "error 'the wrong nimber'")
  local words = { "env", "-i", "PATH=" .. os.getenv "PATH", "./it's linked", "solve", sticks, 7 }
  local result = support.run(words, { directory = directory.path })
  support.assert_contains(result.stdout, "second player wins", result.stderr)
end

function TestLauncher.test_says_when_it_is_not_built()
  local directory <close> = support.temporary_directory()
  directory:make_directory "scripts"
  local copy = directory:write("scripts/nimber", support.read_file(support.command))
  local result = support.run { support.lua, copy, "--version" }
  luaunit.assertEquals(result.status, 1)
  support.assert_contains(result.stderr, "not built yet. Run `make` in ")
end

function TestLauncher.test_wrong_usage()
  assert_fails(2, "Did you mean 'solve'", { "slove" })
  assert_fails(2, "Did you mean '--json'", { "solve", sticks, 1, "--jsno" })
  assert_fails(2, "missing argument", { "solve" })
  for flag, value in pairs { seconds = "-1", memory = "4X", threads = "0", depth = "1.5" } do
    assert_fails(2, ("--%s takes"):format(flag), { "solve", sticks, 1, "--" .. flag, value })
    assert_fails(2, ("not '%s'"):format(value), { "run", "--" .. flag, value, sticks })
  end
end

function TestLauncher.test_lost_output_is_a_failure()
  luaunit.skipIf(support.run("test -e /dev/full").status ~= 0, "needs /dev/full")
  local result = support.nimber({ "solve", sticks, 1 }, { streams = { stdout = "/dev/full" } })
  luaunit.assertEquals(result.status, 1)
  support.assert_contains(result.stderr, "cannot write")
end

TestCatalog = {}

function TestCatalog.test_can_i_win_agrees_with_the_reference()
  for _, row in ipairs(support.reference "can_i_win.tsv") do
    local wins = solved("can_i_win", row.n, row.total).outcome == "win"
    luaunit.assertEquals(wins, row.first_player_wins, row.n .. " " .. row.total)
  end
end

function TestCatalog.test_verdicts_in_words()
  luaunit.assertEquals(
    answer { "solve", "thirty_one" },
    "The first player wins, by picking 1, 2 or 5.\n"
  )
  support.assert_contains(answer { "solve", "can_i_win", 10, 11 }, "The second player wins")
  support.assert_contains(answer { "solve", "can_i_win", 5, 50 }, "draw")
  support.assert_contains(answer { "solve", "can_i_win", 10, -3 }, "already over")
end

function TestCatalog.test_wrong_names_and_arguments()
  assert_fails(2, "Did you mean 'can_i_win'?", { "solve", "Can-I-Win", 10, 11 })
  assert_fails(2, "max", { "solve", "can_i_win", -1, 11 })
  assert_fails(2, "max", { "solve", "can_i_win", "ten", 11 })
  assert_fails(2, "target", { "solve", "can_i_win", 10 })
  assert_fails(2, "takes 2 arguments, but got 3", { "solve", "can_i_win", 10, 11, 12 })
end

function TestCatalog.test_a_game_too_large_for_memory()
  assert_fails(3, "--memory", { "solve", "can_i_win", 60, 1300, "--memory", "64M" })
end

TestRulesFiles = {}

function TestRulesFiles.test_a_game_a_position_or_a_function()
  support.assert_same(labels(solved(sticks, 10)), { 1, 3 })
  local position = scratch:write("position.lua", STICKS .. "return sticks(10)")
  support.assert_same(labels(solved(position)), { 1, 3 })
  assert_fails(2, "takes no arguments", { "solve", position, 1 })
  local sum =
    scratch:write("sum.lua", STICKS .. "return function(a, b) return sticks(a) + sticks(b) end")
  support.assert_same(solved(sum, 1, 0).winning_moves, { { label = 1, part = 1 } })
  support.assert_contains(answer { "solve", sum, 0, 1 }, "with the move 1 in part 2.")
end

function TestRulesFiles.test_several_arguments_make_an_array()
  local nim = scratch:write(
    "nim.lua",
    [[return require("nimber").game(function(heaps, move)
      for i, size in ipairs(heaps) do
        for left = 0, size - 1 do heaps[i] = left move(heaps) end
        heaps[i] = size
      end
    end)]]
  )
  support.assert_same(labels(solved(nim, 3, 4, 5)), { { 1, 4, 5 } })
  support.assert_integer(solved(nim, "{3, 4, 5}", "--grundy").grundy, 3 ~ 4 ~ 5)
end

function TestRulesFiles.test_misere()
  luaunit.assertEquals(solved(sticks, 1).outcome, "win")
  luaunit.assertEquals(solved(sticks, 1, "--misere").outcome, "loss")
end

function TestRulesFiles.test_long_lists_are_cut_unless_all_is_asked()
  local source = [[local nimber = require "nimber"
    return nimber.game(function(n, move) for i = 1, n do move(nimber.over, i) end end)]]
  local wide = scratch:write("wide.lua", source)
  support.assert_contains(answer { "solve", wide, 30 }, "19, 20 or 10 more")
  support.assert_contains(answer { "solve", wide, 30, "--all" }, "29 or 30.")
end

function TestRulesFiles.test_a_list_beyond_the_limits_is_marked_incomplete()
  local source = [[local nimber = require "nimber"
    return nimber.game(function(n, move)
      if n == 0 then move(nimber.over, "quick") end
      move(n + 1)
    end)]]
  local path = scratch:write("partly.lua", source)
  local report = solved(path, 0, "--depth", 1000)
  support.assert_same({ labels(report), report.all_winning_moves }, { { "quick" }, false })
  assert_fails(3, "--depth", { "solve", path, 0, "--depth", 1000, "--all" })
end

function TestRulesFiles.test_files_as_editors_save_them()
  local source = "#!/usr/bin/env lua5.4\n" .. STICKS .. "return sticks\n"
  for _, text in ipairs { source, "\xEF\xBB\xBF" .. source:gsub("\n", "\r\n") } do
    support.assert_same(labels(solved(scratch:write("saved.lua", text), 10)), { 1, 3 })
  end
  assert_fails(1, "UTF-16", { "solve", scratch:write("wide.lua", "\xFF\xFEr\0") })
end

function TestRulesFiles.test_faulty_files()
  local function faulty(source)
    return { "solve", scratch:write("faulty.lua", source), 1 }
  end
  assert_fails(2, "cannot open missing.lua", { "solve", "missing.lua" })
  assert_fails(2, "cannot read", { "solve", scratch.path })
  assert_fails(1, "faulty.lua:2:", faulty "#!lua\nreturn return")
  assert_fails(1, "must return a game", faulty "local unused")
  assert_fails(1, "oops", faulty "return require('nimber').game(function() error 'oops' end)")
end

function TestRulesFiles.test_limits_end_with_status_3()
  assert_fails(3, "--positions", { "solve", endless, "--positions", "1e4" })
  assert_fails(3, "--depth", { "solve", endless, "--depth", 100 })
  assert_fails(3, "--seconds", { "solve", endless, "--seconds", 0.01 })
  for _, size in ipairs { "1M", "1mb", "0.5 MiB", "500000" } do
    assert_fails(3, "--memory", { "solve", endless, "--memory", size })
  end
end

TestRun = {}

function TestRun.test_every_word_after_the_script_is_the_scripts()
  local echo = scratch:write("echo.lua", "print(arg[-1], arg[0], #arg, arg[1], ...)")
  luaunit.assertEquals(
    answer { "run", "--threads", 1, echo, "--help", "-5", "--", "a b" },
    table.concat({ 1, echo, 4, "--help", "--help", -5, "--", "a b" }, "\t") .. "\n"
  )
end

function TestRun.test_a_script_on_standard_input()
  luaunit.assertEquals(
    answer({ "run", "-" }, { input = STICKS .. "print(sticks(7):wins())" }),
    "false\n"
  )
end

function TestRun.test_flags_limit_the_scripts_queries()
  local path = scratch:write("query.lua", ("dofile(%q)():wins()"):format(endless))
  assert_fails(3, "--positions", { "run", "--positions", 1000, path })
end

function TestRun.test_errors_and_exits()
  local broken = scratch:write("broken.lua", "local function inner() error 'oops' end\ninner()")
  assert_fails(1, "broken.lua:1: oops", { "run", broken })
  assert_fails(1, "broken.lua:2: in main chunk", { "run", broken })
  assert_fails(7, "", { "run", scratch:write("exit.lua", "os.exit(7)") })
end
