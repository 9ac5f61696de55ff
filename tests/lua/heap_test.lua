-- Heap games: their shortcuts against the generic search, huge heaps, periods, limits, bad input.

local nimber = require "nimber"
local support = require "support"

local same, raises = support.assert_same, support.assert_error
local games = nimber.games

local function random_code()
  local code = math.random(5) == 1 and "4." or "0."
  for _ = 1, math.random(4) do
    code = code .. math.random(0, 7)
  end
  return code
end

local function random_set()
  local amounts = {}
  for i = 1, math.random(4) do
    amounts[i] = math.random(12)
  end
  return amounts
end

local function random_game()
  local kind = math.random(8)
  if kind == 1 then return games.grundys_game(0).game end
  if kind == 2 then return games.laskers_nim(0).game end
  if kind == 3 then return games.subtract_a_square(0).game end
  if kind == 4 then return nimber.subtraction(random_set()) end
  return nimber.octal(random_code())
end

local function describe(moves)
  local texts = {}
  for i, move in ipairs(moves) do
    texts[i] = nimber.format(move.label) .. " " .. tostring(move.to)
  end
  return texts
end

local labels = support.labels

TestShortcuts = {}

function TestShortcuts.test_they_agree_with_the_generic_search()
  math.randomseed(4)
  for round = 1, 150 do
    local game = random_game()
    local heap = math.random(0, round % 3 == 0 and 150 or 30)
    local position = game(heap) + games.nim(math.random(0, math.random(0, heap)))
    local function answers(limits)
      game:clear()
      if not limits and round % 2 == 0 then game:period { heaps = 300 } end
      return {
        game:values(0, heap, limits),
        position:grundy(limits),
        describe(position:winning_moves(limits)),
        describe { position:winning_move(limits) },
      }
    end
    same(answers(), answers { shortcuts = false }, tostring(position))
  end
end

function TestShortcuts.test_laskers_nim_finds_every_move_to_every_value()
  for heap = 0, 40 do
    for other = 0, heap + 3 do
      local position = games.laskers_nim(heap) + games.nim(other)
      local plain = describe(position:winning_moves { shortcuts = false })
      same(describe(position:winning_moves()), plain, tostring(position))
    end
  end
end

function TestShortcuts.test_exactly_the_listed_labels_can_be_played()
  math.randomseed(5)
  for _ = 1, 60 do
    local position, listed = random_game()(math.random(0, 7)), {}
    for _, move in ipairs(position:moves()) do
      listed[nimber.format(move.label)] = move.to
    end
    local function try(label)
      local played, after = pcall(position.play, position, label)
      same(played, listed[nimber.format(label)] ~= nil)
      assert(not played or after == listed[nimber.format(label)])
    end
    for taken = -1, position.state + 1 do
      try(taken)
      for smaller = -1, position.state do
        try { taken, smaller, position.state - taken - smaller }
      end
    end
  end
end

TestRules = {}

function TestRules.test_labels_come_in_ascending_order()
  local expected = { { 1, 0, 3 }, { 1, 1, 2 }, { 2, 0, 2 }, { 2, 1, 1 } }
  same(labels(games.kayles(4):moves()), expected)
  same(labels(games.grundys_game(6):moves()), { { 0, 1, 5 }, { 0, 2, 4 } })
  same(labels(games.laskers_nim(2):moves()), { { 0, 1, 1 }, { 1, 0, 1 }, { 2, 0, 0 } })
  same(labels(nimber.subtraction { 4, 1, 3, 1 }(3):moves()), { 1, 3 })
  assert(games.kayles(4):play { 1, 1, 2 } == games.kayles(1) + games.kayles(2))
end

function TestRules.test_codes_read_as_people_write_them()
  for _, code in ipairs { "0.77", ".77", " 0.7700\r\n", "0·77", "·77", "0,77" } do
    same(nimber.octal(code).name, "0.77", code)
  end
  same(nimber.octal("4").name, "4.0")
  same(nimber.octal("0.0"):period(), { start = 0, length = 1, proved = true })
end

function TestRules.test_treblecross_is_the_game_on_a_strip()
  local strip = nimber.game {
    result = function(cells)
      return cells:find "xxx" and "loss" or nil
    end,
    moves = function(cells, move)
      for at in cells:gmatch "()%." do
        move(cells:sub(1, at - 1) .. "x" .. cells:sub(at + 1))
      end
    end,
  }
  for n = 3, 12 do
    same(games.treblecross(n):wins(), strip(("."):rep(n)):wins(), n)
  end
end

function TestRules.test_misere_play_is_searched()
  local game = nimber.octal("0.77", { misere = true, name = "misere kayles", start = 4 })
  same(game():wins(), false)
  for heap, value in pairs(game:values(0, 12)) do
    same(value, games.kayles(heap):misere():grundy())
  end
  same(game:values(0, 1), { [0] = 1, 0 })
end

TestHugeHeaps = {}

function TestHugeHeaps.test_a_period_answers_at_once()
  local limits = { positions = 1000 }
  local sticks = nimber.game(function(n, move)
    if n > 0 then move(n - 1) end
  end)
  for _, heap in ipairs { 10 ^ 15, math.maxinteger - 1, math.maxinteger } do
    same(games.kayles(heap):grundy(limits), games.kayles(72 + heap % 12):grundy())
    for _, position in ipairs {
      games.kayles(heap) + sticks(7),
      games.dawsons_chess(heap) + games.kayles(heap - 5) + games.nim(3),
      nimber.subtraction { 1, 2, 9 }(heap) + games.nim(4),
      games.laskers_nim(heap - 1) + games.kayles(heap),
    } do
      if not position:wins(limits) then position = position + games.nim(1) end
      local move = position:winning_move(limits)
      same(move.to:grundy(limits), 0)
      assert(position:play(move.label, move.part) == move.to)
    end
  end
  same(games.kayles(0).game:values(10 ^ 15, 10 ^ 15)[10 ^ 15], games.kayles(10 ^ 15):grundy())
end

function TestHugeHeaps.test_a_few_winning_moves_are_listed_and_countless_ones_refused()
  local position = games.kayles(10 ^ 15)
  raises("limit", "list of moves", position.moves, position)
  raises("limit", "list of moves", position.winning_moves, position)
  position = games.laskers_nim((1 << 60) - 2) + games.nim((1 << 60) - 4)
  raises("limit", "list of moves", position.winning_moves, position)
  same(labels(nimber.octal "0.33"(10 ^ 15):winning_moves()), { { 1, 0, 999999999999999 } })
end

function TestHugeHeaps.test_without_a_period_they_are_out_of_reach()
  for _, position in ipairs { games.grundys_game(10 ^ 15), games.subtract_a_square(10 ^ 15) } do
    raises("limit", "no theorem gives it a period", position.grundy, position)
  end
  local position = games.subtract_a_square(10 ^ 15)
  same(position:play(10 ^ 14).state, 900000000000000)
  raises("argument", "the legal moves are 1, 4, 9", position.play, position, 2)
  raises("limit", "cannot be listed", position.moves, position)
  position = games.laskers_nim(math.maxinteger)
  raises("limit", "does not fit", position.grundy, position)
end

function TestHugeHeaps.test_the_search_for_a_period_ends()
  support.skip_if_sanitized()
  local position = nimber.subtraction { 1, 1 << 40 }(10 ^ 15)
  raises("limit", "values prove no period", position.grundy, position)
end

TestPeriods = {}

local function least_period(values, last)
  for length = 1, last // 4 do
    local start = last - length + 1
    while start > 0 and values[start - 1] == values[start - 1 + length] do
      start = start - 1
    end
    if start < last // 2 then return { start = start, length = length, proved = true } end
  end
end

function TestPeriods.test_the_earliest_proof_is_right()
  math.randomseed(6)
  for round = 1, 120 do
    local game = round % 3 == 0 and nimber.subtraction(random_set()) or nimber.octal(random_code())
    for heaps = 0, 30 do
      local period = game:period { heaps = heaps }
      if period and period.proved then
        same(period, least_period(game:values(0, 130, { shortcuts = false }), 130), game.name)
        break
      end
    end
  end
end

function TestPeriods.test_a_pattern_is_not_a_proof()
  local function take_1_2_or_9(n, move)
    for _, take in ipairs { 1, 2, 9 } do
      if take <= n then move(n - take) end
    end
  end
  for game, proved in pairs {
    [nimber.subtraction { 1, 2, 9 }] = true,
    [nimber.game(take_1_2_or_9)] = false,
  } do
    same({ game:period { heaps = 8 } }, { { start = 0, length = 3, proved = false }, 8 })
    same({ game:period { heaps = 12 } }, { nil, 12 })
    same(game:period(), { start = 0, length = 10, proved = proved })
  end
  local misere = nimber.subtraction({ 1, 2 }, { misere = true })
  same(misere:period(), { start = 0, length = 3, proved = false })
  same(games.laskers_nim(0).game:period(), nil)
  same(games.grundys_game(0).game:period { heaps = 1e4 }, nil)
end

TestLimits = {}

function TestLimits.test_each_stops_the_sequence_and_loses_nothing()
  local expected, game = games.officers(20000):grundy(), nimber.octal "0.6"
  local position = game(20000)
  raises("limit", "positions", position.grundy, position, { positions = 3000 })
  same(game:stats().positions, 3000)
  raises("limit", "seconds", position.grundy, position, { seconds = 1e-9 })
  raises("limit", "memory", position.grundy, position, { memory = 1000 })
  raises("cancelled", "progress", game.period, game, {
    progress = function()
      return false
    end,
  })
  same(position:grundy { positions = 17001 }, expected)
  game:clear()
  same(game:stats(), { positions = 0, bytes = 0, native = true })
end

function TestLimits.test_work_goes_on_wherever_memory_ran_out()
  local game, memory, failures = nimber.octal "0.16", 1000, 0
  while true do
    local done, problem = pcall(game.period, game, { heaps = 9000, memory = memory })
    if done then break end
    same(problem.limit, "memory")
    memory, failures = memory + 1000 + memory // 50, failures + 1
  end
  assert(failures > 10)
  same(game:values(0, 9000), nimber.octal("0.16"):values(0, 9000))
end

function TestLimits.test_a_search_pauses_and_goes_on()
  local search, steps, outcome = nimber.octal "0.127"(10 ^ 15):search(), 0, nil
  while not outcome do
    outcome, steps = search:step(0), steps + 1
  end
  same(outcome, nimber.octal "0.127"(10 ^ 15):outcome())
  assert(steps > 10)
end

function TestLimits.test_a_predicate_is_guarded_like_any_rule()
  local broken, game = true, nil
  game = nimber.subtraction(function(amount)
    if amount == 5 and broken then error "not five" end
    if amount == 7 then game(3):grundy() end
    return amount < 3
  end)
  raises("rule", "not five", game.values, game, 0, 6)
  broken = false
  same(game(6):grundy(), 0)
  raises("rule", "inside its own rules", game.values, game, 0, 7)
  game = nimber.subtraction(function(amount)
    return amount % 2
  end)
  raises("rule", "true or false", game.values, game, 0, 7)
  game = nimber.subtraction(function()
    repeat
    until false
  end)
  raises("limit", "seconds", game.values, game, 0, 7, { seconds = 0.01 })
end

function test_bad_input_is_pointed_at()
  raises("argument", '"G" at character 4', nimber.octal, "0.7G")
  raises("argument", '"é" at character 4', nimber.octal, "0·7é")
  raises("argument", '"1" at character 1', nimber.octal, "1.7")
  raises("argument", '"7" at character 1', nimber.octal, "77")
  raises("argument", '"." at character 4', nimber.octal, "0.7.7")
  raises("argument", "no digits", nimber.octal, " . ")
  raises("argument", "limit of 1000 digits", nimber.octal, "0." .. ("7"):rep(1001))
  raises("argument", "a string such as", nimber.octal, 0.77)
  raises("argument", "a string such as", nimber.octal, "0.7\0007")
  raises("argument", 'did you mean "misere"', nimber.octal, "0.7", { misery = true })
  raises("argument", "empty", nimber.subtraction, {})
  raises("argument", "amount 2 of", nimber.subtraction, { 1, 0 })
  raises("argument", "amount 3 of", nimber.subtraction, { 1, 2, 2.5 })
  raises("argument", "array of amounts or a function", nimber.subtraction, 3)
  raises("argument", "from 0 up", games.kayles, -1)
  raises("argument", "must fit", games.treblecross, math.maxinteger)
  local game = nimber.octal "0.77"
  raises("state", "a heap is an integer from 0 up", game, { 3 })
  raises("state", "not -2", game.values, game, -2, 3)
  raises("argument", "heaps must be", game.period, game, { heaps = -1 })
  raises("argument", 'did you mean "heaps"', game.period, game, { heap = 9 })
  raises("argument", "takes a table", game.period, game, 100)
  local loopy = nimber.game { moves = print, loopy = true }
  raises("unsupported", "period needs Grundy values", loopy.period, loopy)
end
