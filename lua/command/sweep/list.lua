--- A list of cases, one to a line, as people type or export it.
local cell_text = require "nimber.input.cell"
local cells = require "nimber.command.sweep.cells"
local each_line = require "nimber.command.sweep.lines"
local graph6 = require "nimber.input.graph6"
local source = require "nimber.source"
local status = require "nimber.command.status"
local subject = require "nimber.command.sweep.subject"

-- So many lines are read before the titles and the header are told from the cases.
local SAMPLE_LINES = 30
-- Lines that may be comments do not count towards those, up to this many.
local MOST_HELD = 10000
local MOST_NAMED = 64

-- The columns in which `table` and `sweep` print their answers.
local ANSWERS = { outcome = true, grundy = true, remoteness = true, score = true, genus = true }
ANSWERS.start, ANSWERS.period, ANSWERS.status = true, true, true

---@class nimber.ListLine
---@field number integer
---@field cells string[]
---@field may_be_comment? boolean it is one among numbers, but a case among words
---@field problem? any why such a line has no cells

---@class nimber.List
---@field name string
---@field subject nimber.Subject
---@field add fun(arguments: any[])
---@field starts_with_datum boolean whether most cases do, so that a line of words is none
---@field is_printed? boolean whether the header is the one that `table` and `sweep` print
---@field header? string
---@field columns? integer[] which of them hold the arguments, in order
---@field width? integer of the header
local List = {}
List.__index = List

--- Runs `action`, and adds the line to any complaint.
---@param line nimber.ListLine
---@param action function
---@param ... any
---@return any
function List:at(line, action, ...)
  local ok, result = pcall(status.blaming_usage, action, ...)
  if ok then return result end
  local failure = status.of(result)
  status.fail(failure.status, "%s, line %d: %s", self.name, line.number, failure.message)
end

--- An octal code may have been saved with a decimal comma.
---@param text string
---@return string[]
function List:split(text)
  if self.subject.name == "octal" then
    local is_alone = self.subject.query == "period" and not text:find "^[^,]*,[^,]*,"
    text = text:gsub(is_alone and '^([%s"]*[04]),(%d)' or '^([%s"]*[04]),(%d+"?%s*[;\t,])', "%1.%2")
  end
  return cells.split(text)
end

---@param row string[]
---@return boolean
local function starts_with_datum(row)
  local first = row[1] == "" and row[2] or row[1]
  return cell_text.is_datum(first) or graph6.fits(cell_text.string_of(first) or first)
end

---@param row string[]
---@return boolean
local function has_datum(row)
  for _, cell in ipairs(row) do
    if cell_text.is_datum(cell) then return true end
  end
  return false
end

--- The columns of the arguments, if the row is the header that `table` or `sweep` prints.
---@param row string[]
---@return integer[]?
function List:printed_columns(row)
  local is_period = table.concat(row, ",", math.max(#row - 2, 1)) == "start,period,status"
  local count, columns = #row - (is_period and 3 or 1), {}
  if not ANSWERS[row[#row]] or count < 1 then return nil end
  local names = subject.parameters(self.subject, #row)
  if not is_period and names[#row] == row[#row] then return nil end
  for index, name in ipairs(subject.parameters(self.subject, count)) do
    if row[index] ~= name then return nil end
    columns[index] = index
  end
  return columns
end

--- Columns are taken by name where the header has the game's own names for its arguments. Where
--- it has only some, they must agree with the order.
---@param header string[]
---@return integer[]
function List:columns_of(header)
  local places, named, others = {}, {}, {}
  for index, cell in ipairs(header) do
    places[cell:lower()] = index
    if cell ~= "" and not ANSWERS[cell:lower()] then table.insert(others, index) end
  end
  local arity, misplaced = source.arity(self.subject.origin), nil
  local names = subject.parameters(self.subject, math.min(arity, MOST_NAMED))
  for index, name in ipairs(names) do
    local place = places[name:lower()]
    named[#named + 1] = place
    if place and place ~= others[index] then misplaced = name end
  end
  if #named == #names then return named end
  if misplaced then
    local example = table.concat(names, ",", 1, math.min(#names, math.max(#others, 2)))
    status.wrong_usage("the column %s may be out of order; name them all: %s", misplaced, example)
  end
  return others
end

---@param line nimber.ListLine
function List:read_case(line)
  local row = line.cells
  if line.may_be_comment and self.starts_with_datum then return end
  if line.problem then error(line.problem, 0) end
  if self.header and table.concat(row, "\n"):lower() == self.header then return end
  if self.starts_with_datum and not (starts_with_datum(row) or cell_text.is_literal(row[1])) then
    status.wrong_usage("%s is not like the other cases; a comment starts with #", row[1])
  end
  if self.columns and #row <= self.width then
    row = {}
    for index, column in ipairs(self.columns) do
      row[index] = line.cells[column] or ""
    end
    local may_be_short = self.is_printed or source.arity(self.subject.origin) > MOST_NAMED
    while may_be_short and #row > 1 and row[#row] == "" do
      table.remove(row)
    end
  end
  local arguments = {}
  for index, cell in ipairs(row) do
    local is_code = index == 1 and self.subject.name == "octal"
    arguments[index] = is_code and (cell_text.string_of(cell) or cell)
      or cells.argument(cell, row[index - 1])
  end
  self.add(arguments)
end

--- Whether the line is the header that has the game's own name for its first argument.
---@param row string[]
---@return boolean
function List:is_named(row)
  local name = subject.parameters(self.subject, #row)[1]:lower()
  for _, cell in ipairs(row) do
    if cell:lower() == name then return true end
  end
  return false
end

--- How many of the first lines are titles or the header. A line with the shape of a case is
--- never one of them, so that a mistake in the first case does not hide it.
---@param sample nimber.ListLine[]
---@return integer
function List:count_heading(sample)
  local data, first = 0, nil
  for index, line in ipairs(sample) do
    if starts_with_datum(line.cells) then
      data, first = data + 1, first or index
    end
  end
  self.starts_with_datum = first ~= nil and 2 * data > #sample - first + 1
  if not self.starts_with_datum then
    first = #sample > 1 and not has_datum(sample[1].cells) and has_datum(sample[2].cells) and 2 or 1
  end
  for index = 1, math.max(first - 1, 1) do
    local row = sample[index].cells
    if self:is_named(row) and not has_datum(row) then return index end
    if #row == #sample[first].cells and has_datum(row) then return index - 1 end
  end
  return first - 1
end

--- Finds out what the cases are like, and where they start.
---@param sample nimber.ListLine[] of which none may be a comment
---@return integer number of the last line before the cases
function List:read_heading(sample)
  if #sample == 0 then return 0 end
  local heading = 1
  self.columns = self:printed_columns(sample[1].cells)
  if self.columns then
    self.is_printed = true
    self.starts_with_datum = sample[2] ~= nil and cell_text.is_datum(sample[2].cells[1])
  else
    heading = self:count_heading(sample)
  end
  local header, first = sample[heading], sample[heading + 1]
  if not header then return 0 end
  if self.is_printed or first and #header.cells >= #first.cells and not has_datum(header.cells) then
    self.header, self.width = table.concat(header.cells, "\n"):lower(), #header.cells
    self.columns = self.columns or self:at(header, self.columns_of, self, header.cells)
  end
  if not (self.is_printed or self:is_named(header.cells)) then
    local note = "nimber: %s: the cases are taken to start after line %d\n"
    io.stderr:write(note:format(self.name, header.number))
  end
  return header.number
end

---@param sample nimber.ListLine[]
function List:read_sample(sample)
  local certain = {}
  for _, line in ipairs(sample) do
    if not line.may_be_comment then table.insert(certain, line) end
  end
  local heading = self:read_heading(certain)
  for _, line in ipairs(sample) do
    if line.number > heading then self:at(line, self.read_case, self, line) end
  end
end

--- Nil for a blank line or a comment.
---@param text string
---@param number integer
---@return nimber.ListLine?
function List:line(text, number)
  local line = { number = number, may_be_comment = cells.may_be_comment(text) }
  if line.may_be_comment then
    local ok, result = pcall(self.split, self, text)
    line.cells, line.problem = ok and result or { text }, not ok and result or nil
  else
    line.cells = self:at(line, self.split, self, text)
  end
  return #line.cells > 0 and line or nil
end

--- Hands each case's arguments to `add`. The path "-" is standard input.
---@param path string
---@param about nimber.Subject
---@param add fun(arguments: any[])
return function(path, about, add)
  local name = path == "-" and "standard input" or path
  local file, reason = io.stdin, nil
  if path ~= "-" then
    file, reason = io.open(path, "rb") --[[@as file*]]
  end
  if not file then status.wrong_usage("cannot open %s", reason) end
  local _ <close> = path ~= "-" and file or nil
  local self = setmetatable({ name = name, subject = about, add = add }, List)
  local sample, certain = {}, 0 ---@type nimber.ListLine[]?, integer
  each_line(file, name, function(text, number)
    local line = self:line(text, number)
    if not line then return end
    if not sample then return self:at(line, self.read_case, self, line) end
    table.insert(sample, line)
    certain = certain + (line.may_be_comment and 0 or 1)
    if certain == SAMPLE_LINES or #sample == MOST_HELD then
      self:read_sample(sample)
      sample = nil
    end
  end)
  if sample then self:read_sample(sample) end
end
