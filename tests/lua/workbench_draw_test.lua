-- sanitizers: off
-- Pictures: what they show, their size, and users' text in them.

local luaunit = require "luaunit"
local nimber = require "nimber"
local support = require "support"

local same, contains = support.assert_same, support.assert_contains

local LOSS = "#d55e00"

-- All the text of a picture, which must be well-formed.
local function text_of(svg)
  local result = support.run({ "xmllint", "--nonet", "--xpath", "string(/)", "-" }, { input = svg })
  same(result.status, 0, result.stderr)
  return result.stdout
end

local function count(text, pattern)
  return select(2, text:gsub(pattern, ""))
end

function test_the_map_of_wythoffs_game_marks_the_golden_pairs()
  local svg = support.nimber({ "draw", "wythoff", "0..40", "0..30" }).stdout
  contains(text_of(svg), "The player to move")
  local marked, expected = {}, {}
  for x, y in svg:match('stroke="' .. LOSS .. '" fill="none" d="(.-)"'):gmatch "M(%d+) (%d+)h1" do
    marked[x .. "," .. 30 - tonumber(y)] = true
  end
  for k = 0, 15 do
    local a = math.floor(k * (1 + math.sqrt(5)) / 2)
    expected[a + k .. "," .. a], expected[a .. "," .. a + k] = true, a + k <= 30 or nil
  end
  same(marked, expected)
end

function test_the_manuals_picture_is_the_products()
  local file <close> = assert(io.open(support.root .. "/docs/guide/wythoff.svg"))
  same(file:read "a", nimber.draw("wythoff", "0..40", "0..40"))
end

-- The whole map takes too long to draw again.
function test_the_manuals_map_of_can_i_win_is_right_up_to_max_22()
  local svg, is_lost = support.read_file(support.root .. "/docs/guide/can_i_win.svg"), {}
  local runs = svg:match('stroke="' .. LOSS .. '" fill="none" d="(.-)"')
  for x, y, length in runs:gmatch "M(%d+) (%d+)h(%d+)" do
    for max = x + 1, x + length do
      is_lost[max .. "," .. 666 - y] = true
    end
  end
  for max = 1, 22 do
    for target = 1, 666 do
      local case = max .. "," .. target
      same(is_lost[case] or false, nimber.games.can_i_win(max, target):outcome() == "loss", case)
    end
  end
  same(is_lost["36,666"], true)
end

function test_a_plot_has_a_point_for_each_value()
  local svg = nimber.draw("subtract_a_square", "0..12")
  same({ count(svg, "<circle"), count(svg, "<circle[^>]*" .. LOSS) }, { 13, 6 })
  contains(text_of(svg), "Grundy values of subtract_a_square(n)")
  contains(text_of(nimber.draw("nim", "7..7")), "Grundy value")
  contains(text_of(nimber.draw("nim", "0..0", "0..0", { value = "grundy" })), "0, a loss")
end

function test_many_points_make_a_small_file()
  luaunit.assertTrue(#nimber.draw("nim", "0..100000") < 20000)
  local svg = nimber.draw("nim", "0..1999", "0..9", { value = "grundy" })
  contains(text_of(svg), "A cell stands for 7.14 positions")
  contains(text_of(nimber.draw("nim", "1..560", "1..141")), "A cell stands for 2 positions")
end

function test_a_narrow_map_has_a_cell_for_each_position()
  local svg = nimber.draw("nim", "665..666", "1..666")
  luaunit.assertNotStrContains(svg, "A cell stands")
  same(svg:match('stroke="' .. LOSS .. '" fill="none" d="(.-)"'), "M1 0h1M0 1h1")
end

function test_a_graph_marks_exactly_the_winning_moves()
  local dot = nimber.draw(nimber.games.nim(2, 2), { format = "dot" })
  -- Nine positions. From each of the six with unequal heaps, one move makes them equal.
  same({ count(dot, "fillcolor"), count(dot, "%->"), count(dot, "penwidth") }, { 9, 18, 6 })
  luaunit.assertNotStrContains(dot, "Cut at")
end

function test_a_large_graph_is_cut_at_a_stated_depth()
  contains(nimber.draw("chomp", 4, 4, { format = "dot" }), "Cut at depth 1.")
  contains(nimber.draw("thirty_one", { format = "dot", levels = 3 }), "Cut at depth 3.")
  contains(nimber.draw("nim", 100, { format = "dot" }), "without 89 of the first moves")
  support.assert_error("argument", "past the limit", nimber.draw, "nim", 5000, { levels = 1 })
end

function test_names_and_labels_stay_text()
  local odd = '<b>&amp;"\\N];'
  local game = nimber.game {
    name = odd .. "\1\xE9",
    moves = function(n, move)
      if n > 0 then move(n - 1, odd) end
    end,
  }
  contains(text_of(nimber.draw(game, "0..3")), odd .. "\u{FFFD}é")
  same(count(text_of(nimber.draw(game(2), { view = "graph" })), (odd:gsub("%p", "%%%0"))), 3)
end

TestTemporaryFiles = {}

function TestTemporaryFiles.test_they_follow_tmpdir_and_are_removed()
  local folder <close> = support.temporary_directory()
  local function draw(path)
    return support.nimber({ "draw", "nim", 2 }, { environment = { TMPDIR = path } })
  end
  support.assert_contains(draw(folder.path).stdout, "</svg>")
  support.assert_same(require("support.files").list(folder.path), {})
  local refused = draw(folder.path .. "/absent")
  support.assert_same(refused.status, 1)
  support.assert_contains(refused.stderr, folder.path .. "/absent")
  support.assert_contains(refused.stderr, "TMPDIR")
end
