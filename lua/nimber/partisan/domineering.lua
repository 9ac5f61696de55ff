--- Domineering without a turn, for its values: Left lays dominoes downward, and Right across. The
--- state is the free squares as bits, row by row.
local board = require "nimber.board"

---@param rows integer
---@param cols integer
---@return nimber.Game
return function(rows, cols)
  local first_col, names = 0, {}
  for square = 0, rows * cols - 1 do
    first_col = first_col | (square % cols == 0 and 1 << square or 0)
    names[1 << square] = square // cols + 1 .. "," .. square % cols + 1
  end
  local first_row, last_col = (1 << cols) - 1, first_col << cols - 1

  local function lay(step, starts)
    return function(free, move)
      local places = free & free >> step & starts
      while places ~= 0 do
        local square = places & -places
        if move(free ~ square ~ square << step, names[square]) then return end
        places = places ~ square
      end
    end
  end

  local function cornered(free)
    while free ~= 0 and free & first_row == 0 do
      free = free >> cols
    end
    while free ~= 0 and free & first_col == 0 do
      free = free >> 1
    end
    return free
  end

  local function flipped(free)
    local turned = 0
    for row = 0, rows - 1 do
      turned = turned << cols | free >> row * cols & first_row
    end
    return turned
  end

  local function mirrored(free)
    local turned = 0
    for col = 0, cols - 1 do
      turned = turned << 1 | free >> col & first_col
    end
    return turned
  end

  local function show(free)
    return board.picture(rows, cols, function(row, col)
      return free >> row * cols + col & 1 == 1 and "." or "#"
    end)
  end

  return require "nimber.game" {
    name = "domineering",
    id = ("nimber/domineering values %dx%d"):format(rows, cols),
    version = 1,
    fixed = true,
    left = lay(cols, -1),
    right = lay(1, ~last_col),
    split = function(free)
      local parts = {}
      while free ~= 0 do
        local region, before = free & -free, 0
        while region ~= before do
          local beside = (region & ~last_col) << 1 | (region & ~first_col) >> 1
          before, region = region, (region | beside | region << cols | region >> cols) & free
        end
        if region & region - 1 ~= 0 then parts[#parts + 1] = region end
        free = free ~ region
      end
      return parts
    end,
    -- A quarter turn would swap the players.
    normalize = function(free)
      local a, b = flipped(free), mirrored(free)
      return math.min(cornered(free), cornered(a), cornered(b), cornered(mirrored(a)))
    end,
    show = show,
    picture = function(free)
      return { grid = show(free) }
    end,
    describe = function(label)
      return "lay a domino from " .. label
    end,
  }
end
