--- The rule in the editor, and the positions that the page asks about. A Lua state runs one rule.
local brief = require "nimber.playground.brief"
local globals = require "nimber.playground.globals"
local host = require "nimber.host"
local nimber = require "nimber.playground.library"

---@class nimber.playground.Rule
---@field origin any what the rule returned: a game, a position, or a function that gives one
---@field revision integer changes whenever the rule's globals may have
local rule = { NAME = "rule.lua", revision = 0 }

-- The latest start is held, so that its game and its memo outlive the request.
---@type { key: string?, position: nimber.Position?, has_sides: boolean? }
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

--- Raises a failure that the page shows at a field.
---@param index integer of the argument
---@param message string
local function blame(index, message)
  error({ field = index - 1, complaint = message }, 0)
end

---@param words string[]
---@return any[]
local function read_arguments(words)
  local arguments = {}
  for index, word in ipairs(words) do
    if word == "" then blame(index, "Enter a value.") end
    local ok, argument = pcall(host.read_argument, word)
    if not ok then blame(index, tostring(argument)) end
    arguments[index] = argument
  end
  return arguments
end

--- A word is at fault if the rule fails with it, and works with an integer in its place.
---@param arguments any[]
local function check_words(arguments)
  local mended, first = {}, nil
  for index, argument in ipairs(arguments) do
    local is_word = type(argument) == "string"
    mended[index], first = is_word and 1 or argument, first or is_word and index or nil
  end
  if not first or pcall(host.position, rule.origin, arguments) then return end
  for index = first, #arguments do
    mended[index] = arguments[index]
    if not pcall(host.position, rule.origin, mended) then
      mended[index] = 1
      if type(arguments[index]) ~= "string" or not pcall(host.position, rule.origin, mended) then
        return
      end
      blame(index, ('Enter a whole number, not "%s".'):format(arguments[index]))
    end
  end
end

---@param position nimber.Position
---@return boolean
local function has_sides(position)
  for _, part in ipairs(position.parts or { position }) do
    if part.game and part.game.has_sides then return true end
  end
  return false
end

---@param words string[]
---@param misere boolean
---@return nimber.Position
---@return boolean has_sides
local function position_at(words, misere)
  local arguments = read_arguments(words)
  check_words(arguments)
  local position = host.position(rule.origin, arguments)
  position = misere and position:misere() or position
  -- Every view is about a player to move.
  if has_sides(position) then return position:turn "left", true end
  return position, false
end

--- The same for equal positions of this rule.
---@param request nimber.playground.Request
---@return string
function rule.key(request)
  return host.json { request.arguments, request.misere, request.path, rule.revision }
end

---@param request nimber.playground.Request
---@return nimber.Position
---@return string[] trail the names of the moves that lead there
---@return boolean? has_sides the rule gave no player to move, so Left starts
function rule.position(request)
  local key = host.json { request.arguments, request.misere, rule.revision }
  if latest.key ~= key then
    latest = {}
    latest.position, latest.has_sides = position_at(request.arguments, request.misere)
    latest.key = key
  end
  local position, trail = assert(latest.position), {}
  for step, index in ipairs(request.path) do
    local move = position:moves()[index]
      or host.raise("argument", "move %d on the way to this position is not legal", step)
    position, trail[step] = move.to, brief.move(move)
  end
  return position, trail, latest.has_sides
end

--- A catalog entry goes by its name, which is then the title of its pictures.
---@return nimber.Source
local function source()
  for name, make in pairs(nimber.games) do
    if make == rule.origin then return name end
  end
  return rule.origin
end

--- What the console calls `rule`. A function that gives a game with a start gives that position, as
--- it does for the views.
---@return any
function rule.for_console()
  if type(source()) ~= "function" then return rule.origin end
  return function(...)
    local made = rule.origin(...)
    local has_start, start = false, nil
    if nimber.type(made) == "game" then
      has_start, start = pcall(made)
    end
    return has_start and start or made
  end
end

--- Calls nimber.table, or another function that takes a source, ranges and options.
---@param tool function
---@param request nimber.playground.Request
---@param options table
---@return any ...
function rule.over_ranges(tool, request, options)
  local arguments, firsts = {}, {}
  for index, word in ipairs(request.ranges) do
    firsts[index] = word:match "^([+-]?%d+)%.%." or word
  end
  check_words(read_arguments(firsts))
  for index, word in ipairs(request.ranges) do
    arguments[index] = host.read_range(word)
  end
  options.misere = request.misere
  table.insert(arguments, options)
  local ok, first = pcall(host.position, rule.origin, read_arguments(firsts))
  local function with_left_to_move(...)
    return host.position(rule.origin, { ... }):turn "left"
  end
  return tool(ok and has_sides(first) and with_left_to_move or source(), table.unpack(arguments))
end

return rule
