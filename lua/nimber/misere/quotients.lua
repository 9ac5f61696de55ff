--- game:quotient and nimber.quotient.
local core = require "nimber.core"
local errors = require "nimber.errors"
local heaps = require "nimber.heaps"
local presentation = require "nimber.misere.presentation"

local quotients = {}

---@class nimber.HiddenQuotient
---@field handle userdata
---@field subject any keeps the games alive
---@field names string[] by element
---@field numbers table<string, integer> the elements, by name
---@field revision? integer of the rules of a heap game

---@type table<nimber.Quotient, nimber.HiddenQuotient>
local hidden = setmetatable({}, { __mode = "k" })

local methods = {}
local Quotient = { __name = "nimber.quotient", __index = methods, __tostring = presentation.text }

local function hidden_of(quotient)
  return hidden[quotient] or errors.raise("argument", "call a quotient's methods with a colon")
end

function methods:of(position, limits)
  local own = hidden_of(self)
  if own.revision and own.revision ~= core.look(own.subject) then
    errors.raise("argument", "this quotient is no longer valid, because its rules have changed")
  end
  return own.names[core.element_of(own.handle, position, limits)]
end

function methods:product(...)
  local own, product = hidden_of(self), 0
  for index = 1, select("#", ...) do
    local name = select(index, ...)
    if not own.numbers[name] then
      errors.raise("argument", "%s is no element of this quotient", core.describe(name))
    end
    product = core.multiply_elements(own.handle, product, own.numbers[name])
  end
  return own.names[product]
end

---@param handle userdata
---@param subject nimber.Game|nimber.Position[]
---@return nimber.Quotient? quotient nil if the handle is empty
local function describe(handle, subject)
  local facts = core.describe_quotient(handle)
  if not facts then return nil end
  local names, relations = presentation.find(facts.generators, function(a, b)
    return core.multiply_elements(handle, a, b)
  end)
  local quotient = {
    order = facts.order,
    relations = relations,
    elements = {},
    losing = {},
    generators = {},
    heaps = {},
  }
  local numbers, first = {}, type(subject) == "table" and 1 or 0
  for element = 0, facts.order - 1 do
    local name = names[element] or errors.raise("storage", "a stored quotient is malformed")
    quotient.elements[element + 1], numbers[name] = name, element
    if facts.is_losing[element] then table.insert(quotient.losing, name) end
  end
  for index, element in ipairs(facts.generators) do
    quotient.generators[index] = names[element]
  end
  for index, element in ipairs(facts.heaps) do
    quotient.heaps[first + index - 1] = names[element]
  end
  if facts.length > 0 then
    quotient.period = { start = facts.start, length = facts.length, proved = facts.proved }
  end
  hidden[quotient] = { handle = handle, subject = subject, names = names, numbers = numbers }
  -- The core sees for itself that positions are of a game that has been cleared, but not heaps.
  hidden[quotient].revision = type(subject) ~= "table" and core.look(subject) or nil
  return setmetatable(quotient, Quotient)
end

---@param subject nimber.Game|nimber.Position[]
---@param options table
---@param limits nimber.Limits
---@return nimber.Quotient
local function find(subject, options, limits)
  local handle = core.new_quotient()
  local ok, failure =
    pcall(core.find_quotient, handle, subject, options.heaps, options.order, limits)
  local quotient = describe(handle, subject)
  if ok then return assert(quotient) end
  if errors.has_code(failure, "limit") or errors.has_code(failure, "cancelled") then
    rawset(failure --[[@as table]], "partial", quotient)
  end
  error(failure, 0)
end

---@param game nimber.Game
---@param first? nimber.QuotientOptions
---@param second? nimber.Limits
---@return nimber.Quotient
function quotients.of_heaps(game, first, second)
  if core.type(game) ~= "game" then
    errors.raise("argument", "write game:quotient(), with a colon")
  end
  return find(game, heaps.read_options("quotient", { "heaps", "order" }, first, second))
end

---@param positions nimber.Position[]
---@param options? nimber.QuotientOptions
---@return nimber.Quotient
function quotients.of_positions(positions, options)
  if type(positions) ~= "table" then
    errors.raise(
      "argument",
      "quotient takes an array of positions, not %s",
      core.describe(positions)
    )
  end
  local copy = table.move(positions, 1, #positions, 1, {})
  for key in pairs(positions) do
    if not copy[key] then
      errors.raise(
        "argument",
        "the positions must be an array, but have the key %s; options go in a second table",
        core.describe(key)
      )
    end
  end
  return find(copy, heaps.read_options("quotient", { "order" }, options))
end

return quotients
