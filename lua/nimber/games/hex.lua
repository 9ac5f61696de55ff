--- Hex: place stones on a rhombus of hexagons, and join your two sides. X joins top and bottom.
---
--- Ending: whoever joins their sides wins. There are no draws.
--- State: `{ X's stones, O's stones }`, as bits with 8 to a row. X moves if the counts are equal.
--- Labels: a letter for the column and a number for the row, such as `"b3"`, row by row.
local board = require "nimber.board"
local core = require "nimber.core"
local errors = require "nimber.errors"

local LEFT, RIGHT, LETTERS =
  0x0101010101010101, 0x8080808080808080, { "a", "b", "c", "d", "e", "f", "g", "h" }

---@param stones integer
---@param from integer
---@param to integer
---@return boolean
local function joins(stones, from, to)
  local reached, before = stones & from, 0
  while reached ~= before do
    local east, west = reached << 1 & ~LEFT, reached >> 1 & ~RIGHT
    before = reached
    reached = (reached | east | west | (reached | west) << 8 | (reached | east) >> 8) & stones
  end
  return reached & to ~= 0
end

local game_of = require "nimber.shared_games"(function(size)
  local function show(stones)
    return board.picture(size, size, function(row, col)
      local bit = 1 << 8 * row + col
      return stones[1] & bit ~= 0 and "X" or stones[2] & bit ~= 0 and "O" or "."
    end, true)
  end
  return require "nimber.game" {
    name = "hex",
    id = "nimber/hex " .. size,
    version = 1,
    fixed = true,
    partisan = true,
    start = { 0, 0 },
    moves = function(stones, move)
      local x, o = stones[1], stones[2]
      local to_x = board.have_equal_counts(x, o) and -1 or 0
      for row = 1, size do
        for col = 1, size do
          local bit = 1 << 8 * row + col - 9
          if
            (x | o) & bit == 0 and move({ x | bit & to_x, o | bit & ~to_x }, LETTERS[col] .. row)
          then
            return
          end
        end
      end
    end,
    ---@return nimber.Outcome?
    result = function(stones)
      local is_over = joins(stones[1], 0xFF, 0xFF << 8 * (size - 1))
        or joins(stones[2], LEFT, LEFT << size - 1)
      return is_over and "loss" or nil
    end,
    show = show,
    picture = function(stones)
      return {
        grid = show(stones),
        shape = "hexagons",
        turn = board.have_equal_counts(stones[1], stones[2]) and 1 or 2,
        sides = { "orange, from top to bottom", "blue, from left to right" },
      }
    end,
    describe = function(label)
      return "place a stone on " .. label
    end,
  }
end)

---@param size integer
---@return nimber.Position
return function(size)
  size = core.check_integer(size, "size", 1)
  if size > #LETTERS then errors.raise("argument", "size is past the limit of %d", #LETTERS) end
  return game_of(size)()
end
