--- What is computed from a value's options: its birthday, its atomic weight, which measures its
--- infinitesimal part, and its reduced form, which leaves that part out.
local errors = require "nimber.errors"
local forms = require "nimber.partisan.forms"

local measures = {}

---@param left integer[]
---@param right integer[]
---@return integer
local function largest(left, right)
  local most = 0
  for _, numbers in ipairs { left, right } do
    for _, number in ipairs(numbers) do
      most = math.max(most, number)
    end
  end
  return most
end

--- A nimber that play in the game never reaches.
---@param value nimber.Value
---@return nimber.Value
local function far_star(value)
  local star = forms.fold(value, function(game)
    local facts = forms.facts(game)
    return facts.is_simple and facts.star | 1 or nil
  end, largest)
  return forms.simple(0, 0, 0, star + 1)
end

--- The largest integer that is at least none of the games.
---@param games nimber.Value[]
---@return nimber.Value
local function integer_below(games)
  local least
  for _, game in ipairs(games) do
    local integer = forms.simple(forms.facts(game).whole)
    if game <= integer then integer = integer - 1 end
    if not least or integer < least then least = integer end
  end
  return least
end

--- The atomic weight calculus.
---@param value nimber.Value all small
---@return nimber.Value
local function weight_of_all_small(value)
  local star, two = far_star(value), forms.simple(2)
  return forms.fold(value, function(game)
    local facts = forms.facts(game)
    return facts.is_simple and forms.simple(facts.ups) or nil
  end, function(left, right, game)
    local weight = forms.of_options(forms.shift(left, -two), forms.shift(right, two))
    local facts = forms.facts(weight)
    if not facts.is_number or facts.fraction ~= 0 then return weight end
    if star < game then return integer_below(right) end
    if game:compare(star) ~= "<" then return forms.simple(0) end
    for index, option in ipairs(left) do
      left[index] = -option
    end
    return -integer_below(left)
  end)
end

--- By the definition: G weighs n if G less n ups lies between down and up, each with a far star.
---@param value nimber.Value infinitesimal
---@return nimber.Value?
local function whole_weight(value)
  local star, high = forms.facts(far_star(value)).star, math.min(value:birthday(), 1 << 40) + 2
  local low = -high
  while low <= high do
    local middle = (low + high) // 2
    if value:compare(forms.simple(0, 0, middle + 1, star)) ~= "<" then
      low = middle + 1
    elseif value:compare(forms.simple(0, 0, middle - 1, star)) ~= ">" then
      high = middle - 1
    else
      return forms.simple(middle)
    end
  end
end

---@param value nimber.Value
---@return nimber.Value
function measures.atomic_weight(value)
  if forms.facts(value).is_all_small then return weight_of_all_small(value) end
  local left, right = forms.stops(value)
  if left ~= right or left ~= forms.simple(0) then
    errors.raise("unsupported", "the value has no atomic weight, since it is not infinitesimal")
  end
  local message = "the value is not all small, and no integer is its atomic weight"
  return whole_weight(value) or errors.raise("unsupported", message) --[[@as nimber.Value]]
end

--- Whether `a` is as good as `b` for the player, but for an infinitesimal.
---@param is_right boolean
---@param a nimber.Value
---@param b nimber.Value
---@return boolean
local function is_nearly_as_good(is_right, a, b)
  return select(2, forms.stops(is_right and b - a or a - b)) >= 0
end

--- As for the canonical form, but comparisons ignore measures.
---@param game nimber.Value hot
---@param is_right boolean
---@param waiting nimber.Value[] its options, reduced
---@return nimber.Value[]
local function reduce_options(game, is_right, waiting)
  local unreversed, seen, kept = {}, {}, {}
  for _, option in ipairs(waiting) do
    local reversal
    local is_open = not seen[option] and not forms.facts(option).is_number
    for _, reply in ipairs(is_open and forms.options(option, not is_right) or {}) do
      reversal = reversal or is_nearly_as_good(not is_right, reply, game) and reply
    end
    local replacements = reversal and forms.options(reversal, is_right) or {}
    table.move(replacements, 1, #replacements, #waiting + 1, waiting)
    if not reversal and not seen[option] then table.insert(unreversed, option) end
    seen[option] = true
  end
  for _, option in ipairs(unreversed) do
    local is_dominated = false
    for _, other in ipairs(unreversed) do
      is_dominated = is_dominated or other ~= option and is_nearly_as_good(is_right, other, option)
    end
    if not is_dominated then table.insert(kept, option) end
  end
  return kept
end

---@param value nimber.Value
---@return nimber.Value
function measures.reduced(value)
  return forms.fold(value, function(game)
    local left, right = forms.stops(game)
    return left == right and left or nil
  end, function(left, right, game)
    return forms.of_options(reduce_options(game, false, left), reduce_options(game, true, right))
  end)
end

--- A number's days come first, and then those of the ups and the nimber beside it.
---@param facts nimber.partisan.Facts of a simple value
---@return integer
local function birthday_of_simple(facts)
  local days = math.abs(facts.whole)
  if facts.fraction ~= 0 then
    days = (facts.whole < 0 and days or days + 1) + forms.exponent(facts.fraction)
  end
  local ups, star = math.abs(facts.ups), facts.star
  if ups > 0 then star = math.max(star ~ ups & 1, 1) end
  if star > math.maxinteger - days - ups then
    errors.exceed("size", "the birthday does not fit in an integer")
  end
  return days + ups + star
end

---@param value nimber.Value
---@return integer
function measures.birthday(value)
  return forms.fold(value, function(game)
    local facts = forms.facts(game)
    return facts.is_simple and birthday_of_simple(facts) or nil
  end, function(left, right)
    local latest = largest(left, right)
    if latest == math.maxinteger then errors.exceed("size", "the birthday does not fit") end
    return latest + 1
  end)
end

return measures
