-- Positions, moves, sums and paused searches, on games small enough to work out by hand.

local luaunit = require "luaunit"
local nimber = require "nimber"
local support = require "support"

local same, raises = support.assert_same, support.assert_error
local nim = nimber.games.nim

local function subtraction(amounts)
  return nimber.game {
    name = "sticks",
    moves = function(heap, move)
      for _, take in ipairs(amounts) do
        if take <= heap then move(heap - take, take) end
      end
    end,
  }
end

local function graph(edges, loopy)
  return nimber.game {
    loopy = loopy,
    moves = function(node, move)
      for _, next_node in ipairs(edges[node] or {}) do
        move(next_node)
      end
    end,
  }
end

local function field(moves, name)
  local values = {}
  for i, move in ipairs(moves) do
    values[i] = move[name]
  end
  return values
end

TestStrategy = {}

function TestStrategy.test_the_winner_hurries_and_the_loser_stalls()
  local sticks = subtraction { 1, 3, 4 }
  same({ sticks(7):best_move().label, sticks(7):remoteness() }, { 1, 4 })
  same({ sticks(10):best_move().label, sticks(10):remoteness() }, { 3, 5 })
  same({ sticks(10):winning_move().label, sticks(0):best_move() }, { 1 })
  same(sticks:values(-1, 4), { [-1] = 0, [0] = 0, 1, 0, 1, 2 })
  same(sticks:values(3, 2), {})
end

function TestStrategy.test_moves_stay_in_the_callers_terms()
  local game = nimber.game {
    moves = function(heaps, move)
      for i, heap in ipairs(heaps) do
        for take = 1, heap do
          heaps[i] = heap - take
          move(heaps, { heap = i, take = take })
        end
        heaps[i] = heap
      end
    end,
    normalize = function(heaps)
      table.sort(heaps)
      return heaps
    end,
  }
  local wins = game({ 5, 1, 3 }):winning_moves()
  same({ field(wins, "label"), wins[1].to.state }, { { { heap = 1, take = 3 } }, { 2, 1, 3 } })
end

function TestStrategy.test_loopy_answers_do_not_depend_on_the_order_of_asking()
  for _, order in ipairs { { "a", "b" }, { "b", "a" } } do
    local game, outcomes = graph({ a = { "b", "t" }, b = { "a" } }, true), {}
    for _, node in ipairs(order) do
      outcomes[node] = game(node):outcome()
    end
    same(outcomes, { a = "win", b = "loss" })
    same({ game("a"):winning_move().label, game("a"):best_move().label }, { "t", "t" })
  end
end

function TestStrategy.test_a_long_chain_is_no_draw_and_a_drawn_line_ends_where_it_repeats()
  local chain = nimber.game {
    loopy = true,
    moves = function(n, move)
      return n > 0 and move(n - 1)
    end,
  }
  same({ chain(1001):outcome(), chain(1001):remoteness() }, { "win", 1001 })
  same(field(graph({ { 2 }, { 3 }, { 2 } }, true)(1):line(), "label"), { 2, 3, 2 })
end

function TestStrategy.test_questions_without_a_meaning_are_errors()
  local loopy, plain = graph({}, true)(1), nim(1)
  raises("unsupported", "loopy", loopy.grundy, plain + loopy)
  raises("unsupported", "misere and a normal", function()
    return plain + plain:misere()
  end)
  raises("unsupported", "no score", plain.score, plain)
  raises("argument", "a position, not 3", function()
    return plain + 3
  end)
  local splitter = nimber.game {
    loopy = true,
    moves = function(_, move)
      move(nimber.sum(1))
    end,
  }(1)
  raises("unsupported", "nimber.sum", splitter.wins, splitter)
end

TestSums = {}

function TestSums.test_sums_flatten_and_keep_order_and_finished_parts()
  local sticks = subtraction { 2, 3 }
  local sum = (sticks(4) + nim(0)) + (nim(1) + sticks(1))
  same({ sum.state, field(sum.parts, "state") }, { nil, { 4, 0, 1, 1 } })
  same({ field(sum:moves(), "label"), field(sum:moves(), "part") }, { { 2, 3, 1 }, { 1, 1, 3 } })
  same(sum == sticks(4) + nim(0, 1) + sticks(1), true)
  same(
    { nim(1, 2) == nim(2, 1), nim(1) == nim(1):misere(), nim(1) == sticks(1) },
    { false, false, false }
  )
  same(tostring(sum:misere()), "sticks(4) + nim(0) + nim(1) + sticks(1) (misere)")
end

function TestSums.test_over_ends_only_its_own_part()
  local game = nimber.game(function(_, move)
    move(nimber.over)
    move(nimber.sum("b", "c"))
  end)
  local moves = game("a"):moves()
  same(
    { field(moves, "label"), field(moves[2].to.parts, "state") },
    { { {}, { "b", "c" } }, { "b", "c" } }
  )
  same(
    { moves[1].to.state == nimber.over, moves[1].to:wins(), moves[1].to:misere():wins() },
    { true, false, true }
  )
  same((game "a" + nim(2)):play({}, 1):grundy(), 2)
end

function TestSums.test_misere_sums_are_searched_not_xored()
  local heap = subtraction { 1, 2 }
  local outcomes = {}
  for i, position in ipairs { heap(1), heap(1) + heap(1), heap(2) + heap(2) } do
    outcomes[i] = position:misere():outcome()
  end
  same(outcomes, { "loss", "win", "loss" })
end

function TestSums.test_equal_states_of_different_games_are_different_parts()
  same((subtraction { 3 }(4) + subtraction { 1, 4 }(4)):remoteness(), 5)
  same((subtraction { 1 }(2) + subtraction { 1, 2 }(2)):misere():grundy(), 2)
end

-- The Grundy value of "big" needs an endless search; that it is not 1 needs one option.
function TestSums.test_the_largest_part_is_only_asked_for_the_needed_value()
  local game = nimber.game(function(state, move)
    if state == "big" then move(1) end
    if state == 1 then
      move(0)
    elseif state ~= 0 then
      move(state .. "!")
    end
  end)
  same((game "big" + game(1)):wins { positions = 50 }, true)
end

function TestSums.test_a_long_sum_is_built_and_won_without_quadratic_work()
  local sticks, parts = subtraction { 1, 2 }, support.sanitized and 3000 or 30000
  local sum = sticks(4)
  for i = 2, parts do
    sum = i % 2 == 0 and sticks(3) + sum or sum + sticks(3)
  end
  local move = sum:winning_move()
  same({ move.part, move.label, move.to:grundy() }, { 1, 2, 0 })
  same({ #sum:moves(), sum.parts[parts // 2 + 1].state }, { 2 * parts, 4 })
end

function TestSums.test_clearing_a_game_forgets_its_share_in_mixed_sums()
  local amounts = { 1 }
  local first, second = subtraction { 1 }, subtraction(amounts)
  local sum = (first(1) + second(1)):misere()
  same(sum:wins(), true)
  amounts[1] = 2
  second:clear()
  same({ sum:wins(), second:stats().bytes > 0 }, { false, true })
end

function TestSums.test_a_position_keeps_its_games_alive()
  local sum = subtraction { 1 }(1) + subtraction { 1, 2 }(2)
  local part = sum:moves()[2].to.parts[1]
  sum = nil -- luacheck: ignore
  collectgarbage()
  collectgarbage()
  same(part:grundy(), 1)
end

TestPlay = {}

function TestPlay.test_by_label_part_or_move()
  local start = nim(3, 4)
  same(start:play(4) == nim(3, 0), true)
  same(start:play(2.0, 1) == nim(1, 4), true)
  same(start:play(start:winning_move()) == nim(3, 3), true)
  raises("argument", "which part", start.play, start, 2)
  raises("argument", "1, 2, 3 in part 1; 1, 2, 3, 4 in part 2", start.play, start, 5)
  raises("argument", "not a legal move", start.play, start, "1")
  raises("argument", "not a legal move", start.play, start, 1, 3)
  raises("argument", "not a legal move", start.play, start, nim(3, 2):moves()[1])
  raises("argument", "a label or a move", start.play, start, nil)
  raises("argument", "the game is over", start.play, nim(0), 1)
end

function TestPlay.test_a_list_of_moves_prints_one_to_a_line()
  same(tostring(nim(2):moves()), "1 -> nim(1)\n2 -> nim(0)")
  same(tostring(nim(0):moves()), "no moves")
end

function TestPlay.test_moves_that_share_a_label()
  local start = nimber.game(function(_, move)
    move(1, "twice")
    move(1, "twice")
    move(2, "clash")
    move(3, "clash")
  end)(0)
  same({ start:play("twice").state, start:play(start:moves()[4]).state }, { 1, 3 })
  raises("argument", "ambiguous", start.play, start, "clash")
end

TestSearch = {}

function TestSearch.test_steps_interleave_with_other_queries()
  local sticks = subtraction { 1, 2, 3 }
  local search, steps, outcome = sticks(4000):search(), 0, nil
  while not outcome do
    outcome, steps = search:step(0), steps + 1
    same(sticks(steps % 50):wins(), steps % 50 % 4 ~= 0)
  end
  luaunit.assertTrue(steps > 100)
  same({ outcome, search:step(0) }, { "loss", "loss" })
end

function TestSearch.test_a_late_outcome_does_not_spoil_a_value_found_meanwhile()
  local sticks = subtraction { 1, 2, 3 }
  local search = sticks(402):search()
  for _ = 1, 5 do
    same(search:step(0), nil)
  end
  local values = sticks:values(0, 402)
  same(search:step(math.huge), "win")
  same(sticks:values(0, 402), values)
end

function TestSearch.test_limits_span_the_steps()
  local search = subtraction({ 1 })(4000):search { positions = 100 }
  raises("limit", "100 positions", function()
    repeat
    until search:step(0)
  end)
end

function TestSearch.test_clearing_or_closing_invalidates_it()
  local sticks = subtraction { 1 }
  local search = sticks(4000):search()
  same(search:step(0), nil)
  raises("argument", "seconds", search.step, search, -1)
  sticks:clear()
  same(sticks:stats(), { positions = 0, bytes = 0, native = false })
  raises("argument", "cleared", search.step, search, 1)
  search:close()
  search:close()
  raises("argument", "closed", search.step, search, 1)
end
