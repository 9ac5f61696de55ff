--- Connect Four: drop stones into columns, and get four in a line. The usual board is 6 x 7.
---
--- Ending: four in a row, a column or a diagonal wins. A full board is a draw.
--- State: `{ the mover's stones, all stones }`, as bits. Each column has rows + 1, lowest first.
--- Labels: the column, from 1. Moves come from the middle outward.
local board = require "nimber.board"

local game_of = require "nimber.shared_games"(function(rows, cols)
  local stride, order, full = rows + 1, {}, 0
  for index = 1, cols do
    order[index] = cols // 2 + (index % 2 == 0 and -(index // 2) or index // 2)
    full = full | (1 << rows) - 1 << (index - 1) * stride
  end
  local steps = { 1, stride - 1, stride, stride + 1 }
  local function show(stones)
    local mine, theirs = stones[1], stones[1] ~ stones[2]
    local first = board.have_equal_counts(mine, theirs) and mine or theirs
    return board.picture(rows, cols, function(row, col)
      local bit = 1 << col * stride + rows - 1 - row
      return first & bit ~= 0 and "X" or stones[2] & bit ~= 0 and "O" or "."
    end)
  end
  return require "nimber.game" {
    name = "connect_four",
    id = ("nimber/connect_four %dx%d"):format(rows, cols),
    version = 1,
    fixed = true,
    partisan = true,
    start = { 0, 0 },
    moves = function(stones, move)
      local mine, all = stones[1], stones[2]
      for _, col in ipairs(order) do
        local bottom = 1 << col * stride
        local has_room = all & bottom << rows - 1 == 0
        if has_room and move({ mine ~ all, all | all + bottom }, col + 1) then return end
      end
    end,
    ---@return nimber.Outcome?
    result = function(stones)
      local theirs = stones[1] ~ stones[2]
      for _, step in ipairs(steps) do
        local twos = theirs & theirs >> step
        if twos & twos >> 2 * step ~= 0 then return "loss" end
      end
      return stones[2] == full and "draw" or nil
    end,
    show = show,
    picture = function(stones)
      local function touch(col)
        local ways = {}
        for row = 1, rows do
          ways[row] = { row .. "," .. col }
        end
        return table.unpack(ways)
      end
      local turn = board.have_equal_counts(stones[1], stones[1] ~ stones[2]) and 1 or 2
      return { grid = show(stones), shape = "holes", turn = turn, touch = touch }
    end,
    describe = function(col)
      return "drop a stone in column " .. col
    end,
  }
end)

---@param rows integer
---@param cols integer
---@return nimber.Position
return function(rows, cols)
  return game_of(board.check_sides(rows, cols, 64, "(rows + 1) * cols", function(r, c)
    return (r + 1) * c
  end))()
end
