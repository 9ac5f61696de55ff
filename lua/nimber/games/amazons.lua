--- Amazons: move one of your amazons as a chess queen, and from there shoot an arrow in the same
--- way, which blocks its square. Left has x, and Right has o.
---
--- Ending: whoever cannot move loses.
--- State: the rows with `|` between them, such as `"x..|.#o"`, where `#` is blocked.
--- Labels: `"row,col-row,col/row,col"`: from, to and the arrow.
local boards = require "nimber.partisan.boards"

local function reach(board, from, steps)
  local squares = {}
  for _, step in ipairs(steps) do
    local to = from + step
    while to >= 1 and board:sub(to, to) == "." do
      squares[#squares + 1], to = to, to + step
    end
  end
  return squares
end

local function shoot(own)
  return function(board, move)
    local stride = boards.stride(board)
    local steps = { -stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1 }
    for from = 1, #board do
      for _, to in ipairs(board:sub(from, from) == own and reach(board, from, steps) or {}) do
        local moved = boards.put(boards.put(board, from, "."), to, own)
        local label = boards.name(from, stride) .. "-" .. boards.name(to, stride) .. "/"
        for _, arrow in ipairs(reach(moved, to, steps)) do
          if move(boards.put(moved, arrow, "#"), label .. boards.name(arrow, stride)) then
            return
          end
        end
      end
    end
  end
end

-- One game holds every board. A saved position finds it again by the smallest.
local game_of = require "nimber.shared_games"(function()
  return require "nimber.game" {
    name = "amazons",
    id = "nimber/amazons",
    version = 1,
    fixed = true,
    left = shoot "x",
    right = shoot "o",
    split = function(board)
      local stride = boards.stride(board)
      return boards.regions(board, { 1, stride - 1, stride, stride + 1 }, "#")
    end,
    show = boards.show,
    picture = boards.picture,
    describe = function(label)
      return (label:gsub("(.*)-(.*)/(.*)", "move from %1 to %2, and shoot at %3"))
    end,
  }
end)

---@param board string|string[] or its rows
---@return nimber.Position
return function(board)
  return game_of { "." }(boards.check(board, "xo.#"))
end
