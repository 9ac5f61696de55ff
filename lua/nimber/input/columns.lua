--- What the words of a heading say about its columns.
local advice = require "nimber.input.advice"
local cell = require "nimber.input.cell"

local columns = {}

---@param words string
---@return table<string, boolean>
function columns.set(words)
  local set = {}
  for word in words:gmatch "%S+" do
    set[word] = true
  end
  return set
end

local MOST_TITLES = 10
local EXTRA = columns.set [[weight cost length distance capacity time date type label note notes
  comment comments remark description]]

--- A heading's cell in lower case, without spaces or punctuation.
---@param text string?
---@return string
function columns.key(text)
  return ((text or ""):lower():gsub("[%s%p]", ""))
end

--- Whether pandas or R has this above the numbers of its rows.
---@param text string
---@return boolean
function columns.is_index(text)
  return text == "" or text:find "^Unnamed: %d" ~= nil or text == "index"
end

--- Whether the column holds weights or notes.
---@param text string
---@return boolean
function columns.is_extra(text)
  return EXTRA[columns.key(text)] or false
end

--- Whether the rows after the one at `top` have numbers in this column, and no words.
---@param sample nimber.Row[]
---@param top integer
---@param column integer
---@return boolean
function columns.has_numbers(sample, top, column)
  local has_one = false
  for index = top + 1, #sample do
    local text = sample[index][column] or ""
    if cell.is_number(text) then
      has_one = true
    elseif text ~= "" and not cell.is_missing(text) then
      return false
    end
  end
  return has_one
end

--- The places of the columns that --columns names, by their headings or their numbers. Nil if the
--- row lacks one of the names.
---@param list string
---@param row string[]
---@return integer[]?
function columns.find(list, row)
  local places, by_name = {}, {}
  for index = #row, 1, -1 do
    by_name[row[index]:lower()] = index
  end
  for word in list:gmatch "[^,]+" do
    local place = word:find "^[1-9]%d?%d?%d?$" and tonumber(word) or by_name[word:lower()]
    if not place then return nil end
    table.insert(places, place)
  end
  return places
end

--- The place of the heading in the sample, and the columns that the user has picked.
---@param sample nimber.Row[]
---@param reading nimber.Reading
---@param is_heading fun(index: integer): boolean
---@return integer? top
---@return integer[]? picked
function columns.find_heading(sample, reading, is_heading)
  local list, top, first_wide = reading.columns, nil, nil
  for index = 1, reading.heading == false and 0 or math.min(#sample, MOST_TITLES + 1) do
    local is_named = list and list:find "[^%d,]"
    if is_named and columns.find(list, sample[index]) or not is_named and is_heading(index) then
      top = index
      break
    end
    first_wide = first_wide or #sample[index] > 1 and index or nil
  end
  top = top or reading.heading and sample[1] and (first_wide or 1) or nil
  local picked = list and columns.find(list, sample[top] or {})
  if list and not picked then
    advice.refuse(
      nil,
      ("no heading has the columns %s; they also go by number, from 1"):format(list)
    )
  end
  return top, picked
end

--- R's write.table, and a data frame as it is printed, have no cell above the numbers of the rows.
---@param sample nimber.Row[]
---@param top integer
---@return boolean
function columns.lacks_index(sample, top)
  local row, below = sample[top], sample[top + 1]
  if not below or below.width ~= row.width + 1 or not columns.has_numbers(sample, top, 1) then
    return false
  end
  local has_names = not cell.is_number(below[2] or "0") and not cell.is_number(below[3] or "0")
  return has_names or (below.text:find '^"%d+"%s' or row.text:find "^ ") ~= nil
end

--- Whether the names are one stem with letters or numbers, of which the first is the lowest, as are
--- a, b, c or heap1, heap2.
---@param names (string|integer)[]
---@return boolean
function columns.is_series(names)
  local common, lowest
  for _, name in ipairs(names) do
    local stem, digits = tostring(name):match "^(%D*)(%d+)$"
    local letter = not stem and (" " .. name):match "^.*[%s_]()%a$"
    local rank = letter and (" " .. name):byte(letter) or digits and tonumber(digits)
    stem = letter and tostring(name):sub(1, -2) .. "\0" or stem
    common, lowest = common or stem, lowest or rank
    if not rank or stem ~= common or rank < lowest then return false end
  end
  return true
end

--- Advice to read these columns.
---@param places integer[]
---@param row string[]
---@param role string
---@return string
function columns.advise(places, row, role)
  local shown = {}
  for index, place in ipairs(places) do
    shown[index] = advice.show(row[place] or "")
  end
  return ("--columns %s if %s are %s"):format(
    table.concat(places, ","),
    role,
    table.concat(shown, ", ")
  )
end

return columns
