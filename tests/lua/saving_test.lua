-- p:save and nimber.load.

local luaunit = require "luaunit"
local nimber = require "nimber"
local support = require "support"

local same, raises, games = support.assert_same, support.assert_error, nimber.games

local function taking(amount, fields)
  fields = fields or {}
  function fields.moves(n, move)
    if n >= amount then move(n - amount) end
  end
  return nimber.game(fields)
end

local function after_a_move(position)
  return position:moves()[1].to
end

local function game_of(position)
  return (position.parts or { position })[1].game
end

TestSaving = {}

function TestSaving.test_catalog_games_need_not_be_given()
  local arguments = { cram = { 3, 4 }, can_i_win = { 10, 40 }, divisors = { 60 }, thirty_one = {} }
  arguments.hackenbush, arguments.tokens =
    { { { 1, 2 }, { 2, 3 } } }, { { { 1, 2 }, { 2, 3 } }, 1, 2 }
  arguments.mock_turtles, arguments.ruler = { 2, 5 }, { 2, 5 }
  arguments.amazons, arguments.toads_and_frogs = { "x..o" }, { "TT..F" }
  arguments.partisan_hackenbush = { "BRG" }
  for name, entry in pairs(games) do
    local is_on_graph = name:find "_kayles$" and name ~= "dawsons_kayles"
      or name == "snort"
      or name == "col"
    local given = arguments[name] or is_on_graph and { { { 1, 2 }, { 2, 3 } } } or { 3, 4, 3 }
    local position = after_a_move(entry(table.unpack(given)))
    local loaded = nimber.load(position:save())
    same({ tostring(loaded), tostring(loaded:moves()) }, {
      tostring(position),
      tostring(position:moves()),
    })
    luaunit.assertTrue(loaded == position, name)
  end
end

function TestSaving.test_another_process_makes_the_native_games_again()
  local position = nimber.octal "0.137"(9)
    + nimber.subtraction({ 1, 4 }, { name = "fours" })(7)
    + after_a_move(nimber.pool { items = 5, target = 9 }())
    + nimber.placement { cells = 3, moves = { { 1, 2, label = "a" }, { 3 } } }()
    + after_a_move(games.cram(2, 3))
    + games.wythoff(2, 3)
    + after_a_move(nimber.pool { items = 3, copies = math.huge, target = 20 }())
    + after_a_move(
      games.hackenbush({ { "a", "b" }, { "b", "b" }, { "c", "b" }, { "a", "b" } }, "c")
    )
    + games.hackenbush {}
    + games.tokens({ { "x", "y" }, { "y", 7 } }, "x", "y")
    + games.tokens({ { "x", "y" }, { "x", 7 } }, "x")
  local script = support.temporary_directory():write(
    "load.lua",
    "local p = require('nimber').load(io.read 'a') print(p) print(p:moves())"
  )
  local result = support.nimber({ "run", script }, { input = position:save() .. "\r\n" })
  same(result.stdout .. result.stderr, ("%s\n%s\n"):format(position, position:moves()))
end

function TestSaving.test_sums_misere_play_and_any_state()
  local ones, twos, named = taking(1), taking(2), taking(3, { name = "threes" })
  local sum = (ones(4) + named(5) + games.nim(2) + twos(6) + ones(nimber.over)):misere()
  luaunit.assertTrue(nimber.load(sum:save(), named, ones, twos) == sum)
  local state = { "a\0\n\xFF", { x = true, [-3] = math.mininteger }, {} }
  same(nimber.load(ones(state):save(), ones).state, state)
end

function TestSaving.test_a_loaded_position_keeps_its_game_alive()
  local position = nimber.load(taking(1)(5):save(), taking(1))
  collectgarbage()
  collectgarbage()
  same(position:remoteness(), 5)
end

function TestSaving.test_format_1_stays_readable()
  local rows = support.read_file(support.root .. "/tests/fixtures/positions1.tsv")
  local count = 0
  for source, needs_game, text in rows:gmatch "\n([^\t]+)\t(%a+)\t([^\n]+)" do
    local position =
      load("return " .. source, source, "t", { nimber = nimber, games = games, math = math })()
    local loaded =
      nimber.load(text, table.unpack { needs_game == "yes" and game_of(position) or nil })
    same(
      { tostring(loaded), tostring(loaded:moves()) },
      { tostring(position), tostring(position:moves()) }
    )
    count = count + 1
  end
  same(count, 14)
end

function TestSaving.test_a_graph_with_a_cycle_is_made_again()
  local graph = { { 1, 2 }, { 2, 1 }, { 2, 3 }, { 4, 3 } }
  local texts = { games.tokens(graph, 4, 1):save(), games.tokens(graph, 4):save() }
  collectgarbage()
  collectgarbage()
  luaunit.assertTrue(nimber.load(texts[1]) == games.tokens(graph, 4, 1))
  luaunit.assertTrue(nimber.load(texts[2]) == games.tokens(graph, 4))
end

function TestSaving.test_a_game_of_the_catalog_with_other_arguments_is_refused()
  local path, fork = { { 1, 2 }, { 2, 3 } }, { { 1, 2 }, { 1, 3 } }
  for complaint, pair in pairs {
    ["tokens, but with another graph"] = { games.tokens(path, 1), games.tokens(fork, 1) },
    ["hackenbush, but with another graph"] = { games.hackenbush(path), games.hackenbush(path, 2) },
    ["other arguments"] = { games.connect_four(3, 3), games.connect_four(4, 3) },
  } do
    local saved, other = pair[1], pair[2]
    raises("argument", complaint, nimber.load, saved:save(), other.game)
    luaunit.assertTrue(nimber.load(saved:save(), other.game, saved.game) == saved)
  end
  local sum = games.tokens(path, 1) + games.tokens(fork, 1)
  luaunit.assertTrue(nimber.load(sum:save(), sum.parts[2].game) == sum)
end

function TestSaving.test_a_graph_too_large_for_the_text_is_still_recognised()
  support.skip_if_sanitized()
  -- The names pass the 16 MiB of a note.
  local function tokens(last)
    local edges = { { 1, last } }
    for index = 2, 5000 do
      edges[index] = { 2, index .. ("x"):rep(3500) }
    end
    return games.tokens(edges, 1)
  end
  local position = tokens(2)
  local text = position:save()
  luaunit.assertTrue(nimber.load(text, position.game) == position)
  raises("argument", "too large to save", nimber.load, text)
  raises("argument", "too large to save", nimber.load, text, tokens(3).game)
end

function TestSaving.test_a_namesake_of_a_catalog_game_keeps_its_place()
  local own = taking(1, { name = "wythoff" })
  local sum = games.wythoff(1, 2) + own(3)
  luaunit.assertTrue(nimber.load(sum:save(), own) == sum)
end

-- Work in Lua is counted here. tests/bench/growth.lua times the core's part.
function TestSaving.test_the_work_is_linear_in_the_number_of_games()
  local function instructions(count)
    local all, sum = {}, nil
    for index = 1, count do
      local game = taking(1, index % 2 == 0 and { id = index } or { name = "n" .. index })
      all[count + 1 - index], sum = game, sum and sum + game(index) or game(index)
    end
    local text, ticks = sum:save(), 0
    debug.sethook(function()
      ticks = ticks + 1
    end, "", 100)
    local loaded = nimber.load(text, table.unpack(all))
    debug.sethook()
    luaunit.assertTrue(loaded == sum)
    return ticks
  end
  luaunit.assertTrue(instructions(1000) < 12 * instructions(100))
end

function TestSaving.test_every_damage_is_noticed()
  local text = (games.nim(3) + games.kayles(5)):save()
  for at = 1, #text do
    local other = text:sub(at, at) == "2" and "3" or "2"
    raises("argument", "position", nimber.load, text:sub(1, at - 1))
    raises("argument", "position", nimber.load, text:sub(1, at - 1) .. other .. text:sub(at + 1))
  end
  raises("argument", "damaged", nimber.load, text .. " more")
  raises("argument", "format 2", nimber.load, (text:gsub(" 1 ", " 2 ")))
  raises("argument", "not a saved position", nimber.load, "return {}")
  raises("argument", "a string", nimber.load, 7)
end

function TestSaving.test_another_game_is_refused()
  local text = taking(1, { name = "ones" })(4):save()
  raises("argument", "ones, which was not given", nimber.load, text)
  raises("argument", "ones, which was not given", nimber.load, text, taking(1, { name = "two" }))
  raises("argument", "other rules", nimber.load, text, taking(1, { name = "ones", misere = true }))
  raises("argument", "takes games", nimber.load, text, games.nim(1))
  raises("state", "bounds", nimber.load, text, taking(1, { name = "ones", bounds = { 0, 3 } }))
  raises("argument", '"a"', nimber.load, taking(1, { id = "a" })(1):save(), taking(1, { id = "b" }))
  raises("argument", "not given", nimber.load, taking(1, { name = "wythoff" })(1):save())
  raises("argument", "not given", nimber.load, (taking(1)(1) + taking(2)(1)):save(), taking(1))
end
