--- The titles and the heading at the top of a table, and the listed words.
local advice = require "nimber.input.advice"
local cell = require "nimber.input.cell"

local heading = {}

local MOST_TITLES = 10
heading.TITLES = cell.set "graph network edges edge vertices nodes list example figure title"
local EXTRA = cell.set [[index weight cost length distance capacity time date type label note notes
  comment comments remark remarks description]]

---@param row string[]
---@return boolean
function heading.has_title_word(row)
  for word in table.concat(row, " "):lower():gmatch "%a+" do
    if heading.TITLES[word] then return true end
  end
  return false
end

--- Whether the column holds weights, notes, or the numbers that pandas and R give to rows.
---@param text string
---@return boolean
function heading.is_extra(text)
  return EXTRA[cell.key(text)] or text:find "^#?$" ~= nil or text:find "^Unnamed: %d" ~= nil
end

--- Whether the names are one stem with letters or numbers, of which the first is the lowest, as are
--- a, b, c or heap1, heap2.
---@param names (string|integer)[]
---@return boolean
function heading.is_series(names)
  local common, lowest
  for _, name in ipairs(names) do
    local stem, mark = (" " .. name):match "^(%D*)(%d+)$"
    if not stem then
      stem, mark = (" " .. name):match "^(.*)[%s_](%a)$"
    end
    local rank = mark and (tonumber(mark) or mark:byte())
    common, lowest = common or stem, lowest or rank
    if not rank or stem ~= common or rank < lowest then return false end
  end
  return true
end

--- The places of columns that are listed by their headings or their numbers, if all are there.
---@param list string
---@param row string[]
---@return integer[]?
function heading.places(list, row)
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

--- How many words of a row stand above a column of data. None if the row has the shape of the data
--- itself, so that a mistake in it does not hide it.
---@param rows nimber.Rows
---@param top integer
---@return integer
local function count_above_data(rows, top)
  local row, below, count = rows.sample[top], rows.sample[top + 1], 0
  if not below or #row < #below - (row.text:find '^[" ]' and 1 or 0) or row.width > below.width then
    return 0
  end
  for index, text in ipairs(row) do
    -- pandas numbers the columns that have no names.
    if rows.is_datum(text) then return index == 2 and row[1] == "" and text == "0" and #row or 0 end
    if not cell.is_missing(text) and (text ~= "" or index == 1 and #row > 2) then
      count = count + (rows:has_data(top, index) and 1 or 0)
    end
  end
  return count
end

--- Whether a row that comes before the others may yet be one of them.
---@param row nimber.Row
---@param other nimber.Row
---@return boolean
local function is_like(row, other)
  if heading.has_title_word(row) then return false end
  return #row == #other or #row < #other and row.text:find "^%s*%d" ~= nil
end

---@param rows nimber.Rows
---@param top integer
local function check_around(rows, top)
  local sample, line = rows.sample, rows.sample[top].line
  for index = 1, top - 1 do
    local title = sample[index]
    local recurs = rows:has_below(top, function(text)
      return text == title[1] or text == title[2]
    end)
    if is_like(title, sample[top]) and (recurs or rows.is_datum(title[1])) then
      advice.refuse(
        title,
        ("this may be a title, or else line %d is no heading"):format(line),
        ("--skip %d if the table begins with that heading"):format(line - 1),
        ("--omit %d if that heading is to be left out"):format(line),
        "--no-heading if both are rows of the table"
      )
    end
  end
  local below = sample[top + 1]
  if below and #below > 2 and below[1] ~= "" and count_above_data(rows, top + 1) > 0 then
    advice.doubt(rows.reading, below, "it may be a second heading", advice.omit(below))
  end
end

--- Sets the fields `top`, `heading` and `picked` of the rows.
---@param rows nimber.Rows
---@param is_heading fun(top: integer, above_data: integer): any
function heading.find(rows, is_heading)
  local sample, reading, top, first_wide = rows.sample, rows.reading, nil, nil
  local names = reading.columns and reading.columns:match "^.*[^%d,].*$"
  for index = 1, reading.heading == false and 0 or math.min(#sample, MOST_TITLES + 1) do
    local row = sample[index]
    local is_found = names and heading.places(names, row)
      or not names and is_heading(index, count_above_data(rows, index))
    top, first_wide = top or is_found and index, first_wide or #row > 1 and index
    local is_title = not rows.is_datum(row[1]) and not is_like(row, sample[#sample])
    if is_title and rows.top == index - 1 and index < #sample then rows.top = index end
  end
  top = top or reading.heading and sample[1] and (first_wide or 1)
  if top then
    rows.top, rows.heading = top, sample[top]
    check_around(rows, top)
    -- R's write.table, and a data frame as it is printed, have no cell above the numbers of rows.
    local row, below = sample[top], sample[top + 1] or {}
    local is_short = below.width == row.width + 1 and rows:has_data(top, 1)
    if
      is_short and (row.text:find '^[" ]' or not (rows:has_data(top, 2) or rows:has_data(top, 3)))
    then
      row.width = row.width + 1
      table.insert(row, 1, "")
    end
  elseif rows.top > 0 and not rows.is_datum(sample[rows.top + 1][1]) then
    rows.top = 0
  end
  rows.picked = reading.columns
    and (
      heading.places(reading.columns, rows.heading or {})
      or advice.refuse(nil, "no heading has the columns " .. reading.columns)
    )
end

return heading
