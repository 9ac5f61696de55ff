--- A list of cases, one to a row, as people type or export it.
local advice = require "nimber.input.advice"
local cell = require "nimber.input.cell"
local columns = require "nimber.input.columns"
local grammar = require "nimber.input.grammar"
local graph6 = require "nimber.input.graph6"
local lines = require "nimber.input.lines"
local literal = require "nimber.command.literal"
local open_rows = require "nimber.input.rows"
local source = require "nimber.source"
local status = require "nimber.command.status"
local subject = require "nimber.command.sweep.subject"

local MOST_NAMED = 64
local VERBATIM = "--verbatim if it is a string"

-- What `table` and `sweep` print, and what else people keep beside their cases.
local ANSWERS = columns.set "outcome grundy remoteness score genus start period status"
local LABELS = columns.set "case id no test name expected answer result winner"

---@class nimber.List
---@field subject nimber.Subject
---@field reading nimber.Reading
---@field sample nimber.Row[]
---@field separator string
---@field arity integer
---@field missing table<string, boolean>
---@field top integer how many rows of the sample come before the cases
---@field heading? nimber.Row
---@field columns? integer[] which of them hold the arguments, in order
---@field is_printed? boolean whether `table` or `sweep` wrote the heading
---@field starts_with_datum boolean whether most cases do, so that a word there is a mistake
local List = {}
List.__index = List

--- Whether a cell is a number, a table or a graph, which no heading or title is.
---@param text string?
---@return boolean
local function is_datum(text)
  if not text then return false end
  local is_graph = text:find "^%a+%(%d.*%)$" or text:find "^product%(" or text:find "^%S+%.%a%w*$"
  return is_graph ~= nil or cell.is_datum(text) or graph6.fits(cell.string_of(text) or text)
end

--- The columns of the arguments, if the row is the heading that `table` or `sweep` prints.
---@param row string[]
---@return integer[]?
function List:printed_columns(row)
  local is_period = table.concat(row, ",", math.max(#row - 2, 1)) == "start,period,status"
  local count, places = #row - (is_period and 3 or 1), {}
  if not ANSWERS[row[#row]] or count < 1 then return nil end
  if not is_period and subject.parameters(self.subject, #row)[#row] == row[#row] then return nil end
  for index, name in ipairs(subject.parameters(self.subject, count)) do
    if row[index] ~= name then return nil end
    places[index] = index
  end
  return places
end

--- Columns go by name where the heading has the game's own names for its arguments. Otherwise those
--- that no listed word heads are taken in order, if none of them can be anything else.
---@param row nimber.Row
---@return integer[]
function List:columns_of(row)
  local names = subject.parameters(self.subject, math.min(self.arity, MOST_NAMED))
  local named = #names > 0 and columns.find(table.concat(names, ","), row)
  if named then return named end
  local is_name, open, words, is_sure = columns.set(table.concat(names, " "):lower()), {}, {}, true
  for index, text in ipairs(row) do
    local lower, first_word = text:lower(), text:lower():match "^%a*"
    local is_other = text == "#" or columns.is_index(text) or columns.is_extra(text)
    if is_name[lower] or not (is_other or ANSWERS[first_word] or LABELS[first_word]) then
      open[#open + 1], words[#open + 1] = index, text
      is_sure = is_sure and (not is_name[lower] or lower == (names[#open] or ""):lower())
    end
  end
  -- Where any number of arguments would do, their count shows nothing.
  is_sure = is_sure and (self.arity <= MOST_NAMED or #open == 1 or columns.is_series(words))
  if is_sure and #open > 0 and #open <= self.arity then return open end
  local function way(...)
    local places = { ... }
    return #places > 0 and #places <= self.arity and columns.advise(places, row, "the arguments")
  end
  local is_pair = #open == 2 and self.arity == 2
  return advice.refuse(
    row,
    "the heading does not say which columns are the arguments; --columns names them in order",
    way(table.unpack(#open > 0 and open or { 1 })),
    is_pair and way(open[2], open[1]) or way(table.unpack(open, 2)),
    not is_pair and way(table.unpack(open, 1, #open - 1))
  )
end

--- A row with the shape of a case is never a heading, so that a mistake in it does not hide it.
---@param top integer
---@return boolean
function List:is_heading(top)
  local row, below = self.sample[top], self.sample[top + 1] or {}
  for index = 1, top - 1 do
    if #self.sample[index] >= #row - 1 and is_datum(self.sample[index][1]) then return false end
  end
  -- pandas numbers the columns that have no names.
  if self:printed_columns(row) or row[1] == "" and row[2] == "0" then return true end
  local name, is_named, is_above_data = subject.parameters(self.subject, #row)[1], false, false
  for index, text in ipairs(row) do
    if cell.is_datum(text) or cell.is_missing(text) then return false end
    is_named = is_named or text:lower() == name:lower()
    is_above_data = is_above_data or text ~= "" and is_datum(below[index]) and not is_datum(text)
  end
  local fits = #row >= #below and row.width <= (below.width or 0)
    or columns.lacks_index(self.sample, top)
  return is_named or is_above_data and fits
end

--- Finds the titles, the heading and the columns.
function List:read_top()
  local sample, reading = self.sample, self.reading
  local top, picked = columns.find_heading(sample, reading, function(index)
    return self:is_heading(index)
  end)
  local printed = top and self:printed_columns(sample[top])
  self.heading, self.top, self.is_printed = sample[top], top or 0, printed ~= nil
  self.columns = picked or printed or top and self:columns_of(sample[top])
  if
    top
    and columns.lacks_index(sample, top)
    and not (picked and reading.columns:find "^[%d,]*$")
  then
    self.heading.width = self.heading.width + 1
    for index, place in ipairs(self.columns) do
      self.columns[index] = place + 1
    end
  end
  local data, start = 0, nil
  for index = self.top + 1, #sample do
    if is_datum(sample[index][(self.columns or { 1 })[1]]) then
      data, start = data + 1, start or index
    end
  end
  self.starts_with_datum = start ~= nil and 2 * data > #sample - start + 1
  if printed then self.starts_with_datum = start == top + 1 and cell.is_datum(sample[start][1]) end
  -- Text above cases of numbers is a title, unless it has their shape.
  local has_titles = self.starts_with_datum and not top and reading.heading ~= false
  for index = 1, has_titles and start - 1 or 0 do
    local row = sample[index]
    local is_like = #row == #sample[start] and (cell.is_datum(row[#row]) or cell.is_missing(row[1]))
    if is_like or row.text:find "^%s*%d" then break end
    self.top = index
  end
end

--- Refuses two cells that may be one number, such as 1,000.
---@param row nimber.Row
---@param place integer
function List:check_pair(row, place)
  local is_doubtful = row[place]:find "^0%d%d$" and (row[place - 1] or ""):find "^%-?%d%d?%d?$"
  if not is_doubtful or self.reading.separator then return end
  local mark = row.text:match "^%-?%d+([, ])%d+$"
  advice.refuse(
    row,
    ("%s and %s may be one number"):format(row[place - 1], row[place]),
    ("--separator %s if they are two"):format(self.separator),
    mark and "--separator tab " .. advice.flag("thousands", mark) .. " if they are one"
  )
end

--- The argument that a cell stands for.
---@param row nimber.Row
---@param place integer
---@return any
function List:argument(row, place)
  local text = row[place] or ""
  local number = cell.integer(text, self.reading.thousands)
  if number then return self:check_pair(row, place) or number end
  if text == "" then advice.refuse(row, ("cell %d is empty"):format(place), advice.omit(row)) end
  if text:find "^{" and cell.is_datum(text) then
    local ok, result = pcall(literal.read, text)
    return ok and result or advice.refuse(row, status.of(result).message, advice.omit(row))
  end
  local is_first, cause, flag = place == (self.columns or { 1 })[1], nil, nil
  if cell.is_number(text) then
    cause, flag = "is not an integer of 64 bits in plain digits", advice.thousands(text)
  elseif
    cell.is_missing(text)
    and not self.is_printed
    and (text:find "^[N#]" or columns.has_numbers(self.sample, self.top, place))
  then
    cause = "may mark a missing value"
    flag = place == #row
      and not is_first
      and advice.flag("missing", text) .. " if the case ends before it"
  elseif
    is_first
    and self.starts_with_datum
    and not is_datum(text)
    and not cell.is_literal(text)
  then
    cause = "is not like the other cases"
  end
  if cause and not self.reading.verbatim then
    advice.refuse(row, advice.show(text) .. " " .. cause, flag, VERBATIM, advice.omit(row))
  end
  return cell.string_of(text) or text
end

---@param row nimber.Row
---@return any[]
function List:case(row)
  local places, is_octal = self.columns, self.subject.name == "octal"
  local width = self.reading.columns and math.huge
    or self.heading and self.heading.width
    or self.arity
  -- A code may have been saved with a decimal comma.
  if is_octal and #row == width + 1 and row.text:find "^%s*[04],%d" then
    row[1] = table.remove(row, 1) .. "," .. row[1]
  end
  if #row > width then
    local _, problem = pcall(source.check_count, self.subject.origin, #row, self.subject.name)
    places = places or table.move({ 1, 2, 3, 4, 5, 6, 7, 8 }, 1, self.arity, 1, {})
    local cause = self.heading and "it has more cells than the heading"
      or status.of(problem).message
    advice.refuse(
      row,
      cause,
      places[1] and columns.advise(places, row, "the arguments"),
      advice.omit(row)
    )
  end
  local count, arguments = #(places or row), {}
  while count > 1 do
    local text = row[places and places[count] or count] or ""
    if not (self.missing[text] or text == "" and (self.is_printed or self.arity > MOST_NAMED)) then
      break
    end
    count = count - 1
  end
  for index = 1, count do
    local place = places and places[index] or index
    local code = index == 1 and is_octal and row[place]
    arguments[index] = code and (cell.string_of(code) or code:gsub(",", "."))
      or self:argument(row, place)
  end
  return arguments
end

--- Hands each case's arguments to `add`.
---@param read fun(): string? gives the file's bytes, piece by piece
---@param about nimber.Subject
---@param reading nimber.Reading
---@param add fun(arguments: any[])
---@param note fun(message: string)
return function(read, about, reading, add, note)
  local rows = open_rows("", lines(read, reading), grammar.CASES, reading)
  rows:choose()
  local self = setmetatable({ subject = about, reading = reading, sample = rows.sample }, List)
  self.separator, self.arity = rows.separator, source.arity(about.origin)
  self.missing = columns.set(table.concat(reading.missing or {}, " "))
  self:read_top()
  local after, heading = self.top > 0 and self.sample[self.top].line or 0, self.heading
  if
    after > 0 and not (heading and columns.find(subject.parameters(about, #heading)[1], heading))
  then
    note(("the cases are taken to start after line %d"):format(after))
  end
  for row in rows:each() do
    -- Among words, --+ is a case.
    local is_comment = row.kind == "remark" and (self.starts_with_datum or row.text:find "^%s*#")
    local is_skipped = is_comment and not (row[1]:find "^#" and cell.is_missing(row[1]))
      or heading and row.text == heading.text and not self.is_printed
    if row.line > after and not is_skipped then
      rows:check(row)
      add(self:case(row))
    end
  end
end
