--- A fingerprint: a digest of a game's rules, and of all the code and data that they can reach.
---
--- What a function reads is the binding's word, as it is for the snapshot that notices a change.
--- The values are written out in an order that does not depend on addresses. A table, function or
--- userdata is written as its number in a queue, and its contents follow when its turn comes, so
--- cycles and deep lists need no recursion. Books hold the digests: a change to what is written
--- makes every game with rules in Lua start afresh.
local code = require "nimber.book.code"
local core = require "nimber.core"
local names = require "nimber.book.names"

--- No fact depends on these fields of a definition. Misère facts have topics of their own.
local IDLE_FIELDS = {
  compile = true,
  describe = true,
  estimate = true,
  fixed = true,
  id = true,
  limits = true,
  misere = true,
  name = true,
  picture = true,
  show = true,
  start = true,
  version = true,
}

local MOST_PIECES = 4096

--- What these give a rule is not there to be seen before it runs. A library stands for all its
--- functions, but for those that only write.
local FETCHES = {
  debug = true,
  dofile = true,
  io = true,
  load = true,
  loadfile = true,
  os = true,
  package = true,
  require = true,
  ["debug.traceback"] = false,
  ["io.flush"] = false,
  ["io.write"] = false,
  ["os.exit"] = false,
}

---@class nimber.book.Walk
---@field pieces string[] what has been written; the first may be a digest of earlier ones
---@field count integer
---@field queue any[]
---@field numbers table<any, integer> places in the queue
---@field rules_of fun(game: nimber.Game): table
---@field gap? string the first thing that it could not see into
local Walk = {}
Walk.__index = Walk

---@param rules_of fun(game: nimber.Game): table gives the fields that define a game
---@return nimber.book.Walk
function Walk:new(rules_of)
  local walk = { pieces = {}, count = 0, queue = {}, numbers = {}, rules_of = rules_of }
  return setmetatable(walk, self)
end

---@return string
function Walk:digest()
  return core.digest(table.concat(self.pieces, " ", 1, self.count))
end

---@param text string
function Walk:write(text)
  if self.count == MOST_PIECES then
    self.pieces[1], self.count = self:digest(), 1
  end
  self.count = self.count + 1
  self.pieces[self.count] = text
end

local IS_SCALAR = { ["nil"] = true, boolean = true, number = true, string = true }

---@param value any
function Walk:value(value)
  if IS_SCALAR[type(value)] then return self:write(("%q"):format(value)) end
  if not self.numbers[value] then
    table.insert(self.queue, value)
    self.numbers[value] = #self.queue
  end
  self:write("#" .. self.numbers[value])
end

--- Enough of a value to put most keys in order. Ties fall as `next` has them, which can only give
--- equal rules different fingerprints.
---@param value any
---@return string
function Walk:sketch(value)
  if IS_SCALAR[type(value)] then return ("%q"):format(value) end
  if self.numbers[value] then return "#" .. self.numbers[value] end
  local fields = {}
  for key, field in next, type(value) == "table" and value or {} do
    if IS_SCALAR[type(key)] and IS_SCALAR[type(field)] then
      table.insert(fields, ("%q=%q"):format(key, field))
    end
  end
  table.sort(fields)
  return table.concat(fields, " ")
end

--- All keys but 1 to `length`: numbers, then strings, then the rest.
---@param container table
---@param length integer
---@return any[]
function Walk:sorted_keys(container, length)
  local keys, strings, others, sketches = {}, {}, {}, {}
  for key, value in next, container do
    if type(key) == "string" then
      strings[#strings + 1] = key
    elseif type(key) ~= "number" then
      others[#others + 1], sketches[key] = key, self:sketch(key) .. ":" .. self:sketch(value)
    elseif key < 1 or key > length or math.type(key) == "float" then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys)
  table.sort(strings)
  table.sort(others, function(a, b)
    return sketches[a] < sketches[b]
  end)
  table.move(strings, 1, #strings, #keys + 1, keys)
  return table.move(others, 1, #others, #keys + 1, keys)
end

---@param container table
function Walk:table(container)
  local length = 0
  while rawget(container, length + 1) ~= nil do
    length = length + 1
    self:value(rawget(container, length))
  end
  self:write ";"
  for _, key in ipairs(self:sorted_keys(container, length)) do
    self:value(key)
    self:value(rawget(container, key))
  end
  self:value(debug.getmetatable(container))
end

--- What a program has added to one of Lua's libraries, or to nimber.
---@param library table
---@param name string
function Walk:additions(library, name)
  if name == "package" or name:find "^nimber%." then return end
  local added = {}
  for key, value in next, library do
    local known = names.of(value) or ""
    local is_own = known == ("%s.%s"):format(name, key)
      or type(value) == "userdata"
      or name == "nimber" and (key == "version" or known:find "^nimber")
    if not is_own then added[key] = value end
  end
  self:table(added)
end

--- The rule would load it in any case, and then be looked at with it.
---@param module string
local function load_module(module)
  pcall(require, module)
  names.update()
end

--- One of nimber's own functions goes by its name if it has one. Else it may hold a game's data,
--- but it fetches nothing.
---@param lua_function function
function Walk:closure(lua_function)
  local is_own = core.is_own_function(lua_function)
  local name = is_own and names.in_own_module(lua_function)
  if name then return self:write(name) end
  self:write(code.digest(lua_function))
  core.each_read(lua_function, function(value)
    local known = is_own and names.of(value)
    if known then return self:write(known) end
    self:value(value)
  end, load_module)
end

---@param c_function function
function Walk:c_function(c_function)
  local event = names.of_string_event(c_function)
  if event then return self:write(event) end
  local name = names.in_modules(c_function)
  if not name:find "^nimber%." then
    self.gap = self.gap or name == "" and "a function written in C" or name:match "%S+"
  end
  self:value(name)
  for index = 1, debug.getinfo(c_function, "u").nups do
    self:value((select(2, debug.getupvalue(c_function, index))))
  end
end

---@param rules table
function Walk:rules(rules)
  local fields = {}
  for field, value in next, rules do
    fields[field] = not IDLE_FIELDS[field] and value or nil
  end
  self:table(fields)
end

--- A game that the rules ask about.
---@param game nimber.Game
function Walk:game(game)
  local definition = core.definition(game) or {}
  self:value(core.identify(game))
  self:value(game.misere)
  for _, field in ipairs { "id", "version", "start" } do
    self:value(definition[field])
  end
  self:rules(self.rules_of(game))
end

---@param position nimber.Position
function Walk:position(position)
  self:value(position.is_misere)
  for _, part in ipairs(position.parts or { position }) do
    self:value(part.game)
    local state = part.state
    self:value(core.has_object(state) and state or core.format(state))
  end
end

--- Of other userdata, only the type shows, and the text if that holds no address.
---@param object any
function Walk:opaque(object)
  local kind = getmetatable(object)
  local is_own = type(kind) == "string" and kind:find "^nimber%."
  local is_output = io and (object == io.stdout or object == io.stderr)
  if not (is_output or is_own) then
    self.gap = self.gap or type(object) == "thread" and "a coroutine" or core.describe(object)
  end
  self:value(core.describe(object))
  local is_shown, text = pcall(tostring, object)
  if is_shown and not text:find(("%p"):format(object), 1, true) and not text:find "0x%x%x%x%x" then
    self:value(text)
  end
end

---@param object any
function Walk:contents(object)
  local name, kind = names.of(object), core.type(object)
  self:write(name or kind or type(object))
  if name then
    local fetches = FETCHES[name]
    if fetches == nil then fetches = FETCHES[name:match "^%w*"] end
    if fetches then
      self.gap = self.gap or name == "require" and "require with a computed name" or name
    end
    if type(object) == "table" then self:additions(object, name) end
  elseif kind == "game" then
    self:game(object)
  elseif kind == "position" then
    self:position(object)
  elseif type(object) == "table" then
    self:table(object)
  elseif names.is_c_function(object) then
    self:c_function(object)
  elseif type(object) == "function" then
    self:closure(object)
  else
    self:opaque(object)
  end
end

---@param game nimber.Game
---@return string digest 16 hexadecimal digits
function Walk:all(game)
  names.update()
  self:rules(self.rules_of(game))
  for _, object in ipairs(self.queue) do
    self:contents(object)
  end
  return self:digest()
end

local fingerprint = { Walk = Walk }

---@param game nimber.Game
---@param rules_of fun(game: nimber.Game): table
---@return nimber.book.Print
function fingerprint.of(game, rules_of)
  local walk = Walk:new(rules_of)
  walk:write "second form"
  local digest = walk:all(game)
  return { fingerprint = digest, gap = walk.gap }
end

return fingerprint
