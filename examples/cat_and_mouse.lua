-- Cat and mouse on a graph (LeetCode 913). The mouse starts at 1 and moves first; it wins in the
-- hole at 0. The cat starts at 2, may not enter the hole, and wins by meeting the mouse.
-- The players have different moves, so the state says whose turn it is.
local nimber = require "nimber"

local HOLE = 0

local function cat_and_mouse(neighbours)
  return nimber.game {
    loopy = true,
    start = { mouse = 1, cat = 2, turn = "mouse" },
    result = function(at)
      local winner = at.mouse == HOLE and "mouse" or at.mouse == at.cat and "cat"
      if winner then return winner == at.turn and "win" or "loss" end
    end,
    moves = function(at, move)
      if at.turn == "mouse" then
        for _, node in ipairs(neighbours[at.mouse]) do
          move({ mouse = node, cat = at.cat, turn = "cat" }, node)
        end
      else
        for _, node in ipairs(neighbours[at.cat]) do
          if node ~= HOLE then move({ mouse = at.mouse, cat = node, turn = "mouse" }, node) end
        end
      end
    end,
  }
end

local graph = { [0] = { 2, 5 }, { 3 }, { 0, 4, 5 }, { 1, 4, 5 }, { 2, 3 }, { 0, 2, 3 } }
print("for the mouse: a " .. cat_and_mouse(graph)():outcome())

return cat_and_mouse
