-- Othello as one would write it: the board is an object, and `result` counts the discs.

local othello = {}

local Board = {}
Board.__index = Board

function Board.new(rows, cols)
  local board = setmetatable({ cells = {}, turn = "B" }, Board)
  for row = 1, rows do
    board.cells[row] = {}
    for col = 1, cols do
      board.cells[row][col] = "."
    end
  end
  local top, bottom, left = board.cells[rows // 2], board.cells[rows // 2 + 1], cols // 2
  top[left], top[left + 1], bottom[left], bottom[left + 1] = "W", "B", "B", "W"
  return board
end

function Board:at(row, col)
  return self.cells[row] and self.cells[row][col]
end

function Board:other()
  return self.turn == "B" and "W" or "B"
end

function Board:passed()
  local after = setmetatable({ cells = {}, turn = self:other() }, Board)
  for row, line in ipairs(self.cells) do
    after.cells[row] = table.move(line, 1, #line, 1, {})
  end
  return after
end

function Board:place(row, col)
  if self:at(row, col) ~= "." then return nil end
  local after, other = nil, self:other()
  for down = -1, 1 do
    for across = -1, 1 do
      local length = 1
      while self:at(row + length * down, col + length * across) == other do
        length = length + 1
      end
      if length > 1 and self:at(row + length * down, col + length * across) == self.turn then
        after = after or self:passed()
        for step = 0, length - 1 do
          after.cells[row + step * down][col + step * across] = self.turn
        end
      end
    end
  end
  return after
end

function Board:can_place()
  for row, line in ipairs(self.cells) do
    for col = 1, #line do
      if self:place(row, col) then return true end
    end
  end
  return false
end

function Board:lead()
  local lead = 0
  for _, line in ipairs(self.cells) do
    for _, disc in ipairs(line) do
      lead = lead + (disc == self.turn and 1 or disc == "." and 0 or -1)
    end
  end
  return lead
end

othello.Board = Board

function othello.rules()
  return {
    scoring = true,
    partisan = true,
    moves = function(board, move)
      if not board:can_place() then return move(board:passed(), "pass") end
      for row, line in ipairs(board.cells) do
        for col = 1, #line do
          local after = board:place(row, col)
          if after then move(after, row .. "," .. col) end
        end
      end
    end,
    result = function(board)
      if not board:can_place() and not board:passed():can_place() then return board:lead() end
    end,
  }
end

return othello
