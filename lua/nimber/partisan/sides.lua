--- A definition with `left` and `right` in the place of `moves`.
local core = require "nimber.core"
local errors = require "nimber.errors"

local over = core.over

-- A move with these points tells the core that Right's options follow.
local BAR = math.mininteger

local CLOSED_FORMS = { "grundy", "loses", "moves_to_value", "moves_with_label", "estimate" }

---@param left nimber.MovesRule
---@param right nimber.MovesRule
---@return nimber.MovesRule
local function both(left, right)
  return function(state, move)
    local of_left = left(state, move)
    move(over, nil, BAR)
    local of_right = right(state, move)
    if type(of_left) == "table" or type(of_right) == "table" then
      error("left and right must call move(next) for each option, not return a table", 0)
    end
  end
end

---@param rules nimber.Definition
---@return nimber.Definition
return function(rules)
  for _, name in ipairs { "left", "right" } do
    local rule = rawget(rules, name)
    if type(rule) ~= "function" then
      errors.raise("argument", "%s must be a function, not %s", name, core.describe(rule))
    end
    local shape = debug and debug.getinfo(rule, "u")
    if shape and shape.nparams == 1 and not shape.isvararg then
      errors.raise("argument", "%s must take the state and move: function(state, move)", name)
    end
  end
  if rawget(rules, "moves") ~= nil then
    errors.raise("argument", "a game has either moves, or left and right")
  end
  for _, name in ipairs(CLOSED_FORMS) do
    if rawget(rules, name) ~= nil then
      errors.raise("unsupported", "left and right exclude %s: no one is to move", name)
    end
  end
  local definition = {}
  for field, value in next, rules do
    definition[field] = value
  end
  definition.moves, definition.partisan = both(rules.left, rules.right), nil
  return definition
end
