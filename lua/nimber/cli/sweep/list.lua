--- A list of cases, one to a line, as people type or export it.
local cells = require "nimber.cli.sweep.cells"
local each_line = require "nimber.cli.sweep.lines"
local source = require "nimber.source"
local status = require "nimber.cli.status"
local subject = require "nimber.cli.sweep.subject"

-- So many lines are read before the titles and the header are told from the cases.
local SAMPLE_LINES = 30
local MOST_NAMED = 64

-- The columns in which `table` and `sweep` print their answers.
local ANSWERS = { outcome = true, grundy = true, remoteness = true, score = true }
ANSWERS.start, ANSWERS.period, ANSWERS.status = true, true, true

---@class nimber.ListLine
---@field number integer
---@field cells string[]

---@class nimber.List
---@field name string
---@field subject nimber.Subject
---@field add fun(arguments: any[])
---@field starts_with_datum boolean whether most cases do, so that a line of words is none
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
  return cells.is_datum(first) or cells.is_graph6(first)
end

---@param row string[]
---@return boolean
local function has_datum(row)
  for _, cell in ipairs(row) do
    if cells.is_datum(cell) then return true end
  end
  return false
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
  if self.header and table.concat(row, "\n"):lower() == self.header then return end
  if self.starts_with_datum and not starts_with_datum(row) then
    status.wrong_usage("%s is not like the other cases; a comment starts with #", row[1])
  end
  if self.columns and #row <= self.width then
    row = {}
    for index, column in ipairs(self.columns) do
      row[index] = line.cells[column] or ""
    end
    while row[#row] == "" and source.arity(self.subject.origin) > MOST_NAMED do
      table.remove(row)
    end
  end
  local arguments = {}
  for index, cell in ipairs(row) do
    local is_code = index == 1 and self.subject.name == "octal"
    arguments[index] = is_code and cell or cells.argument(cell, row[index - 1])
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

---@param sample nimber.ListLine[]
function List:read_sample(sample)
  if #sample == 0 then return end
  local heading = self:count_heading(sample)
  local header, first = sample[heading], sample[heading + 1]
  if header and first and #header.cells >= #first.cells and not has_datum(header.cells) then
    self.header, self.width = table.concat(header.cells, "\n"):lower(), #header.cells
    self.columns = self:at(header, self.columns_of, self, header.cells)
  end
  if header and not self:is_named(header.cells) then
    local note = "nimber: %s: the cases are taken to start after line %d\n"
    io.stderr:write(note:format(self.name, header.number))
  end
  for index = heading + 1, #sample do
    self:at(sample[index], self.read_case, self, sample[index])
  end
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
  local sample = {}
  each_line(file, name, function(text, number)
    local line = { number = number }
    line.cells = self:at(line, self.split, self, text)
    if #line.cells == 0 then return end
    if #sample == SAMPLE_LINES then return self:at(line, self.read_case, self, line) end
    table.insert(sample, line)
    if #sample == SAMPLE_LINES then self:read_sample(sample) end
  end)
  if #sample < SAMPLE_LINES then self:read_sample(sample) end
end
