--- Finds how the end of a sequence repeats.
local repetition = {}

-- A pattern counts once it covers half of the terms, and has been seen this many times.
local LEAST_REPEATS, LEAST_TERMS = 3, 6

--- The longest tail that repeats, by Knuth, Morris and Pratt's borders of the reversed sequence.
---@param terms any[]
---@return integer? start the index at which the tail begins
---@return integer length its least period
function repetition.find(terms)
  local count, borders, border = #terms, { 0 }, 0
  local tail, length = 0, 0
  for size = 2, count do
    local term = terms[count + 1 - size]
    while border > 0 and terms[count - border] ~= term do
      border = borders[border]
    end
    if terms[count - border] == term then border = border + 1 end
    borders[size] = border
    if size >= LEAST_REPEATS * (size - border) then
      tail, length = size, size - border
    end
  end
  return tail >= math.max(count / 2, LEAST_TERMS) and count + 1 - tail or nil, length
end

--- The same for numbers that rise by a fixed amount, the saltus, with each period.
---@param terms any[]
---@return integer? start
---@return integer length
---@return integer saltus
function repetition.find_arithmetic(terms)
  local steps = {}
  for index = 1, #terms - 1 do
    local this, following = terms[index], terms[index + 1]
    local is_step = math.type(this) and math.type(following)
    -- NaN equals nothing, so no pattern spans a term that is not a number.
    steps[index] = is_step and following - this or 0 / 0
  end
  local start, length = repetition.find(steps)
  return start, length, start and terms[start + length] - terms[start] or 0
end

--- Restates a set that has this period from `start` on, with the least modulus and start.
---@param members table<integer, boolean> known from `first` to the end of one period
---@param first integer
---@param start integer
---@param length integer
---@return { start: integer, modulus: integer, residues: integer[] }
function repetition.residues(members, first, start, length)
  local function has_period(modulus)
    if length % modulus ~= 0 then return false end
    for n = start, start + length - modulus - 1 do
      if members[n] ~= members[n + modulus] then return false end
    end
    return true
  end
  local modulus, residues = 1, {}
  while not has_period(modulus) do
    modulus = modulus + 1
  end
  while start > first and members[start - 1] == members[start - 1 + modulus] do
    start = start - 1
  end
  for n = start, start + modulus - 1 do
    if members[n] then residues[#residues + 1] = n % modulus end
  end
  table.sort(residues)
  return { start = start, modulus = modulus, residues = residues }
end

return repetition
