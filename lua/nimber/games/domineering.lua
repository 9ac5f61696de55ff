--- Domineering: the first player lays dominoes downward, and the second across.
---
--- For values and sums the turn does not count: Left lays downward, and Right across.
---
--- Ending: whoever has no room for a domino loses.
--- State: `{ the covered squares as bits, row by row, 1 if the mover lays across and else 0 }`.
--- Labels: `"row,col"` of the domino's upper or left square, row by row.
local board = require "nimber.board"
local core = require "nimber.core"
local made_from = require "nimber.made_from"

local game_of = require "nimber.shared_games"(function(rows, cols)
  local function show(state)
    return board.picture(rows, cols, function(row, col)
      return state[1] >> row * cols + col & 1 == 1 and "#" or "."
    end) .. (state[2] == 1 and "\nacross to move" or "\ndown to move")
  end
  local game = require "nimber.game" {
    name = "domineering",
    id = ("nimber/domineering %dx%d"):format(rows, cols),
    version = 1,
    fixed = true,
    partisan = true,
    start = { 0, 0 },
    moves = function(state, move)
      local covered, across = state[1], state[2]
      local shape = across == 1 and 3 or 1 | 1 << cols
      for row = 1, rows - 1 + across do
        for col = 1, cols - across do
          local domino = shape << (row - 1) * cols + col - 1
          if
            covered & domino == 0 and move({ covered | domino, 1 - across }, row .. "," .. col)
          then
            return
          end
        end
      end
    end,
    show = show,
    picture = function(state)
      local sides = { "the upright dominoes", "the flat dominoes" }
      local grid, caption = show(state):match "(.*)\n(.*)"
      return { grid = grid, caption = caption, turn = state[2] + 1, sides = sides }
    end,
    describe = function(label, state)
      return ("lay a domino %s from %s"):format(state[2] == 1 and "across" or "down", label)
    end,
  }
  local sides
  core.views_without_turn[game] = function(position)
    sides = sides or require "nimber.partisan.domineering"(rows, cols)
    made_from[sides] = made_from[sides] or { sides_of = position }
    return sides(~position.state[1] & (1 << rows * cols) - 1)
  end
  return game
end)

---@param rows integer
---@param cols integer
---@return nimber.Position
return function(rows, cols)
  return game_of(board.check_sides(rows, cols, 64, "rows * cols", function(r, c)
    return r * c
  end))()
end
