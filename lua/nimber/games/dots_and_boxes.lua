--- Dots and boxes: draw lines between dots. Whoever closes a box scores it, and moves again.
---
--- Ending: when every line is drawn, the player with more boxes wins. The size counts boxes.
--- State: the lines that are drawn, as bits: those across row by row, and then those down.
--- Labels: `"row,col-row,col"` of the line's two dots.
local board = require "nimber.board"
local again = require("nimber.core").again

---@param rows integer
---@param cols integer
---@return integer
local function count_lines(rows, cols)
  return (rows + 1) * cols + rows * (cols + 1)
end

local game_of = require "nimber.shared_games"(function(rows, cols)
  local across, lines, labels, boxes = (rows + 1) * cols, count_lines(rows, cols), {}, {}
  for line = 0, lines - 1 do
    local down = line >= across and 1 or 0
    local row, col = (line - down * across) // (cols + down), (line - down * across) % (cols + down)
    labels[line + 1] = ("%d,%d-%d,%d"):format(row + 1, col + 1, row + 1 + down, col + 2 - down)
    boxes[line + 1] = {}
  end
  for box = 0, rows * cols - 1 do
    local left = across + box + box // cols
    for _, line in ipairs { box, box + cols, left, left + 1 } do
      table.insert(boxes[line + 1], 1 << box | 1 << box + cols | 3 << left)
    end
  end
  return require "nimber.game" {
    name = "dots_and_boxes",
    id = ("nimber/dots_and_boxes %dx%d"):format(rows, cols),
    version = 1,
    fixed = true,
    scoring = true,
    start = 0,
    bounds = { 0, (1 << lines) - 1 },
    moves = function(drawn, move)
      for line = 1, lines do
        local after, closed = drawn | 1 << line - 1, 0
        if after ~= drawn then
          for _, box in ipairs(boxes[line]) do
            if after & box == box then closed = closed + 1 end
          end
          if move(closed > 0 and again(after) or after, labels[line], closed) then return end
        end
      end
    end,
    show = function(drawn)
      return (
        board
          .picture(2 * rows + 1, 2 * cols + 1, function(row, col)
            if row % 2 == col % 2 then return row % 2 == 0 and "+" or " " end
            local line = row % 2 * across + row // 2 * (cols + row % 2) + col // 2
            return drawn >> line & 1 == 0 and " " or row % 2 == 0 and "-" or "|"
          end)
          :gsub(" +\n", "\n")
      )
    end,
    picture = function(drawn)
      local function has(row, col)
        return drawn >> row % 2 * across + row // 2 * (cols + row % 2) + col // 2 & 1 == 1
      end
      local function piece(row, col)
        if row % 2 ~= col % 2 then
          return has(row, col) and (row % 2 == 0 and "across" or "down")
        end
        if row % 2 == 0 then return "dot" end
        local has_sides = has(row, col - 1) and has(row, col + 1)
        return has_sides and has(row - 1, col) and has(row + 1, col) and "box"
      end
      local grid = {}
      for row = 0, 2 * rows do
        grid[row + 1] = {}
        for col = 0, 2 * cols do
          grid[row + 1][col + 1] = { piece = piece(row, col) or "gap" }
        end
      end
      local function touch(label)
        local row, col, to_row, to_col = label:match "(%d+),(%d+)-(%d+),(%d+)"
        return { row + to_row - 1 .. "," .. col + to_col - 1 }
      end
      return { grid = grid, shape = "dots", touch = touch }
    end,
    describe = function(label)
      return (label:gsub("(.*)-(.*)", "draw a line from %1 to %2"))
    end,
  }
end)

---@param rows integer
---@param cols integer
---@return nimber.Position
return function(rows, cols)
  return game_of(board.check_sides(rows, cols, 62, "the number of lines", count_lines))()
end
