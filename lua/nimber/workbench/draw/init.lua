--- Pictures: a plot along one range, a map over two, or with none a board or the game graph.
local core = require "nimber.core"
local dot = require "nimber.workbench.draw.dot"
local errors = require "nimber.errors"
local ranges = require "nimber.workbench.tables.ranges"
local survey = require "nimber.workbench.tables.survey"

local draw = {}

local VIEWS = { board = true, graph = true, thermograph = true }

--- Such as "Grundy values of can_i_win(10, target)".
---@param asked nimber.Survey
---@param position nimber.Position the first
---@param has_ranges boolean
---@return string
local function title_of(asked, position, has_ranges)
  local arguments = {}
  for index, range in ipairs(asked.ranges) do
    arguments[index] = range.first and asked.names[index] or ranges.text(range)
  end
  local game = position.game or position.parts[1].game --[[@as nimber.Game]]
  local title = asked.name or game.name or "game"
  if arguments[1] then title = ("%s(%s)"):format(title, table.concat(arguments, ", ")) end
  if not arguments[1] and not tostring(position):find "\n" and not asked.name then
    title = tostring(position)
  elseif position.is_misere then
    title = title .. ", misère"
  end
  if not has_ranges then return title end
  return survey.plural(asked.value):gsub("^%l", string.upper) .. " of " .. title
end

---@param asked nimber.Survey
---@param options { format: string?, levels: integer?, title: string?, view: string? }
---@return string
---@return nimber.ChartArea? area of a plot or a map
function draw.picture(asked, options)
  local varying = ranges.varying(asked.ranges)
  if #varying > 2 then
    errors.raise("argument", "a picture takes at most two ranges, not %d", #varying)
  end
  if #varying > 0 and (options.format == "dot" or options.levels) then
    errors.raise("argument", "DOT and levels are for the graph of one position, not for ranges")
  end
  if options.view and #varying > 0 then
    errors.raise("argument", "a %s is of one position, not of ranges", options.view)
  end
  local position = asked.position_at(ranges.arguments(asked.ranges, 1))
  if
    options.view == "thermograph"
    or not options.view and #varying == 0 and core.has_sides(position)
  then
    if options.format == "dot" or options.levels then
      errors.raise("argument", "DOT and levels are for the game graph, not for a thermograph")
    end
    return require "nimber.workbench.draw.thermograph"(position:value(asked.limits), options.title)
  end
  if options.view == "board" then
    if options.format == "dot" or options.levels then
      errors.raise("argument", "DOT and levels are for the game graph, not for the board")
    end
    return position:picture():svg { title = options.title }
  end
  asked.value = asked.value or #varying == 1 and survey.richest_question(position) or "outcome"
  local title = options.title or title_of(asked, position, #varying > 0)
  if #varying == 1 then return require "nimber.workbench.draw.plot"(asked, title, varying[1]) end
  if #varying == 2 then
    return require "nimber.workbench.draw.map"(asked, title, varying[1], varying[2])
  end
  local graph = core.batch(require "nimber.workbench.draw.graph", position, asked, options.levels)
  local source = dot.source(graph, title)
  return options.format == "dot" and source or dot.render(source)
end

---@param path string
---@param picture string
function draw.save(path, picture)
  local file, problem = io.open(path, "wb")
  if file then
    local _, unwritten = file:write(picture)
    local _, unclosed = file:close()
    problem = (unwritten or unclosed) and ("%s: %s"):format(path, unwritten or unclosed)
  end
  if problem then errors.raise("storage", "cannot write %s", problem) end
end

--- nimber.draw(source, range... [, options])
---@param given nimber.Source
---@param ... any
---@return string
function draw.call(given, ...)
  local is_value = core.type(given) == "value"
  if is_value then
    given = (given --[[@as nimber.Value]]):position()
  end
  local asked, options = survey.read(
    given,
    { ... },
    { "format", "levels", "title", "view", "file" }
  )
  if options.format ~= nil and options.format ~= "svg" and options.format ~= "dot" then
    errors.raise("argument", 'format is "svg" or "dot", not %s', core.describe(options.format))
  end
  if options.title ~= nil and type(options.title) ~= "string" then
    errors.raise("argument", "title must be a string, not %s", core.describe(options.title))
  end
  if options.levels ~= nil then core.check_integer(options.levels, "levels", 1) end
  if options.view ~= nil and not VIEWS[options.view] then
    errors.raise(
      "argument",
      'view is "board", "graph" or "thermograph", not %s',
      core.describe(options.view)
    )
  end
  if options.file ~= nil and type(options.file) ~= "string" then
    errors.raise("argument", "file must be a path, not %s", core.describe(options.file))
  end
  local wants_graph = options.format == "dot" or options.levels or asked.value
  if core.type(given) == "position" and not wants_graph and not is_value then
    options.view = options.view or "board"
  end
  local picture = draw.picture(asked, options)
  if not options.file then return picture end
  draw.save(options.file, picture)
  return options.file
end

return draw
