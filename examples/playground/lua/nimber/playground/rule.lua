--- The rule in the editor, and the positions that the page asks about. A Lua state runs one rule.
local brief = require "nimber.playground.brief"
local globals = require "nimber.playground.globals"
local host = require "nimber.host"
local nimber = require "nimber.playground.library"

---@class nimber.playground.Rule
---@field origin any what the rule returned: a game, a position, or a function that gives one
local rule = { NAME = "rule.lua" }

-- The latest start is held, so that its game and its memo outlive the request.
---@type { key: string?, position: nimber.Position? }
local latest = {}

---@param text string
function rule.run(text)
  -- A file may begin with a byte order mark, and with a line for the shell.
  text = text:gsub("^\u{FEFF}", ""):gsub("^#[^\r\n]*", "")
  local chunk, problem = load(text, "@" .. rule.NAME, "t", globals)
  if not chunk then error(problem, 0) end
  local returned = chunk()
  rule.origin = returned ~= nil and host.source(returned) or nil
end

---@param words string[]
---@param misere boolean
---@return nimber.Position
local function position_at(words, misere)
  local arguments = {}
  for index, word in ipairs(words) do
    arguments[index] = host.read_argument(word)
  end
  local position = host.position(rule.origin, arguments)
  return misere and position:misere() or position
end

--- The same for equal positions of this rule.
---@param request nimber.playground.Request
---@return string
function rule.key(request)
  return host.json { request.arguments, request.misere, request.path }
end

---@param request nimber.playground.Request
---@return nimber.Position
---@return string[] trail the names of the moves that lead there
function rule.position(request)
  local key = host.json { request.arguments, request.misere }
  if latest.key ~= key then
    latest = {}
    latest = { position = position_at(request.arguments, request.misere) }
    latest.key = key
  end
  local position, trail = assert(latest.position), {}
  for step, index in ipairs(request.path) do
    local move = position:moves()[index]
      or host.raise("argument", "move %d on the way to this position is not legal", step)
    position, trail[step] = move.to, brief.move(move)
  end
  return position, trail
end

--- A catalog entry goes by its name, which is then the title of its pictures.
---@return nimber.Source
local function source()
  for name, make in pairs(nimber.games) do
    if make == rule.origin then return name end
  end
  return rule.origin
end

--- Calls nimber.table, or another function that takes a source, ranges and options.
---@param tool function
---@param request nimber.playground.Request
---@param options table
---@return any ...
function rule.over_ranges(tool, request, options)
  local arguments = {}
  for index, word in ipairs(request.ranges) do
    arguments[index] = host.read_range(word)
  end
  options.misere = request.misere
  table.insert(arguments, options)
  return tool(source(), table.unpack(arguments))
end

return rule
