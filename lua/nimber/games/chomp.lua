--- Chomp: bite a square off a bar, with all that lies below it and to its right.
---
--- Ending: the poisoned square 1,1 cannot be taken, so whoever is left with it alone loses.
--- State: the lengths of the rows that are left, from the top.
--- Labels: `"row,col"` of the bite, row by row.
local core = require "nimber.core"
local errors = require "nimber.errors"

local LONGEST_SIDE = 10000

local game = core.chomp()

---@param rows integer
---@param cols integer
---@return nimber.Position
return function(rows, cols)
  rows, cols = core.check_integer(rows, "rows", 1), core.check_integer(cols, "cols", 1)
  if math.max(rows, cols) > LONGEST_SIDE then
    errors.raise("argument", "a side of the bar is past the limit of %d squares", LONGEST_SIDE)
  end
  local lengths = {}
  for row = 1, rows do
    lengths[row] = cols
  end
  return game(lengths)
end
