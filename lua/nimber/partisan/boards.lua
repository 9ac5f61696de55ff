--- Boards as strings, with `|` between the rows. That mark stops a piece at either side.
local board_sides = require "nimber.board"
local core = require "nimber.core"
local errors = require "nimber.errors"

local boards = {}

local MOST_SQUARES = 1000

--- Text may be given in pieces, such as a board's rows.
---@param given any
---@param separator string
---@return any
function boards.joined(given, separator)
  local is_list, text = pcall(table.concat, type(given) == "table" and given, separator)
  return is_list and text or given
end

---@param row any
---@param what string
---@param letters string
---@return string
function boards.check_row(row, what, letters)
  if type(row) ~= "string" or row:find("[^" .. letters .. "]") then
    local message = "%s must be a string of the letters %s, not %s"
    errors.raise("argument", message, what, letters, core.describe(row))
  end
  if #row > MOST_SQUARES then
    errors.raise("argument", "%s is longer than the limit of %d letters", what, MOST_SQUARES)
  end
  return row
end

--- From a square to the one below it.
---@param board string
---@return integer
function boards.stride(board)
  return board:find("|", 1, true) or #board + 1
end

---@param board any
---@param letters string
---@return string
function boards.check(board, letters)
  board = boards.joined(board, "|")
  local stride = boards.stride(boards.check_row(board, "the board", letters .. "|"))
  for row in (board .. "|"):gmatch "[^|]*|" do
    if #row ~= stride or stride == 1 then
      errors.raise("argument", "the rows of a board must be equally long, and not empty")
    end
  end
  return board
end

---@param rows any
---@param cols any
---@param pair string the letters, of which the first is at the top left
---@return string
function boards.chequered(rows, cols, pair)
  rows, cols = board_sides.check_sides(rows, cols, MOST_SQUARES, "rows * (cols + 1)", function(r, c)
    return r * (c + 1)
  end)
  local lines = {}
  for row = 1, rows do
    lines[row] = pair:rep(cols):sub(2 - row % 2):sub(1, cols)
  end
  return table.concat(lines, "|")
end

---@param board string
---@param square integer
---@param letter string
---@return string
function boards.put(board, square, letter)
  return board:sub(1, square - 1) .. letter .. board:sub(square + 1)
end

---@param square integer
---@param stride integer
---@return string
function boards.name(square, stride)
  return square // stride + 1 .. "," .. square % stride
end

--- The groups of squares that are not `blank` and lie these steps apart, each alone on the board.
---@param board string
---@param steps integer[] which count in both directions
---@param blank string
---@return string[]
function boards.regions(board, steps, blank)
  local regions, empty, is_taken = {}, board:gsub("[^|]", blank), {}
  local function is_free(square)
    return square >= 1 and not is_taken[square] and board:byte(square) ~= empty:byte(square)
  end
  for first = 1, #board do
    local region, squares = empty, { is_free(first) and first or nil }
    is_taken[first] = true
    for _, square in ipairs(squares) do
      region = boards.put(region, square, board:sub(square, square))
      for _, step in ipairs(steps) do
        for other = square - step, square + step, 2 * step do
          if is_free(other) then
            squares[#squares + 1], is_taken[other] = other, true
          end
        end
      end
    end
    if squares[1] then regions[#regions + 1] = region end
  end
  return regions
end

---@param board string
---@return string
function boards.show(board)
  return (board:gsub(".", "%0 "):gsub(" | ", "\n"):gsub(" $", ""))
end

---@param board string
---@return nimber.PictureRule
function boards.picture(board)
  return { grid = boards.show(board):upper() }
end

return boards
