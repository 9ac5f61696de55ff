--- Impartial Clobber: move any stone onto a neighbour of the other colour, which leaves the board.
---
--- Ending: whoever moves last wins. The board starts full, with the colours chequered.
--- State: `{ X's stones, O's stones }`, as bits with cols + 1 to a row.
--- Labels: `"row,col-row,col"`, from one square to the other.
local board = require "nimber.board"

local game_of = require "nimber.shared_games"(function(rows, cols)
  local stride, start, names, first_col = cols + 1, { 0, 0 }, {}, 0
  for square = 0, rows * cols - 1 do
    local row, col = square // cols, square % cols
    local bit, colour = 1 << row * stride + col, (row + col) % 2 + 1
    start[colour], names[bit] = start[colour] | bit, row + 1 .. "," .. col + 1
    first_col = first_col | 1 << row * stride
  end
  local steps, first_row = { 1, -1, stride, -stride }, (1 << stride) - 1
  local function show(stones)
    return board.picture(rows, cols, function(row, col)
      local bit = 1 << row * stride + col
      return stones[1] & bit ~= 0 and "X" or stones[2] & bit ~= 0 and "O" or "."
    end)
  end
  return require "nimber.game" {
    name = "clobber",
    id = ("nimber/clobber %dx%d"):format(rows, cols),
    version = 1,
    fixed = true,
    start = start,
    moves = function(stones, move)
      local x, o = stones[1], stones[2]
      for _, step in ipairs(steps) do
        local targets = x << step & o | o << step & x
        while targets ~= 0 do
          local to = targets & -targets
          local from = to >> step
          local after = { (x ~ to) & ~from, (o ~ to) & ~from }
          if move(after, (names[from] or "?") .. "-" .. (names[to] or "?")) then return end
          targets = targets ~ to
        end
      end
    end,
    -- Stones that do not touch can never come to.
    split = function(stones)
      local parts, rest = {}, stones[1] | stones[2]
      while rest ~= 0 do
        local group, before = rest & -rest, 0
        while group ~= before do
          before = group
          group = (group | group << 1 | group >> 1 | group << stride | group >> stride) & rest
        end
        rest = rest ~ group
        local x, o = stones[1] & group, stones[2] & group
        if x ~= 0 and o ~= 0 then parts[#parts + 1] = { x, o } end
      end
      return parts
    end,
    normalize = function(stones)
      local x, o = stones[1], stones[2]
      while x | o ~= 0 and (x | o) & first_row == 0 do
        x, o = x >> stride, o >> stride
      end
      while x | o ~= 0 and (x | o) & first_col == 0 do
        x, o = x >> 1, o >> 1
      end
      return { math.max(x, o), math.min(x, o) }
    end,
    show = show,
    picture = function(stones)
      return { grid = show(stones) }
    end,
    describe = function(label)
      return (label:gsub("(.*)-(.*)", "move the stone at %1 onto %2"))
    end,
  }
end)

---@param rows integer
---@param cols integer
---@return nimber.Position
return function(rows, cols)
  return game_of(board.check_sides(rows, cols, 64, "rows * (cols + 1)", function(r, c)
    return r * (c + 1)
  end))()
end
