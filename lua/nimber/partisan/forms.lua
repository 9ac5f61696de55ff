--- Partisan values as Lua objects, and the arithmetic that the core does for them. There is one
--- object for each value, so values compare with == and can be the keys of tables.
local core = require "nimber.core"
local errors = require "nimber.errors"

local forms = {}

--- The metatable, which nimber.partisan fills in.
forms.Value = core.value_type

--- Every value holds its store, so the core's table goes when the last value and memo do.
---@class nimber.partisan.Store
---@field table any the core's
---@field values table<integer, nimber.Value>
---@field game? nimber.Game in which its values are played

local current = setmetatable({}, { __mode = "v" })

---@return nimber.partisan.Store
function forms.store()
  local store = current.store
    or { table = core.value_table(), values = setmetatable({}, { __mode = "v" }) }
  current.store = store
  return store
end

---@param store nimber.partisan.Store
---@param id integer
---@return nimber.Value
function forms.by_id(store, id)
  local value = store.values[id] or setmetatable({ id = id, store = store }, forms.Value)
  store.values[id] = value
  return value
end
local by_id = forms.by_id

---@param whole integer
---@param fraction? integer its bits, from the half down
---@param ups? integer
---@param star? integer
---@return nimber.Value
function forms.simple(whole, fraction, ups, star)
  local store = forms.store()
  return by_id(store, store.table:of_simple(whole, fraction or 0, ups or 0, star or 0))
end

---@param position nimber.Position
---@param limits? nimber.Limits
---@return nimber.Value
function forms.of_position(position, limits)
  local store = forms.store()
  return by_id(store, store.table:of_position(position, limits))
end

---@param left nimber.Value[]
---@param right nimber.Value[]
---@return nimber.Value
function forms.of_options(left, right)
  local store, ids = forms.store(), {}
  for index, option in ipairs(left) do
    ids[index] = option.id
  end
  for index, option in ipairs(right) do
    ids[#left + index] = option.id
  end
  return by_id(store, store.table:of_options(ids, #left))
end

---@param value nimber.Value
---@param is_rights? boolean
---@return nimber.Value[]
function forms.options(value, is_rights)
  local options = value.store.table:options(value.id, is_rights)
  for index, id in ipairs(options) do
    options[index] = by_id(value.store, id)
  end
  return options
end

---@param a nimber.Value
---@param b nimber.Value
---@return nimber.Value
function forms.add(a, b)
  return by_id(a.store, a.store.table:add(a.id, b.id))
end

---@param value nimber.Value
---@return nimber.Value
function forms.negate(value)
  return by_id(value.store, value.store.table:negate(value.id))
end

---@param count integer
---@param value nimber.Value
---@return nimber.Value
function forms.times(count, value)
  local product = forms.simple(0)
  if count < 0 then
    count, value = -count, forms.negate(value)
  end
  while count ~= 0 do
    if count & 1 == 1 then product = forms.add(product, value) end
    count = count >> 1
    if count ~= 0 then value = forms.add(value, value) end
  end
  return product
end

---@param a nimber.Value
---@param b nimber.Value
---@return boolean
function forms.at_most(a, b)
  return a.store.table:at_most(a.id, b.id)
end

---@class nimber.partisan.Facts
---@field is_simple boolean a number, plus `ups` ups, plus the nimber `star`
---@field is_number boolean
---@field is_all_small boolean
---@field ups integer
---@field star integer
---@field whole integer of Left's stop, rounded down
---@field fraction integer

---@param value nimber.Value
---@return nimber.partisan.Facts
function forms.facts(value)
  local is_simple, is_all_small, ups, star, whole, fraction = value.store.table:describe(value.id)
  return {
    is_simple = is_simple,
    is_number = is_simple and ups == 0 and star == 0,
    is_all_small = is_all_small,
    ups = ups,
    star = star,
    whole = whole,
    fraction = fraction,
  }
end

---@param value nimber.Value
---@return nimber.Value left
---@return nimber.Value right
function forms.stops(value)
  local facts = { value.store.table:describe(value.id) }
  return forms.simple(facts[5], facts[6]), forms.simple(facts[7], facts[8])
end

--- The k of a number's denominator 2^k.
---@param fraction integer
---@return integer
function forms.exponent(fraction)
  local exponent = 0
  while fraction << exponent ~= 0 do
    exponent = exponent + 1
  end
  return exponent
end

-- Enough for any form that text can give, and few enough for Lua's memory.
local MOST_DEPTH = 1 << 22

--- Computes something of a value from the same of its options, without recursion.
---@param value nimber.Value
---@param directly fun(value: nimber.Value): any nil unless its options are not needed
---@param combine fun(left: any[], right: any[], value: nimber.Value): any
---@param known? table<nimber.Value, any>
---@return any
function forms.fold(value, directly, combine, known)
  known = known or {}
  local stack, opened = { value }, {}
  while stack[1] do
    local top = stack[#stack]
    local sides = opened[top]
    known[top] = known[top] or not sides and directly(top) or nil
    if known[top] then
      stack[#stack] = nil
    elseif sides then
      for _, options in ipairs(sides) do
        for index, option in ipairs(options) do
          options[index] = known[option]
        end
      end
      known[top], opened[top] = combine(sides[1], sides[2], top), nil
    else
      opened[top] = { forms.options(top), forms.options(top, true) }
      for _, options in ipairs(opened[top]) do
        table.move(options, 1, #options, #stack + 1, stack)
      end
      if #stack > MOST_DEPTH then
        errors.exceed("size", "more than the limit of %d forms wait for their options", MOST_DEPTH)
      end
    end
  end
  return known[value]
end

---@param values nimber.Value[] these are replaced
---@param amount nimber.Value
---@return nimber.Value[]
function forms.shift(values, amount)
  for index, value in ipairs(values) do
    values[index] = forms.add(value, amount)
  end
  return values
end

return forms
