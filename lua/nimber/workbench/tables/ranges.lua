--- The ranges of a table, and the lists of arguments that they span.
local core = require "nimber.core"
local errors = require "nimber.errors"

local ranges = {}

--- The integers first..last, or else one fixed argument of any type.
---@class nimber.Range
---@field first integer?
---@field last integer?
---@field fixed any

-- Far more than can be solved, and small enough that no count overflows.
local MOST_ROWS = 1 << 53

---@param first any
---@param last any
---@return nimber.Range
local function span(first, last)
  first = core.check_integer(first, "the start of a range")
  last = core.check_integer(last, "the end of a range")
  if first > last then
    errors.raise("argument", "the range %d..%d is empty: put the smaller number first", first, last)
  end
  return { first = first, last = last }
end

--- Reads "1..20". Nil if the word does not begin like a range.
---@param word string
---@return nimber.Range?
function ranges.parse(word)
  if not word:find "^%s*[+-]?%d+%s*%.%." and not word:find "^%.%.%d+$" then return nil end
  local first, last = word:match "^%s*([+-]?%d+)%s*%.%.%s*([+-]?%d+)%s*$"
  if not first then errors.raise("argument", "'%s' is not a range such as 1..20", word) end
  first, last = tonumber(first), tonumber(last)
  if math.type(first) ~= "integer" or math.type(last) ~= "integer" then
    errors.raise("argument", "the range %s does not fit in 64-bit integers", word)
  end
  return span(first, last)
end

--- Reads a range as Lua callers write it: "1..20", { 1, 20 }, one number or string, or any
--- argument as { fixed = argument }.
---@param value any
---@return nimber.Range
function ranges.of(value)
  if type(value) == "number" then return { fixed = core.check_integer(value, "an argument") } end
  if type(value) == "string" then return ranges.parse(value) or { fixed = value } end
  if type(value) == "table" and value.fixed ~= nil then return { fixed = value.fixed } end
  if type(value) ~= "table" or #value ~= 2 then
    local expected = '"1..20", { 1, 20 } or one number'
    errors.raise("argument", "a range is %s, not %s", expected, core.describe(value))
  end
  return span(value[1], value[2])
end

--- The indices of the ranges that are not one fixed argument.
---@param list nimber.Range[]
---@return integer[]
function ranges.varying(list)
  local indices = {}
  for index, range in ipairs(list) do
    if range.first then indices[#indices + 1] = index end
  end
  return indices
end

---@param range nimber.Range
---@return integer
function ranges.size(range)
  return range.first and range.last - range.first + 1 or 1
end

--- How many rows the ranges span.
---@param list nimber.Range[]
---@return integer
function ranges.count(list)
  local count = 1
  for _, range in ipairs(list) do
    local size = ranges.size(range)
    if size <= 0 or size > MOST_ROWS // count then
      errors.raise("argument", "the ranges span more than the limit of 2^53 positions")
    end
    count = count * size
  end
  return count
end

--- The arguments of a row, counted from 1. The last range varies fastest.
---@param list nimber.Range[]
---@param row integer
---@return any[]
function ranges.arguments(list, row)
  local arguments, rest = {}, row - 1
  for index = 1, #list do
    arguments[index] = list[index].fixed or false
  end
  for index = #list, 1, -1 do
    local first = list[index].first
    if first then
      local size = list[index].last - first + 1
      arguments[index], rest = first + rest % size, rest // size
    end
  end
  return arguments
end

--- "1..20", or the fixed argument.
---@param range nimber.Range
---@return string
function ranges.text(range)
  return range.first and range.first .. ".." .. range.last or core.format(range.fixed)
end

return ranges
