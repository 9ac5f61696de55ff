-- At full strength the opponent overlooks no short win or loss.

local core = require "nimber.core"
local luaunit = require "luaunit"
local nimber = require "nimber"
local support = require "support"

local games, same = nimber.games, support.assert_same

local function after(position, labels)
  for label in labels:gmatch "%S+" do
    position = position:play(label)
  end
  return position
end

TestTactics = {}

function TestTactics.test_it_blocks_a_four_on_a_large_board()
  local position = after(games.tic_tac_toe(15, 15, 5), "8,8 8,7 8,9 1,3 8,10 1,5 8,11")
  same(position:choose({ positions = 1500, seed = 1 }).label, "8,12")
end

function TestTactics.test_it_blocks_an_open_three()
  local position = after(games.tic_tac_toe(9, 9, 5), "5,4 1,1 5,5 9,2 5,6")
  local label = position:choose({ positions = 30000, seed = 1 }).label
  luaunit.assertTrue(label == "5,3" or label == "5,7", label)
end

local OPPOSITE = { win = "loss", loss = "win", draw = "draw" }

-- A wide and deep tree, in which the game ends here and there.
local function random_game(seed)
  local function dice(state)
    local mixed = (state + seed) * 0x9E3779B97F4A7C15
    return (mixed ~ mixed >> 31) * 0xD6E8FEB86659FD93 >> 40
  end
  local function result(state)
    if state >= 1 << 56 then return "draw" end
    return state > 1 and dice(state) % 12 == 0 and "loss" or nil
  end
  local function moves(state, move)
    for digit = 0, 7 do
      move(state * 8 + digit, digit)
    end
  end
  local function is_within(state, outcome, plies)
    if result(state) or plies == 0 then return result(state) == outcome end
    for digit = 0, 7 do
      if is_within(state * 8 + digit, OPPOSITE[outcome], plies - 1) == (outcome == "win") then
        return outcome == "win"
      end
    end
    return outcome == "loss"
  end
  return nimber.game { moves = moves, result = result, fixed = true }(1), is_within
end

function TestTactics.test_random_games_against_a_brute_force()
  local wins, defences, before = 0, 0, core.work().tactics
  for seed = 1, 150 do
    local position, is_within = random_game(seed << 58 ~ seed * 7919)
    local move, outcome = position:choose { positions = 8 * 8 * 8, seed = seed }
    if is_within(1, "win", 3) then
      wins = wins + 1
      same(outcome, "win")
    elseif not is_within(1, "loss", 2) then
      defences = defences + 1
      same(is_within(move.to.state, "win", 1), false)
    end
  end
  luaunit.assertTrue(wins > 20 and defences > 20 and core.work().tactics > before)
end
