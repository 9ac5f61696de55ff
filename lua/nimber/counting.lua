--- Counting positions by their Grundy values: game:histogram, nimber.count_sums and nimber.mex.
local budget = require "nimber.budget"
local core = require "nimber.core"
local errors = require "nimber.errors"

local counting = {}

local CHUNK = 1 << 16
-- A histogram has at most 2^MOST_BITS values.
local MOST_BITS = 22
local STEPS_PER_CHECK = 1 << 10

--- How many positions have each Grundy value. A value other than 0 that none has is left out.
---@alias nimber.Histogram table<integer, integer>

--- A proved period, if one shows before `last`.
---@param game nimber.Game
---@param last integer
---@param remaining fun(): nimber.Limits?
---@return nimber.Period?
local function proved_period(game, last, remaining)
  local limits, heaps = remaining() or {}, CHUNK // 16
  if limits.shortcuts == false or game.misere or not core.proves_periods(game) then return nil end
  while heaps < last do
    local period = core.period(game, heaps, remaining())
    if period and period.proved then return period end
    heaps = heaps < last // 4 and heaps * 4 or last
  end
end

---@param game nimber.Game
---@param first integer
---@param last integer
---@param limits? nimber.Limits
---@return nimber.Histogram
function counting.histogram(game, first, last, limits)
  local remaining, counts, values = budget.enforce(limits), { [0] = 0 }, 1
  core.tally(game, 1, 0, counts, 1, limits)
  first, last = core.check_integer(first, "first"), core.check_integer(last, "last")
  if last < first then return counts end
  if last - first + 1 <= 0 then
    errors.exceed("size", "the range is past the limit of 2^63 - 1 states")
  end
  local function add(from, to, weight)
    for start = from, to, CHUNK do
      local stop = start + math.min(to - start, CHUNK - 1)
      values = values + core.tally(game, start, stop, counts, weight, remaining())
      if values > 1 << MOST_BITS then
        errors.exceed("size", "the histogram is past the limit of 2^%d values", MOST_BITS)
      end
    end
  end
  local period = first >= 0 and last - first > CHUNK and proved_period(game, last, remaining)
  if period then
    local periods = (last - math.max(first, period.start) + 1) // period.length
    if periods > 0 then add(period.start, period.start + period.length - 1, periods) end
    last = last - math.max(periods, 0) * period.length
  end
  add(first, last, 1)
  return counts
end

--- The values that sums can have, numbered so that XOR is kept. Sparse values then cost no more
--- than small ones.
---@class nimber.ValueSpace
---@field basis integer[] none of which has the lowest bit of an earlier one
local Space = {}
Space.__index = Space

--- The number of a value, which joins the space if need be.
---@param value integer
---@return integer
function Space:number(value)
  local number = 0
  for index, vector in ipairs(self.basis) do
    if value & vector & -vector ~= 0 then
      value, number = value ~ vector, number | 1 << index - 1
    end
  end
  if value == 0 then return number end
  if #self.basis == MOST_BITS then
    errors.exceed("size", "the sums are past the limit of 2^%d values", MOST_BITS)
  end
  table.insert(self.basis, value)
  return number | 1 << #self.basis - 1
end

---@return integer[] values by their numbers, from 0
function Space:values()
  local values = { [0] = 0 }
  for index, vector in ipairs(self.basis) do
    local bit = 1 << index - 1
    for number = 0, bit - 1 do
      values[bit + number] = values[number] ~ vector
    end
  end
  return values
end

---@param histogram any
---@param space nimber.ValueSpace
---@param step fun()
---@return nimber.Histogram numbered
---@return number total
local function renumber(histogram, space, step)
  if type(histogram) ~= "table" then
    errors.raise("argument", "a histogram must be a table, not %s", core.describe(histogram))
  end
  local numbered, total = {}, 0.0
  for key, count in next, histogram do
    local value = core.check_integer(key, "a value in a histogram", 0)
    count = core.check_integer(count, "a count in a histogram", 0)
    if count > 0 then numbered[space:number(value)] = count end
    total = total + count
    step()
  end
  return numbered, total
end

--- The histograms, and how many parts each stands for.
---@param given any
---@param k any
---@return any[]
---@return integer
local function parts_of(given, k)
  if type(given) ~= "table" or type(given[1]) ~= "table" then
    return { given }, core.check_integer(k, "k", 0)
  end
  if k ~= nil and k ~= #given then
    local text = "with an array of %d histograms k must be %d or nil, not %s"
    errors.raise("argument", text, #given, #given, core.describe(k))
  end
  return given, 1
end

---@param given nimber.Histogram|nimber.Histogram[]
---@param k? integer
---@param modulo? integer
---@return nimber.Histogram
function counting.count_sums(given, k, modulo)
  local histograms, copies = parts_of(given, k)
  local started, steps = core.now(), 0
  local function step()
    steps = steps + 1
    if steps % STEPS_PER_CHECK == 0 then core.check_time(started) end
  end
  if modulo ~= nil then modulo = core.check_integer(modulo, "modulo", 1) end
  local space, numbered, total_bits = setmetatable({ basis = {} }, Space), {}, 0
  for index = 1, #histograms do
    local total
    numbered[index], total = renumber(histograms[index], space, step)
    total_bits = total_bits + (copies > 0 and copies * math.log(total, 2) or 0)
  end
  -- With any more sums than this, some value must have too many.
  local may_fit = modulo or total_bits <= 64 + #space.basis
  local sums = may_fit and core.count_sums(numbered, #space.basis, copies, modulo, started)
  if not sums then
    errors.exceed("size", "a count is past the limit of 2^63 - 1; give a modulus")
  end
  ---@cast sums table
  local counts = { [0] = 0 }
  for number, value in pairs(space:values()) do
    if sums[number] ~= 0 then counts[value] = sums[number] end
    step()
  end
  return counts
end

---@param values integer[]
---@return integer
function counting.mex(values)
  if type(values) ~= "table" then
    errors.raise("argument", "mex takes an array of values, not %s", core.describe(values))
  end
  local seen, least = {}, 0
  for _, value in next, values do
    seen[core.check_integer(value, "a value", 0)] = true
  end
  while seen[least] do
    least = least + 1
  end
  return least
end

return counting
