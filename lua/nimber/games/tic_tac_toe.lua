--- Tic-tac-toe on any board: take turns to mark a square, and get k in a line.
---
--- Ending: k in a row, a column or a diagonal wins. A full board is a draw.
--- State: a string of the mover's mark, "X" or "O", and then the squares row by row, "." if free.
--- Labels: `"row,col"`, row by row.
local board = require "nimber.board"
local core = require "nimber.core"

local FREE, X, O = (".XO"):byte(1, 3)

--- The lines of k squares, by their places in the state.
---@param rows integer
---@param cols integer
---@param k integer
---@return integer[][] lines each its first place, its last, and the step between
local function lines_of(rows, cols, k)
  local lines = {}
  for square = 0, k <= math.max(rows, cols) and rows * cols - 1 or -1 do
    for _, way in ipairs { { 0, 1 }, { 1, 0 }, { 1, 1 }, { 1, -1 } } do
      local row, col = square // cols + way[1] * (k - 1), square % cols + way[2] * (k - 1)
      if row < rows and col >= 0 and col < cols then
        local step = math.max(way[1] * cols + way[2], 1)
        table.insert(lines, { square + 2, row * cols + col + 2, step })
      end
    end
  end
  return lines
end

local game_of = require "nimber.shared_games"(function(rows, cols, k)
  local lines = lines_of(rows, cols, k)
  local function show(state)
    return board.picture(rows, cols, function(row, col)
      return string.char(state:byte(row * cols + col + 2) or FREE)
    end)
  end
  return require "nimber.game" {
    name = "tic_tac_toe",
    id = ("nimber/tic_tac_toe %dx%d %d"):format(rows, cols, k),
    version = 1,
    fixed = true,
    partisan = true,
    start = "X" .. ("."):rep(rows * cols),
    moves = function(state, move)
      local mark, other = state:sub(1, 1), state:byte() == X and "O" or "X"
      for at = 2, #state do
        if state:byte(at) == FREE then
          local after = other .. state:sub(2, at - 1) .. mark .. state:sub(at + 1)
          if move(after, (at - 2) // cols + 1 .. "," .. (at - 2) % cols + 1) then return end
        end
      end
    end,
    ---@return nimber.Outcome?
    result = function(state)
      local theirs = X + O - state:byte()
      for _, line in ipairs(lines) do
        local at = line[1]
        while state:byte(at) == theirs do
          if at == line[2] then return "loss" end
          at = at + line[3]
        end
      end
      return not state:find(".", 1, true) and "draw" or nil
    end,
    show = show,
    picture = function(state)
      local turn = state:byte() == X and 1 or 2
      return { grid = show(state), piece = "mark", turn = turn, sides = { "X", "O" } }
    end,
    describe = function(label)
      return (label:gsub("(.*),(.*)", "mark row %1, column %2"))
    end,
  }
end)

---@param rows integer
---@param cols integer
---@param k integer
---@return nimber.Position
return function(rows, cols, k)
  rows, cols = board.check_sides(rows, cols, 10000, "rows * cols", function(r, c)
    return r * c
  end)
  return game_of(rows, cols, core.check_integer(k, "k", 1))()
end
