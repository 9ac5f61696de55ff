--- A table as an aligned grid. Two ranges give its rows and columns; one is folded into rows.
local colour = require "nimber.colour"
local core = require "nimber.core"
local errors = require "nimber.errors"
local ranges = require "nimber.workbench.tables.ranges"

-- Cells are held back, and aligned, this many at a time.
local BLOCK_CELLS = 1 << 16
local DEFAULT_COLUMNS = 10
local MARKS = { win = ".", loss = "L", draw = "D", limit = "?", error = "!", skipped = " " }
local LEGEND = "For the player to move: . wins, L loses, D draws.\n"
local UNANSWERED = "? reached a limit, and ! failed.\n"

---@class nimber.GridRow
---@field label string
---@field [integer] string

---@class nimber.Grid
---@field write nimber.Write
---@field style nimber.TableStyle
---@field corner string
---@field heading fun(column: integer): string
---@field is_compact boolean each cell is one mark, under a heading that is written downwards
---@field marked? string the cell that stands out
---@field rows nimber.GridRow[] held back
---@field offset integer the columns to the left of those held back
---@field is_started? boolean
local Grid = {}
Grid.__index = Grid

---@param text string
---@param width integer
---@return string
local function pad(text, width)
  return (" "):rep(width - #text) .. text
end

---@param texts string[]
---@param least integer
---@return integer
local function widest(texts, least)
  for _, text in ipairs(texts) do
    if #text > least then least = #text end
  end
  return least
end

---@param label string
---@param cells string[]
---@param shape { margin: integer, cell: integer, first: integer, last: integer }
---@param is_heading boolean?
function Grid:line(label, cells, shape, is_heading)
  local texts, is_coloured = {}, self.style.colour
  for column = shape.first, math.min(shape.last, #cells) do
    local text = pad(cells[column], shape.cell)
    local stands_out = is_coloured and not is_heading and cells[column] == self.marked
    texts[#texts + 1] = colour.paint(text, "yellow", stands_out)
  end
  while cells[shape.first + #texts - 1] == MARKS.skipped and not is_heading and texts[1] do
    texts[#texts] = nil
  end
  local body = colour.paint(table.concat(texts, " "), "cyan", is_coloured and is_heading)
  local margin = colour.paint(pad(label, shape.margin), "cyan", is_coloured)
  self.write(margin .. (texts[1] and "  " .. body or "") .. "\n")
end

--- The lines that head the columns.
---@return string[][]
function Grid:headings()
  local whole = {}
  for column = 1, #self.rows[1] do
    whole[column] = self.heading(self.offset + column - 1)
  end
  if not self.is_compact then return { whole } end
  local lines, height = {}, widest(whole, 1)
  for line = 1, height do
    lines[line] = {}
    for column, text in ipairs(whole) do
      lines[line][column] = pad(text, height):sub(line, line)
    end
  end
  return lines
end

--- Writes the rows held back, in as many panels as the width demands.
function Grid:flush()
  if #self.rows == 0 then return end
  if self.style.lay_out then
    self.is_compact = false
    self.style.lay_out(self.corner, self:headings()[1], self.rows, self.marked)
    self.rows = {}
    return
  end
  local headings = self:headings()
  local margin, cell, columns = #self.corner, widest(headings[1], 1), #headings[1]
  for _, row in ipairs(self.rows) do
    margin, cell = math.max(margin, #row.label), widest(row, cell)
  end
  local room = self.style.width and math.max(1, (self.style.width - margin - 1) // (cell + 1))
  for first = 1, columns, room or columns do
    local shape = { margin = margin, cell = cell, first = first }
    shape.last = first + (room or columns) - 1
    if self.is_started then self.write "\n" end
    self.is_started = true
    for line, texts in ipairs(headings) do
      self:line(line == #headings and self.corner or "", texts, shape, true)
    end
    for _, row in ipairs(self.rows) do
      self:line(row.label, row, shape)
    end
  end
  self.rows = {}
end

--- Sets what heads the grid. Returns the argument that labels a row, and a row's length.
---@param layout nimber.Layout
---@return integer
---@return integer
function Grid:arrange(layout)
  local varying = ranges.varying(layout.ranges)
  if #varying > 2 then
    errors.raise("argument", "a grid takes one or two ranges, not %d; CSV takes any", #varying)
  end
  local down, across = varying[1] or #layout.ranges, layout.ranges[varying[2]]
  self.corner = layout.names[down] .. (across and "\\" .. layout.names[varying[2]] or "")
  self.is_compact = across ~= nil and layout.value == "outcome"
  self.heading = function(column)
    return across and tostring(across.first + column) or "+" .. column
  end
  if across then return down, ranges.size(across) end
  return down, core.check_integer(self.style.columns or DEFAULT_COLUMNS, "columns", 1)
end

---@param layout nimber.Layout
---@param write nimber.Write
---@param style nimber.TableStyle
---@return nimber.TableWriter
return function(layout, write, style)
  local grid = setmetatable({ write = write, style = style, rows = {}, offset = 0 }, Grid)
  grid.marked = layout.value == "outcome" and MARKS.loss or layout.value == "grundy" and "0" or nil
  local down, length = grid:arrange(layout)
  local column, held, has_failures = 0, 0, false
  local writer = {
    row = function(arguments, answer)
      local rows = grid.rows
      if #rows == 0 then grid.offset = column end
      if #rows == 0 or column == 0 then
        rows[#rows + 1] = { label = core.format(arguments[down]) }
      end
      table.insert(rows[#rows], MARKS[answer] or tostring(answer or "-"))
      has_failures = has_failures or answer == "limit" or answer == "error"
      column, held = (column + 1) % length, held + 1
      -- A row longer than a block is written in pieces.
      local is_full = held >= BLOCK_CELLS and not style.lay_out
      if column == 0 and (is_full or grid.offset > 0) or is_full and #rows == 1 then
        grid:flush()
        held = 0
      end
    end,
    finish = function()
      grid:flush()
      if layout.value == "outcome" then write(LEGEND) end
      if has_failures then write(UNANSWERED) end
    end,
  }
  function writer.skip(arguments)
    writer.row(arguments, "skipped")
  end
  return writer
end
