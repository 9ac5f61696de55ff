--- The rule in the editor, and the positions that the page asks about. A Lua state runs one rule.
local brief = require "nimber.playground.brief"
local core = require "nimber.core"
local errors = require "nimber.errors"
local globals = require "nimber.playground.globals"
local literal = require "nimber.command.literal"
local ranges = require "nimber.workbench.tables.ranges"
local source = require "nimber.source"

---@class nimber.playground.Rule
---@field origin any what the rule returned: a game, a position, or a function that gives one
local rule = { NAME = "rule.lua" }

-- The latest start is held, so that its game and its memo outlive the request.
---@type { key: string?, position: nimber.Position? }
local latest = {}

---@param text string
function rule.run(text)
  local chunk = core.load_chunk(rule.NAME, text)
  debug.setupvalue(chunk, 1, globals)
  local returned = chunk()
  rule.origin = returned ~= nil and source.resolve(returned) or nil
end

---@param arguments any[]
---@param misere boolean
---@return nimber.Position
local function position_at(arguments, misere)
  source.check_count(rule.origin, #arguments, "the rule")
  local position = source.position(rule.origin, arguments, "the rule's function")
  return misere and position:misere() or position
end

--- The same for equal positions of this rule.
---@param request nimber.playground.Request
---@return string
function rule.key(request)
  return core.encode { request.arguments, request.misere, request.path }
end

---@param request nimber.playground.Request
---@return nimber.Position
---@return string[] trail the names of the moves that lead there
function rule.position(request)
  local key = core.encode { request.arguments, request.misere }
  if latest.key ~= key then
    latest = {}
    latest = { position = position_at(literal.read_all(request.arguments), request.misere) }
    latest.key = key
  end
  local position, trail = assert(latest.position), {}
  for step, index in ipairs(request.path) do
    local move = position:moves()[index]
      or errors.raise("argument", "move %d on the way to this position is not legal", step)
    position, trail[step] = move.to, brief.move(move)
  end
  return position, trail
end

--- What the catalog calls the rule, if it is one of its entries.
---@return string?
local function name_of_game()
  for name, make in pairs(require "nimber.catalog") do
    if make == rule.origin then return name end
  end
end

---@param words string[] each a range or one argument
---@param misere boolean
---@return nimber.Survey
function rule.survey(words, misere)
  local list = {}
  for index, word in ipairs(words) do
    list[index] = ranges.parse(word) or { fixed = literal.read(word) }
  end
  return {
    ranges = list,
    names = source.parameters(rule.origin, #list),
    origin = rule.origin,
    name = name_of_game(),
    position_at = function(arguments)
      return position_at(arguments, misere)
    end,
  }
end

return rule
