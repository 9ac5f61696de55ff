-- Nim and the scripted games of the catalog, against published values and theorems.

local nimber = require "nimber"
local support = require "support"

local same, raises = support.assert_same, support.assert_error
local games = nimber.games

local function published(game, what)
  for _, row in ipairs(support.reference("misc", "text")) do
    if row.game == game and row.what:find(what, 1, true) then
      local values = {}
      for value in row.values:gmatch "[^,]+" do
        table.insert(values, math.tointeger(value) or value)
      end
      return values
    end
  end
  error("no row for " .. game)
end

local function describe(moves)
  local texts = {}
  for i, move in ipairs(moves) do
    texts[i] = tostring(move)
  end
  return texts
end

TestNim = {}

function TestNim.test_the_theorems_agree_with_the_generic_search()
  math.randomseed(1)
  for _ = 1, 300 do
    local heaps = {}
    for i = 1, math.random(4) do
      heaps[i] = math.random(0, math.random(9))
    end
    local normal = games.nim(table.unpack(heaps))
    for _, position in ipairs { normal, normal:misere() } do
      local function answers(limits)
        games.nim(0).game:clear()
        return {
          position:wins(limits),
          position:grundy(limits),
          position:remoteness(limits),
          describe(position:winning_moves(limits)),
          describe { position:winning_move(limits) },
          describe(position:line(limits)),
        }
      end
      same(answers {}, answers { shortcuts = false }, position)
    end
  end
end

function TestNim.test_huge_heaps_need_no_search()
  local limits = { positions = 1 }
  local position = games.nim(math.maxinteger, 10 ^ 15, 7)
  same(position:grundy(limits), math.maxinteger ~ 10 ^ 15 ~ 7)
  same(position:winning_move(limits).to == games.nim(10 ^ 15 ~ 7, 10 ^ 15, 7), true)
  same(position:misere():winning_move(limits).to:wins(limits), false)
  same(position:play(10 ^ 14, 2).parts[2].state, 900000000000000)
  same(games.nim(10 ^ 15, 10 ^ 15):remoteness(limits), 2000000000000000)
  same(games.nim(10 ^ 15):best_move(limits).label, 1000000000000000)
  raises("limit", "needs about", position.moves, position)
  raises("limit", "needs about", position.line, games.nim(10 ^ 15, 10 ^ 15))
  raises("limit", "moves", position.remoteness, position:misere())
end

function TestNim.test_misere_values_are_the_published_ones()
  for i, value in ipairs(published("misere nim", "")) do
    same(games.nim(i - 1):misere():grundy(), value)
  end
end

TestCatalog = {}

function TestCatalog.test_wythoff()
  local values, i = published("wythoff", "by rows"), 0
  for a = 0, 11 do
    for b = 0, a do
      i = i + 1
      same(games.wythoff(a, b):grundy(), values[i])
    end
  end
  for n, value in ipairs(published("wythoff", "G(n,n)")) do
    same(games.wythoff(n - 1, n - 1):grundy(), value)
  end
  for a, b in ipairs(published("wythoff", "P-position")) do
    same(games.wythoff(a - 1, b):wins(), false)
  end
end

function TestCatalog.test_fibonacci_nim()
  local game = games.fibonacci_nim(0).game
  for i, value in ipairs(published("fibonacci_nim", "")) do
    same(game({ 10, 2 * (i - 1) }):grundy(), value)
  end
  local is_fibonacci = { true, true, true, [5] = true, [8] = true, [13] = true, [21] = true }
  for heap = 1, 33 do
    same(games.fibonacci_nim(heap):wins(), not is_fibonacci[heap])
  end
end

function TestCatalog.test_euclid_follows_nivaschs_formula()
  for a = 1, 40 do
    for b = 1, 40 do
      same(games.euclid(a, b):grundy(), math.abs(a * a - b * b) // (a * b))
    end
  end
  same(games.euclid(10 ^ 15, 7):winning_move().to:wins(), false)
end

function TestCatalog.test_chomp()
  local checked = 0
  for _, row in ipairs(support.reference "chomp") do
    if row.rows == 3 and row.cols <= 20 then
      local bar = games.chomp(row.rows, row.cols)
      same({ bar:winning_move().label, bar:grundy() }, { row.bites, row.grundy })
      checked = checked + 1
    end
  end
  same(checked, 14)
end

function TestCatalog.test_notakto()
  for boards, outcome in ipairs(published("notakto", "outcome")) do
    if boards <= 3 then same(games.notakto(boards):wins(), outcome == "N") end
  end
end

function TestCatalog.test_equal_rules_share_a_game()
  same(games.wythoff(1, 2) == games.wythoff(1, 2), true)
  same(games.chomp(2, 3):play "1,3" == games.chomp(2, 2), true)
end

function TestCatalog.test_bad_arguments_are_named()
  raises("argument", "heap 2", games.nim, 1, -1)
  raises("argument", "heap 1", games.nim)
  raises("argument", "b must be", games.wythoff, 1)
  raises("argument", "from 1 up", games.euclid, 0, 1)
  raises("argument", "cols", games.chomp, 2, "3")
  raises("argument", "limit", games.chomp, 2, 1 << 40)
  raises("argument", "limit", games.notakto, 1 << 40)
  raises("state", "Nim heap", games.nim(1).game, "x")
end
