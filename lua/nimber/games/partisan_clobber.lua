--- Clobber: move one of your stones onto a neighbour of the other colour, which leaves the board.
--- Left has x, and Right has o. Given two numbers, the board is full and chequered.
---
--- Ending: whoever cannot move loses.
--- State: the rows with `|` between them, such as `"xo.|oxo"`.
--- Labels: `"row,col-row,col"`, from one square to the other.
local boards = require "nimber.partisan.boards"

local function clobber(own, other)
  return function(board, move)
    local stride = boards.stride(board)
    for from = 1, #board do
      for _, step in ipairs(board:sub(from, from) == own and { -stride, -1, 1, stride } or {}) do
        local to = from + step
        if to >= 1 and board:sub(to, to) == other then
          local label = boards.name(from, stride) .. "-" .. boards.name(to, stride)
          if move(boards.put(boards.put(board, from, "."), to, own), label) then return end
        end
      end
    end
  end
end

-- One game holds every board. A saved position finds it again by the smallest.
local game_of = require "nimber.shared_games"(function()
  return require "nimber.game" {
    name = "partisan_clobber",
    id = "nimber/partisan_clobber",
    version = 1,
    fixed = true,
    left = clobber("x", "o"),
    right = clobber("o", "x"),
    split = function(board)
      return boards.regions(board, { 1, boards.stride(board) }, ".")
    end,
    show = boards.show,
    picture = boards.picture,
    describe = function(label)
      return (label:gsub("(.*)-(.*)", "move the stone at %1 onto %2"))
    end,
  }
end)

---@param rows integer|string|string[] or the board, or its rows
---@param cols? integer
---@return nimber.Position
return function(rows, cols)
  if cols == nil then return game_of { "." }(boards.check(rows, "xo.")) end
  return game_of { "." }(boards.chequered(rows, cols, "xo"))
end
