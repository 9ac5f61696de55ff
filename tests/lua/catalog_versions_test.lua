-- A book knows a catalog game by its id and version alone, so its rules must not change under them.
-- If a digest here has changed, raise the game's `version` and then pin the new pair.
-- sanitizers: off
local core = require "nimber.core"
local nimber = require "nimber"
local support = require "support"

local MOST_STATES = 150
local TRIANGLE_WITH_TAIL = { { 1, 2 }, { 2, 3 }, { 1, 3 }, { 3, 4 }, { 4, 5 } }

-- The name, its arguments, and then the version and the digest. A native game has no version: its
-- rules are their own name in a book, which is part of the digest.
local PINS = {
  { "amazons", { "x..|.#o" }, 1, "aaf36af1530ab09e" },
  { "arc_kayles", { TRIANGLE_WITH_TAIL }, false, "f917f48bde1f7914" },
  { "can_i_win", { 6, 15 }, false, "a2ae847a27e5911d" },
  { "can_i_win", { 6, 0 }, 1, "2c82850ae6c2d010" },
  { "chomp", { 3, 5 }, false, "9063624474161e3a" },
  { "clobber", { 3, 4 }, 1, "6eee744a526581be" },
  { "col", { TRIANGLE_WITH_TAIL }, 1, "917c08bc97ca2aa3" },
  { "connect_four", { 4, 5 }, 1, "cce7d615556e2ac8" },
  { "cram", { 3, 4 }, false, "df452261d0828004" },
  { "dawsons_chess", { 20 }, false, "25464b18a69bcc1a" },
  { "dawsons_kayles", { 20 }, false, "5d289d1ba026db2c" },
  { "divisors", { 360 }, false, "92ad2e657240f262" },
  { "domineering", { 4, 5 }, 1, "73978469c0892d08" },
  { "dots_and_boxes", { 2, 2 }, 1, "19c3843b1a7b6d92" },
  { "euclid", { 34, 111 }, 1, "2e839be24e0fba8d" },
  { "fibonacci_nim", { 40 }, 1, "8394b521ead407be" },
  { "grundys_game", { 25 }, false, "b8ceefa1167d452a" },
  { "hex", { 4 }, 1, "4ecbdf2ccbceee71" },
  { "kayles", { 15 }, false, "e0ce10eebc226279" },
  { "laskers_nim", { 12 }, false, "8e005af7a5ba79ba" },
  { "moores_nim", { 2, 3, 4, 5 }, 1, "98ff155b06d57a7c" },
  { "nim", { 3, 4, 5 }, false, "de5c2c60fe3bac5b" },
  { "node_kayles", { TRIANGLE_WITH_TAIL }, false, "d2f5bb80b6bc9a2a" },
  { "notakto", { 1 }, 1, "edb092dc74403ff2" },
  { "officers", { 20 }, false, "009ca54351c3ff1a" },
  { "partisan_clobber", { 3, 3 }, 1, "431476a3ee837a0d" },
  { "partisan_hackenbush", { "0B1 1R2 2G0 0R3" }, 1, "d0bd5ad979d03d0d" },
  { "snort", { TRIANGLE_WITH_TAIL }, 1, "23a2617ceca41e03" },
  { "staircase_nim", { 2, 3, 1, 4 }, 1, "a46b41f2dbb24263" },
  { "subtract_a_square", { 120 }, 1, "f68667b04deb0a60" },
  { "thirty_one", {}, false, "ecc6240901d8185c" },
  { "tic_tac_toe", { 3, 3, 3 }, 1, "e55010a09da73fb7" },
  { "tic_tac_toe", { 3, 4, 3 }, 1, "dc6db8c0d3a5c1dc" },
  { "toads_and_frogs", { "TTT..FFF" }, 1, "6555e7b1dbdc8a29" },
  { "treblecross", { 14 }, false, "97000b7fdf3627ab" },
  { "wythoff", { 12, 17 }, 1, "38e1bf2528f76fa1" },
}

-- These have no id, and so no book.
local WITHOUT_ID = { hackenbush = true, mock_turtles = true, ruler = true, tokens = true }

local function text_of(position)
  local parts = {}
  for index, part in ipairs(position.parts or { position }) do
    parts[index] = part.state == nimber.over and "over" or nimber.format(part.state)
  end
  return table.concat(parts, "+")
end

-- What a fact can depend on. Labels and the order of moves are free to change.
local function describe(position, definition, visit)
  local words = {}
  for _, move in ipairs(position:moves()) do
    table.insert(
      words,
      ("%s %s %s"):format(text_of(move.to), move.points, move.again or move.player)
    )
    visit(move.to)
  end
  table.sort(words)
  table.insert(words, core.result(position) or "")
  for _, rule in ipairs { "normalize", "split", "grundy", "loses" } do
    local said = definition[rule] and definition[rule](position.state)
    table.insert(words, said == nil and "" or nimber.format(said))
  end
  return text_of(position) .. ": " .. table.concat(words, ",")
end

-- Walks that run to the end of the game, which the first levels of its tree would not reach.
local function digest_of(start)
  local game, lines, seed = start.game, {}, 1
  local definition = core.definition(game) or {}
  table.insert(lines, core.identify(game) .. tostring(definition.id))
  for _, flag in ipairs { "misere", "loopy", "scoring", "partisan" } do
    table.insert(lines, tostring(game[flag]))
  end
  local position = start
  for _ = 1, MOST_STATES do
    local options = {}
    table.insert(
      lines,
      describe(position, definition, function(after)
        for _, part in ipairs(after.parts or { after }) do
          if part.state ~= nimber.over then table.insert(options, { text_of(part), part }) end
        end
      end)
    )
    table.sort(options, function(a, b)
      return a[1] < b[1]
    end)
    seed = (seed * 1103515245 + 12345) % (1 << 31)
    position = options[1] and options[(seed >> 8) % #options + 1][2] or start
  end
  return core.digest(table.concat(lines, "\n")), definition.version
end

TestCatalogVersions = {}

function TestCatalogVersions.test_rules_change_only_with_their_version()
  for _, pin in ipairs(PINS) do
    local name, arguments, version, digest = table.unpack(pin, 1, 4)
    local position = nimber.games[name](table.unpack(arguments))
    local actual, actual_version = digest_of(position.parts and position.parts[1] or position)
    support.assert_same({ actual_version or false, actual }, { version, digest }, name)
  end
end

function TestCatalogVersions.test_every_game_that_can_have_a_book_is_pinned()
  local pinned = {}
  for _, pin in ipairs(PINS) do
    pinned[pin[1]] = true
  end
  for name in pairs(nimber.games) do
    support.assert_same(pinned[name] or WITHOUT_ID[name], true, name)
  end
  for _, position in ipairs {
    nimber.games.hackenbush(TRIANGLE_WITH_TAIL, 1),
    nimber.games.tokens(TRIANGLE_WITH_TAIL, 1),
    nimber.games.mock_turtles(3),
    nimber.games.ruler(3),
  } do
    support.assert_same(core.definition((position.parts or { position })[1].game).id, nil)
  end
end

function TestCatalogVersions.test_no_query_looks_at_the_rules_of_the_catalog()
  for _, pin in ipairs(PINS) do
    local position = nimber.games[pin[1]](table.unpack(pin[2]))
    local game = (position.parts or { position })[1].game
    if core.rules_of(game) then support.assert_same(core.definition(game).fixed, true, pin[1]) end
  end
end
