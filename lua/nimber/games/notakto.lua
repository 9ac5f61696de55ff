--- Notakto: both players mark X on 3 x 3 boards, and a board with a line is dead.
---
--- Ending: whoever kills the last board loses, so this is a misère game.
--- State: a board's marks, with cell n as bit n - 1. Several boards are a sum, and a move's `part`
--- says which board it is on.
--- Labels: the cell, from 1 to 9 by rows.
local core = require "nimber.core"
local errors = require "nimber.errors"

local MOST_BOARDS = 1000

local LINES = { 0x007, 0x038, 0x1C0, 0x049, 0x092, 0x124, 0x111, 0x054 }
local QUARTER_TURN = { 3, 6, 9, 2, 5, 8, 1, 4, 7 }
local MIRROR = { 3, 2, 1, 6, 5, 4, 9, 8, 7 }

---@param marks integer
---@param images integer[] where each cell goes
---@return integer
local function transform(marks, images)
  local moved = 0
  for cell = 1, 9 do
    moved = moved | (marks >> cell - 1 & 1) << images[cell] - 1
  end
  return moved
end

local game = require "nimber.game" {
  name = "notakto",
  id = "nimber/notakto",
  version = 1,
  fixed = true,
  misere = true,
  moves = function(marks, move)
    for _, line in ipairs(LINES) do
      if marks & line == line then return end
    end
    for cell = 1, 9 do
      if marks >> cell - 1 & 1 == 0 then move(marks | 1 << cell - 1, cell) end
    end
  end,
  normalize = function(marks)
    local least = marks
    for _ = 1, 4 do
      marks = transform(marks, QUARTER_TURN)
      least = math.min(least, marks, transform(marks, MIRROR))
    end
    return least
  end,
  show = function(marks)
    local cells = {}
    for cell = 1, 9 do
      cells[cell] = marks >> cell - 1 & 1 == 1 and "X" or "."
    end
    return ("%s %s %s\n%s %s %s\n%s %s %s"):format(table.unpack(cells))
  end,
  picture = function(marks)
    local grid = { {}, {}, {} }
    for cell = 0, 8 do
      grid[cell // 3 + 1][cell % 3 + 1] = marks >> cell & 1 == 1 and { piece = "cross" } or "."
    end
    return { grid = grid }
  end,
  describe = function(cell)
    local row, col = (cell - 1) // 3 + 1, (cell - 1) % 3 + 1
    return ("mark row %d, column %d"):format(row, col), "of the %s board"
  end,
}

---@param boards integer
---@return nimber.Position
return function(boards)
  if core.check_integer(boards, "boards", 1) > MOST_BOARDS then
    errors.raise("argument", "boards is past the limit of %d", MOST_BOARDS)
  end
  local position = game(0)
  for _ = 2, boards do
    position = position + game(0)
  end
  return position
end
