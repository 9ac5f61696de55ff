-- Canonical forms, the genus and quotients, against published values and the generic search.

local nimber = require "nimber"
local support = require "support"

local same, fails = support.assert_same, support.assert_error
local nim = nimber.games.nim
local SEARCH = { shortcuts = false }

local function sum_of(game, heaps)
  local sum = game(heaps[1])
  for index = 2, #heaps do
    sum = sum + game(heaps[index])
  end
  return sum
end

local function set_of(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

local function random_code(digits)
  local code = math.random(6) == 1 and "4." or "0."
  for _ = 1, math.random(2, 3) do
    code = code .. ("%X"):format(math.random(0, digits - 1))
  end
  return code
end

local function random_heaps(largest, count)
  local heaps = {}
  for index = 1, math.random(count) do
    heaps[index] = math.random(0, largest)
  end
  return heaps
end

local function graph_game(options)
  return nimber.game {
    moves = function(node, move)
      for _, option in ipairs(options[node]) do
        move(option)
      end
    end,
  }
end

local function random_graph(size)
  local options = {}
  for node = 0, size do
    options[node] = {}
    for lower = 0, node - 1 do
      if math.random(5) <= 2 then table.insert(options[node], lower) end
    end
  end
  return options
end

local function lua_kayles()
  return nimber.game {
    misere = true,
    moves = function(n, move)
      for taken = 1, math.min(n, 2) do
        for left = 0, (n - taken) // 2 do
          move(nimber.sum(left, n - taken - left))
        end
      end
    end,
  }
end

TestForms = {}

function TestForms.test_published_genera()
  for _, row in ipairs(support.reference "genus.tsv") do
    local genus = nimber.octal(tostring(row.game))(tonumber(row.heap)):genus()
    same(genus.value, tonumber(row.value))
    same(table.concat(genus.exponents, " "), row.exponents)
    same(tostring(genus), tostring(row.printed))
  end
end

function TestForms.test_kinds_of_game()
  local kayles = nimber.games.kayles
  same({ kayles(13):genus().tame, kayles(16):genus().tame }, { true, false })
  same({ kayles(5):genus().restless, kayles(5):genus().restive }, { true, false })
  same(tostring(nimber.games.grundys_game(13):genus()), "3^1431")
  local restive =
    graph_game { [0] = {}, { 0 }, { 0, 1 }, { 0, 1, 2 }, { 2, 3 }, { 0, 4 } }(5):genus()
  same({ restive.restive, restive.restless, tostring(restive) }, { true, false, "1^2" })
end

function TestForms.test_games_born_by_each_day()
  local options, born, counts = { [0] = {} }, { 0 }, { 1 }
  local game = graph_game(options)
  for day = 1, 4 do
    local seen, distinct = {}, {}
    for subset = 0, (1 << #born) - 1 do
      local node = #options + 1
      options[node] = {}
      for index, option in ipairs(born) do
        if subset >> index - 1 & 1 == 1 then table.insert(options[node], option) end
      end
      local form = game(node):misere_form()
      assert(form.birthday <= day)
      if not seen[form] then table.insert(distinct, node) end
      seen[form] = true
    end
    born, counts[day + 1] = distinct, #distinct
  end
  same(counts, { 1, 2, 3, 5, 22 })
end

function TestForms.test_forms_add_and_print()
  local one, two = nim(1):misere_form(), nim(2):misere_form()
  assert(one + one == nim(0):misere_form() and one + two == nim(3):misere_form())
  assert(two + two == (nim(2) + nim(2)):misere_form())
  same(tostring(two + two), "{*2, *3}")
  same(#nim(300):misere_form().options, 300)
  fails("argument", "adds only to another", function()
    return one + 1
  end)
end

function TestForms.test_genera_of_random_games_agree_with_the_search()
  math.randomseed(1)
  for _ = 1, 60 do
    local game, tame = graph_game(random_graph(9)), {}
    for node = 0, 9 do
      local genus, sum = game(node):genus(), game(node)
      same(genus.value, sum:grundy())
      for _, exponent in ipairs(genus.exponents) do
        same(exponent, sum:misere():grundy(SEARCH))
        sum = sum + nim(2)
      end
      if genus.tame then tame[#tame + 1] = node end
    end
    for _ = 1, 5 do
      local a, b = game(tame[math.random(#tame)]), game(tame[math.random(#tame)])
      local x, y = a:genus(), b:genus()
      local is_firm = x.value == x.exponents[1] or y.value == y.exponents[1]
      same((a + b):misere():grundy(SEARCH), x.value ~ y.value ~ (is_firm and 0 or 1))
    end
  end
end

function TestForms.test_refusals()
  local function form_of(rules)
    return nimber.game(rules)(1):misere_form { depth = 100 }
  end
  local function flip(n, move)
    move(1 - n)
  end
  fails("cycle", "cycle", form_of, { moves = flip })
  fails("unsupported", "is loopy", form_of, { moves = flip, loopy = true })
  fails("limit", "depth limit", form_of, {
    moves = function(n, move)
      move(n + 1)
    end,
  })
end

TestQuotients = {}

function TestQuotients.test_published_quotients()
  for _, row in ipairs(support.reference "misere_quotients.tsv") do
    local q = nimber.octal(tostring(row.code)):quotient()
    same({ q.order, #q.losing }, { tonumber(row.order), tonumber(row.losing) })
    same(q.period, { start = tonumber(row.start), length = tonumber(row.period), proved = true })
  end
end

function TestQuotients.test_partial_quotients_in_any_order()
  local dawson = nimber.octal "0.07"
  for _, row in ipairs { { 29, 176, 28 }, { 33, 638, 109 }, { 24, 24, 5 } } do
    local q = dawson:quotient { heaps = row[1] }
    same({ #q.heaps, q.order, #q.losing }, row)
  end
  local q = nimber.octal("4.7"):quotient { heaps = 28 }
  same({ q.order, #q.losing }, { 274, 68 })
  fails("argument", "not heap 25", q.of, dawson:quotient { heaps = 24 }, dawson(25))
  fails("argument", "another game", q.of, q, dawson(2))
end

function TestQuotients.test_positions_and_lua_rules()
  same(nimber.quotient({ nimber.games.notakto(1) }).order, 18)
  same(nimber.quotient({ nim(0) }).order, 1)
  same(nimber.quotient({ nim(2) }).relations, { "a2 = 1", "b3 = b" })
  local own, native = lua_kayles(), nimber.octal "0.77"
  local q = own:quotient { heaps = 60 }
  same(q.heaps, native:quotient({ heaps = 60 }).heaps)
  same(q:of(own(25) + own(9)), q:product(q.heaps[25], q.heaps[9]))
  fails("argument", "does not cover", q.of, q, own(61))
  fails("argument", "at least one", nimber.quotient, {})
end

function TestQuotients.test_a_limit_keeps_what_was_reached()
  local game = nimber.octal "0.31011"
  local _, failure = pcall(game.quotient, game, { order = 200 })
  same(failure.code, "limit")
  support.assert_contains(failure.message, "the heaps up to 4 have a quotient of order 14")
  same(failure.partial.order, 14)
  local dawson, tries = nimber.octal "0.07", 0
  while not pcall(dawson.quotient, dawson, { heaps = 30, positions = 500 }) do
    tries = tries + 1
  end
  assert(tries > 1)
  same(dawson:quotient({ heaps = 30 }).heaps, nimber.octal("0.07"):quotient({ heaps = 30 }).heaps)
end

function TestQuotients.test_random_codes_agree_with_the_search()
  math.randomseed(2)
  for round = 1, 120 do
    local code = random_code(round % 3 == 0 and 16 or 8)
    local game, plain = nimber.octal(code, { misere = true }), nimber.octal(code, { misere = true })
    local ok, q = pcall(game.quotient, game, { heaps = 13, order = 300 })
    q = ok and q or q.partial
    local losing, largest = set_of(q.losing), q.period and q.period.proved and 13 or #q.heaps
    for _ = 1, 6 do
      local heaps = random_heaps(largest, 3)
      local sum, oracle = sum_of(game, heaps), sum_of(plain, heaps)
      same({ code, not losing[q:of(sum)] }, { code, oracle:wins(SEARCH) })
      same(sum:wins(), oracle:wins(SEARCH))
      same(support.labels(sum:winning_moves()), support.labels(oracle:winning_moves(SEARCH)))
    end
  end
end

function TestQuotients.test_random_graphs_agree_with_the_search()
  math.randomseed(3)
  for _ = 1, 60 do
    local game, all = graph_game(random_graph(7)), {}
    for node = 0, 7 do
      all[node + 1] = game(node)
    end
    local ok, q = pcall(nimber.quotient, all, { order = 200 })
    for _ = 1, ok and 15 or 0 do
      local sum = sum_of(game, random_heaps(7, 6))
      same(not set_of(q.losing)[q:of(sum)], sum:misere():wins(SEARCH))
    end
    assert(ok or q.code == "limit")
  end
end

TestAnswers = {}

function TestAnswers.test_huge_heaps_of_kayles()
  local kayles, heaps = nimber.octal("0.77", { misere = true }), {}
  for index = 1, 200 do
    heaps[index] = 1000000000000000 + index * index
  end
  local sum = sum_of(kayles, heaps)
  sum = sum:wins() and sum or sum + kayles(1)
  local after = sum:winning_move().to
  same({ after:wins(), after:winning_move() }, { false })
  same(kayles(math.maxinteger):wins(), kayles(72 + (math.maxinteger - 72) % 12):wins())
end

function TestAnswers.test_huge_heaps_of_a_subtraction_game()
  local take, heaps, value = nimber.subtraction({ 1, 2, 3 }, { misere = true }), {}, 0
  for index = 1, 300 do
    heaps[index] = (1 << 60) + index
    value = value ~ index % 4
  end
  same(sum_of(take, heaps):wins { positions = 1000 }, value ~= 0)
end

function TestAnswers.test_lua_rules_get_their_quotient()
  local own, native = lua_kayles(), nimber.octal("0.77", { misere = true })
  for _, heaps in ipairs { { 70 }, { 70, 61, 25 }, { 40, 40 }, { 5, 5, 9, 12, 17, 20, 25, 33 } } do
    same(sum_of(own, heaps):wins(), sum_of(native, heaps):wins())
  end
end

function TestAnswers.test_tame_games_add_by_their_genus()
  local take = nimber.subtraction { 1, 2, 3 }
  local sum, value = nim(5), 5
  for heap = 100, 160 do
    sum, value = sum + take(heap), value ~ heap % 4
  end
  same(sum:misere():wins(), value ~= 0)
  same((sum + nim(value)):misere():wins(), false)
  same((sum + nim(value ~ 1)):misere():winning_move().to:wins(), false)
end

function TestAnswers.test_without_a_quotient_the_search_answers()
  local game, plain = nimber.octal "0.31011", nimber.octal "0.31011"
  same((game(20) + game(19)):misere():wins(), (plain(20) + plain(19)):misere():wins(SEARCH))
end

function TestAnswers.test_in_steps()
  local search = nimber.games.kayles(10 ^ 15):misere():search()
  local outcome
  repeat
    outcome = search:step(0)
  until outcome
  same(outcome, nimber.octal("0.77")(10 ^ 15):misere():outcome())
end

TestCommands = {}

function TestCommands.test_a_book_keeps_a_quotient()
  local book = support.temporary_directory().path .. "/misere.book"
  local first = support.nimber { "quotient", "0.77", "--book", book }
  support.assert_contains(first.stdout, "of all heaps has order 40")
  local again = support.nimber { "quotient", "0.77", "--book", book, "--positions", "1" }
  same({ again.stdout, again.status }, { first.stdout, 0 })
end

function TestCommands.test_a_limit_prints_the_partial_quotient()
  local result = support.nimber { "quotient", "0.07", "--order", "100", "--json" }
  same(result.status, 3)
  support.assert_contains(result.stdout, '"order":24')
  support.assert_contains(result.stderr, "the heaps up to 24")
end

function TestCommands.test_genus_flags()
  support.assert_contains(support.nimber({ "solve", "kayles", "5", "--genus" }).stdout, "4^146")
  local rows = support.nimber { "table", "0.3F", "11..12", "--genus", "--csv" }
  support.assert_contains(rows.stdout, '11,5^4875\n12,"6^(1,9,10,8)"')
  local book = support.temporary_directory().path .. "/genus.book"
  local swept = support.nimber { "sweep", "0.3F", "11..12", "--genus", "--csv", "--book", book }
  support.assert_contains(swept.stdout, '12,"6^(1,9,10,8)"')
end
