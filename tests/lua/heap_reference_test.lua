-- Heap games against published values. The long rows are in tests/bench/heaps.lua.

local nimber = require "nimber"
local support = require "support"

local same, games = support.assert_same, nimber.games

local function numbers(text)
  local list = {}
  for number in text:gmatch "%d+" do
    table.insert(list, math.tointeger(number))
  end
  return list
end

local function is_fibonacci(amount)
  local a, b = 1, 2
  while a < amount do
    a, b = b, a + b
  end
  return a == amount
end

local function hexadecimal_3f(n, move)
  if n >= 1 then move(n - 1) end
  for a = 0, n - 2 do
    for b = a, n - 2 - a do
      move(nimber.sum(a, b, n - 2 - a - b))
    end
  end
end

local OUTSIDE_THE_CATALOG = {
  subtract_a_fibonacci = nimber.subtraction(is_fibonacci),
  subtract_2_3_7 = nimber.subtraction { 2, 3, 7 },
  hex_3F = nimber.game(hexadecimal_3f),
}

-- Each gives the `count` numbers that a row of its kind lists, the last of which is `last`.
local KINDS = {}

function KINDS.grundy(game, first, count)
  return table.move(game:values(first, first + count - 1), first, first + count - 1, 1, {})
end

function KINDS.grundy_even(game, first, count)
  local list = {}
  for i = 1, count do
    list[i] = game(first + 2 * (i - 1)):grundy()
  end
  return list
end

function KINDS.zeros(game, first, _, last)
  local list = {}
  for heap = first, last do
    if not game(heap):wins() then table.insert(list, heap) end
  end
  return list
end

function KINDS.first_heap(game, first, _, last)
  local list, values = {}, game:values(first, last)
  for heap = first, last do
    list[values[heap] + 1] = list[values[heap] + 1] or heap
  end
  return list
end

function test_the_published_sequences()
  for _, row in ipairs(support.reference("heap_sequences", "text")) do
    local game = games[row.name] and games[row.name](0).game
      or OUTSIDE_THE_CATALOG[row.name]
      or nimber.octal(row.rule)
    local expected = numbers(row.values)
    local actual = KINDS[row.kind](game, math.tointeger(row.first), #expected, expected[#expected])
    same(actual, expected, row.name .. " " .. row.kind)
  end
end

function test_the_published_periods()
  for _, row in ipairs(support.reference("octal_periods", "text")) do
    local start, length = math.tointeger(row.preperiod), math.tointeger(row.period)
    if start + length < 1e6 then
      local game, expected = nimber.octal(row.code), numbers(row.values)
      same(game:period(), { start = start, length = length, proved = true }, row.code)
      same(KINDS.grundy(game, 0, #expected), expected, row.code)
    end
  end
end

function test_the_published_histograms()
  for _, row in ipairs(support.reference("octal_histograms", "text")) do
    local last, counts = math.tointeger(row.N), {}
    if last <= 65536 then
      for value = 0, math.tointeger(row.max) do
        counts[value + 1] = 0
      end
      for _, value in ipairs(nimber.octal(row.code):values(1, last)) do
        counts[value + 1] = counts[value + 1] + 1
      end
      same(counts, numbers(row.counts), row.code .. " to " .. last)
    end
  end
end
