--- A file as rows of cells, under the one separator on which they agree. Graphs and lists of cases
--- are both read with it.
local advice = require "nimber.input.advice"
local cell = require "nimber.input.cell"
local grammar = require "nimber.input.grammar"

local SAMPLE_ROWS, LONGEST_ROW = 100, 1 << 22

--- Its array holds the cells, without the empty ones at the end.
---@class nimber.Row
---@field [integer] string
---@field line integer
---@field text string
---@field width integer with those empty cells
---@field kind? "remark"|"fault" it may be a comment, or it does not have the form of a row

--- The first rows under a separator, but for those that may be comments.
---@class nimber.Sample
---@field [integer] nimber.Row
---@field separator string
---@field score integer how well the separator suits them
---@field is_even boolean whether all have one width

---@class nimber.Rows
---@field text string from the start of a line
---@field more fun(): string? the lines that follow
---@field dialect nimber.Dialect
---@field reading nimber.Reading
---@field separator string
---@field sample nimber.Sample
---@field missing table<string, boolean> the cells that the user says are empty
---@field top integer how many rows of the sample come before the body
---@field heading? nimber.Row
---@field picked? integer[] the columns that the user has named
---@field is_datum fun(text: string): boolean whether a cell is such as no heading has
local Rows = {}
Rows.__index = Rows

--- The cells of one line's text, or nil if it is no row.
---@param text string
---@param separator string
---@return string[]?
function Rows:split(text, separator)
  local pattern = grammar.rows(self.dialect, separator, self.reading).row
  local ok, cells = pcall(pattern.match, pattern, text)
  return ok and cells or nil
end

--- Goes through the rows. Where `more` has lines to give, only a trial can be followed by another.
---@param trial? string a separator to try
---@return fun(): nimber.Row?
function Rows:each(trial)
  local separator, at, line = trial or self.separator, 1, 1
  local pattern = grammar.rows(self.dialect, separator, self.reading).line
  local function read_on()
    local lines = #self.text - at < LONGEST_ROW and self.more()
    if not lines then return false end
    self.text, at = (trial and self.text or self.text:sub(at)) .. lines, trial and at or 1
    return true
  end
  return function()
    while at <= #self.text or read_on() do
      -- LPeg raises an error at brackets that are nested some hundreds deep.
      local ok, found, after = pcall(pattern.match, pattern, self.text, at)
      if not ok then
        advice.refuse({ line = line, text = "" }, "its brackets are nested too deep")
      end
      -- A quote may be closed in a later piece of the file.
      if found ~= "fault" or not (self.text:sub(at, after - 1):find '"' and read_on()) then
        local text, first = self.text:sub(at, after - 1), line
        at, line = after, line + 1
        if text:byte(-1) == 10 then text = text:sub(1, -2) end
        if text:find("\n", 1, true) then line = line + select(2, text:gsub("\n", "")) end
        local kind = type(found) == "string" and found or nil
        ---@type any
        local row = not kind and found or kind == "remark" and self:split(text, separator)
        row = row or { kind and text }
        row.line, row.text, row.width, row.kind = first, text, #row, kind
        if #text > LONGEST_ROW then advice.refuse(row, "it is longer than the limit of 4 MiB") end
        while row[#row] == "" do
          row[#row] = nil
        end
        if row[1] then return row end
      end
    end
  end
end

--- Whether a row looks as if it were written with another separator.
---@param row nimber.Row
---@return boolean
function Rows:disagrees(row)
  if row.width > 1 or self.reading.separator then return false end
  return row.text:find "%W" ~= nil and #(self:split(row.text, "mixed") or {}) > 1
end

--- Goes through the rows below the titles and the heading, and refuses one without sure cells.
---@param remarks? nimber.Row[] takes the rows that may be comments, which are otherwise given
---@return fun(): nimber.Row?
function Rows:body(remarks)
  local next_row, after = self:each(), self.top > 0 and self.sample[self.top].line or 0
  local repeated = self.heading and self.heading.text
  return function()
    for row in next_row do
      if remarks and row.kind == "remark" and not cell.is_missing(row[1]) then
        remarks[#remarks + 1] = row[2] and row
      elseif row.line > after and row.text ~= repeated then
        if row.kind ~= "remark" and self:disagrees(row) then
          local one = ("--separator %s if only that sets cells apart"):format(self.separator)
          local mixed = "--separator mixed if each line has its own"
          advice.refuse(
            row,
            "its separator is not that of the others",
            mixed,
            one,
            advice.omit(row)
          )
        elseif row.kind == "fault" then
          advice.refuse(row, "a quote is not closed, or text follows it", advice.omit(row))
        end
        return row
      end
    end
  end
end

--- Whether a row of the sample below the one at `top` has a cell that passes the test.
---@param top integer
---@param test fun(text: string, column: integer): any
---@return boolean
function Rows:has_below(top, test)
  for index = top + 1, #self.sample do
    for column, text in ipairs(self.sample[index]) do
      if test(text, column) then return true end
    end
  end
  return false
end

--- Whether those rows have data in this column, and no words.
---@param top integer
---@param column integer
---@return boolean
function Rows:has_data(top, column)
  local has_one = false
  for index = top + 1, #self.sample do
    local row = self.sample[index]
    local text = row.text ~= (self.sample[top] or {}).text and row[column] or ""
    has_one = has_one or self.is_datum(text)
    if text ~= "" and not self.is_datum(text) and not cell.is_missing(text) then return false end
  end
  return has_one
end

---@param separator string
---@return nimber.Sample
function Rows:try(separator)
  local trial, seen = { separator = separator, score = 0, is_even = true }, 0
  for row in self:each(separator) do
    if row.kind ~= "remark" then
      table.insert(trial, row)
      local splits = (row.width > 1 and 1 or 0) + (#row > 1 and 1 or 0)
      trial.score = trial.score + (row.kind and -1 or splits)
      trial.is_even = trial.is_even and row.width == trial[1].width
    end
    seen = seen + 1
    if #trial == SAMPLE_ROWS or seen == SAMPLE_ROWS ^ 2 then break end
  end
  return trial
end

--- Of two separators that split as many rows, the one that does not lie within the other's cells.
---@param best nimber.Sample
---@param rival nimber.Sample
---@return nimber.Sample
local function break_tie(best, rival)
  local has_comma = rival.separator == "comma"
  if not has_comma and rival.separator ~= "semicolon" and rival.separator ~= "bar" then
    if best.separator ~= "comma" or rival.separator ~= "space" then return best end
  end
  local is_prose = has_comma
  for _, row in ipairs(best) do
    is_prose = is_prose and not row.text:gsub("%d,%d", ""):find ",[^ ]"
  end
  if is_prose or best.is_even ~= rival.is_even then
    return (is_prose or best.is_even) and best or rival
  end
  local form, one, other = "--separator %s if that is the one", best.separator, rival.separator
  local cause = ("the separator may be the %s or the %s"):format(one, other)
  return advice.refuse(best[#best], cause, form:format(one), form:format(other))
end

--- Whole numbers hold no separator, so their rows need not agree on one.
---@param trial nimber.Sample
---@return boolean
local function is_numeric(trial)
  local has_begun = false
  for _, row in ipairs(trial) do
    local cells = " " .. table.concat(row, " ,")
    local is_numbers = not cells:find "[^%d ,]" and not cells:find " 0%d" and not cells:find "%d %d"
    if has_begun and not is_numbers then return false end
    has_begun = is_numbers
  end
  return has_begun
end

--- Takes the separator that splits the most rows of the sample.
function Rows:choose()
  if self.reading.separator then return end
  local best = { score = 0, separator = "mixed", is_even = true } ---@type nimber.Sample
  local trials = {}
  for index, separator in ipairs(self.dialect.separators) do
    trials[index] = self:try(separator)
    if trials[index].score > best.score then best = trials[index] end
  end
  local first = best
  for _, trial in ipairs(trials) do
    if trial.score == best.score and trial ~= first and best[1] then
      best = break_tie(best, trial)
    end
  end
  for index = 1, #best do
    local row = best[index]
    if self:disagrees(row) and row.text:find "^%A" and is_numeric(self.sample) then return end
  end
  if best[1] then
    self.separator, self.sample = best.separator, best
  end
end

--- Until `choose` is called, each row has its own separator unless the user has named one.
---@param text string the first lines
---@param more fun(): string?
---@param dialect nimber.Dialect
---@param reading nimber.Reading
---@return nimber.Rows
return function(text, more, dialect, reading)
  local self =
    setmetatable({ text = text, more = more, dialect = dialect, reading = reading }, Rows)
  self.separator, self.top, self.is_datum = reading.separator or "mixed", 0, cell.is_datum
  self.sample, self.missing = self:try(self.separator), {}
  for _, mark in ipairs(reading.missing or {}) do
    self.missing[mark] = true
  end
  return self
end
