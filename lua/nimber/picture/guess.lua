--- A fair picture for a game that has no rule `picture`, from what it shows or from its state.
local core = require "nimber.core"
local layout = require "nimber.picture.layout"
local shape = require "nimber.theorems.shape"

local SIDES = { [9] = 3, [16] = 4, [25] = 5, [36] = 6, [49] = 7, [64] = 8 }
local MARKS = { [0] = ".", "X", "O", [-1] = "O", [false] = ".", [true] = "X", x = "X", o = "O" }
for blank in ("._- "):gmatch "." do
  MARKS[blank] = "."
end
MARKS[""], MARKS.X, MARKS.O, MARKS["#"] = ".", "X", "O", "#"

--- Games in which a move has been seen to raise the numbers, which are then no heaps.
---@type table<nimber.Game, boolean>
local grows = setmetatable({}, { __mode = "k" })

---@param value any
---@return any[]? items of a string, or of an array of plain values
local function items_of(value)
  if type(value) == "string" then return layout.characters(value) end
  if type(value) ~= "table" then return nil end
  local count = 0
  for _, item in next, value do
    count = count + 1
    if type(item) == "table" or rawget(value, count) == nil then return nil end
  end
  return table.move(value, 1, count, 1, {})
end

--- Values such as 0, 1 and 2 become the players' marks, if the rows hold nothing else.
---@param rows any[][]
---@return boolean are_marks
local function mark(rows)
  for _, row in ipairs(rows) do
    for _, item in ipairs(row) do
      if not MARKS[item] then return false end
    end
  end
  for _, row in ipairs(rows) do
    for index, item in ipairs(row) do
      row[index] = MARKS[item]
    end
  end
  return true
end

---@param value any
---@return nimber.PictureRule?
local function grid_of(value)
  if type(value) == "string" and value:find "[\n/]" then
    return { grid = value:gsub("/", "\n"), piece = "mark" }
  end
  if type(value) ~= "table" or #value == 0 or next(value, #value) ~= nil then return nil end
  local rows = {}
  for index, row in ipairs(value) do
    rows[index] = items_of(row)
    if not rows[index] or #rows[index] ~= #rows[1] or #rows[1] == 0 then return nil end
  end
  mark(rows)
  return { grid = rows, piece = "mark" }
end

---@param value any
---@return nimber.PictureRule?
local function row_of(value)
  local items = items_of(value)
  if not items or #items == 0 then return nil end
  local side = mark { items } and SIDES[#items]
  if not side then return { row = items, piece = "mark" } end
  local rows = {}
  for row = 1, side do
    rows[row] = table.move(items, (row - 1) * side + 1, row * side, 1, {})
  end
  return { grid = rows, piece = "mark" }
end

---@param value any
---@return number? tokens nil unless it is a heap or a list of them
local function count_tokens(value)
  local heaps, total = math.type(value) and { value } or value, 0.0
  if not shape.is_integers(heaps, 0) then return nil end
  for _, heap in ipairs(heaps) do
    total = total + heap
  end
  return total
end

---@param position nimber.Position
---@return boolean
local function holds_heaps(position)
  local game, tokens = assert(position.game), count_tokens(position.state)
  if not tokens or grows[game] then return false end
  -- Only heaps that are drawn as tokens need the look, and theirs is short.
  for _, move in ipairs(tokens <= layout.MOST_TOKENS and position:moves() or {}) do
    if (count_tokens(move.to.state) or 0) > tokens then grows[game] = true end
  end
  return not grows[game]
end

---@param value any
---@return nimber.PictureRule
local function heaps_of(value)
  return { heaps = math.type(value) and { value } or value }
end

--- A record is drawn by its field that is a grid, or is called a board or heaps.
---@param state table
---@return nimber.PictureRule?
local function record_of(state)
  local names = {}
  for name in next, state do
    if type(name) ~= "string" then return nil end
    names[#names + 1] = name
  end
  table.sort(names)
  for index, name in ipairs(names) do
    local value = state[name]
    local is_heaps = (name:find "^heaps?$" or name:find "^piles?$") and count_tokens(value)
    local is_board = name == "board" or name == "cells" or name == "row"
    local picture = is_heaps and heaps_of(value) or grid_of(value) or is_board and row_of(value)
    if picture then
      table.remove(names, index)
      for at, other in ipairs(names) do
        names[at] = other .. " = " .. core.format(state[other])
      end
      picture.caption = names[1] and table.concat(names, ", ")
      return picture
    end
  end
end

--- Lines of words under a board are its caption.
---@param shown string
---@return nimber.PictureRule
local function shown_grid(shown)
  local board, words = shown:match "^(.-\n.-)\n([^\n]*%l%l%l [^\n]*)$"
  return { grid = board or shown, caption = words, piece = "mark" }
end

---@param position nimber.Position of one game
---@return nimber.PictureRule?
return function(position)
  local state, show = position.state, (core.definition(position.game) or {}).show
  local shown = show and tostring(assert(position.game)(state)) -- and so within the time limit
  local picture = grid_of(state) or type(state) == "table" and record_of(state) or nil
  if shown and shown:find "\n" then return picture or shown_grid(shown) end
  -- A number that the rule shows in its own way is a code for something else.
  if shown and math.type(state) then return nil end
  picture = picture or holds_heaps(position) and heaps_of(state) or row_of(state)
  if picture and shown then picture.caption = shown end
  return picture
end
