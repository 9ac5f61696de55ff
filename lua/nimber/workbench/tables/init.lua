--- nimber.table: answers over ranges, indexed by their arguments.
local core = require "nimber.core"
local count = require "nimber.workbench.tables.count"
local errors = require "nimber.errors"
local formats = require "nimber.workbench.tables.formats"
local ranges = require "nimber.workbench.tables.ranges"
local survey = require "nimber.workbench.tables.survey"

-- The command streams its rows, and has no such limit.
local MOST_ROWS = 50000000

--- The innermost table for these arguments, made if need be, and the index into it.
---@param root table
---@param varying integer[]
---@param arguments any[]
---@return table
---@return integer
local function slot(root, varying, arguments)
  for level = 1, #varying - 1 do
    local key = arguments[varying[level]]
    root[key] = root[key] or {}
    root = root[key]
  end
  return root, arguments[varying[#varying]]
end

---@alias nimber.Replay fun(self: table, writer: nimber.TableWriter)

---@param self table
---@param layout nimber.Layout
---@param replay nimber.Replay
---@return nimber.TableGrid
local function grid_of(self, layout, replay)
  local grid = { legend = "", rows = {} }
  local function lay_out(corner, headings, rows, marked)
    grid.corner, grid.headings, grid.marked = corner, headings, marked
    for index, row in ipairs(rows) do
      grid.rows[index] = { label = row.label, cells = table.move(row, 1, #row, 1, {}) }
    end
  end
  local writer = formats.open(layout, function(text)
    grid.legend = grid.legend .. text
  end, { lay_out = lay_out })
  replay(self, writer)
  writer.finish()
  return grid
end

---@param self table
---@param asked nimber.Survey
---@param replay nimber.Replay
---@return nimber.TablePicture
local function picture_of(self, asked, replay)
  if survey.IS_SYMBOLIC[asked.value] then
    errors.raise("unsupported", "%s make no picture", survey.plural(asked.value))
  end
  local answers, row = {}, 0
  local function add(_, answer)
    row = row + 1
    answers[row] = answer
  end
  replay(self, { row = add, skip = add, finish = function() end })
  local answered = setmetatable({ answers = answers }, { __index = asked })
  local svg, area = require("nimber.workbench.draw").picture(answered, {})
  local palette = require "nimber.workbench.draw.palette"
  local colours =
    { ink = palette.ink, blank = palette.blank, rule = palette.rule, win = palette.outcomes.win }
  return { svg = svg, area = assert(area), colours = colours }
end

---@param layout nimber.Survey
---@param replay nimber.Replay
---@param is_losing boolean?
---@return table
local function metatable_for(layout, replay, is_losing)
  local function format(self, style)
    style = type(style) == "table" and style or { format = style }
    core.check_fields(style, "the style", { "format", "losing", "columns", "width", "colour" })
    local pieces = {}
    local writer = formats.open(layout, function(text)
      pieces[#pieces + 1] = text
    end, setmetatable({ losing = is_losing }, { __index = style }))
    replay(self, writer)
    writer.finish()
    return table.concat(pieces)
  end
  local function fit(self, width)
    local is_list = is_losing or #ranges.varying(layout.ranges) > 2
    return format(self, { format = is_list and "list" or "grid", width = width }):sub(1, -2)
  end
  local methods = { format = format }
  for name, view in pairs(is_losing and {} or { grid = grid_of, picture = picture_of }) do
    methods[name] = function(self)
      return view(self, layout, replay)
    end
  end
  return { __index = methods, __tostring = fit, __fit = fit }
end

---@param asked nimber.Survey
---@param varying integer[]
---@param on_answer fun(arguments: any[], answer: nimber.Answer)
---@return nimber.Table
local function all_answers(asked, varying, on_answer)
  local result = {}
  survey.each(asked, function(arguments, answer)
    local cells, key = slot(result, varying, arguments)
    cells[key] = answer
    on_answer(arguments, answer)
  end)
  local function replay(self, writer)
    for row = 1, ranges.count(asked.ranges) do
      local arguments = ranges.arguments(asked.ranges, row)
      if survey.includes(asked, arguments) then
        local cells, key = slot(self, varying, arguments)
        writer.row(arguments, cells[key])
      elseif writer.skip then
        writer.skip(arguments)
      end
    end
  end
  return setmetatable(result, metatable_for(asked, replay))
end

---@param asked nimber.Survey
---@param on_answer fun(arguments: any[], answer: nimber.Answer)
---@return nimber.Table
local function losing_cases(asked, on_answer)
  local result = {}
  survey.each(asked, function(arguments, answer)
    if answer == "loss" then result[#result + 1] = arguments end
    on_answer(arguments, answer)
  end)
  local function replay(self, writer)
    for _, arguments in ipairs(self) do
      writer.row(arguments, "loss")
    end
  end
  return setmetatable(result, metatable_for(asked, replay, true))
end

---@param given nimber.Source
---@param ... any
---@return nimber.Table|table|integer
return function(given, ...)
  local asked, options = survey.read(
    given,
    { ... },
    { "where", "losing", "count", "on_answer" },
    true
  )
  asked.value = asked.value or "outcome"
  local varying = ranges.varying(asked.ranges)
  if #varying == 0 then errors.raise("argument", 'a table needs a range, such as "1..20"') end
  if options.losing and asked.value ~= "outcome" then
    errors.raise("argument", "the losing positions come from outcomes")
  end
  if options.on_answer ~= nil and (type(options.on_answer) ~= "function" or options.count) then
    errors.raise("argument", "on_answer must be a function, and does not go with count")
  end
  local on_answer = options.on_answer or function() end
  if options.count then
    local counts = count.answers(asked)
    return options.losing and (counts.loss or 0) or counts
  end
  if ranges.count(asked.ranges) > MOST_ROWS then
    errors.raise("argument", "the table is past the limit of %d positions", MOST_ROWS)
  end
  return options.losing and losing_cases(asked, on_answer) or all_answers(asked, varying, on_answer)
end
