-- States with metatables.
local books = require "support.books"
local compiling = require "support.compiling"
local nimber = require "nimber"
local othello = require "support.othello"
local support = require "support"

local same, raises, contains = support.assert_same, support.assert_error, support.assert_contains

local function negamax(rules, state)
  local best = rules.result(state)
  if best then return best end
  rules.moves(state, function(after)
    best = math.max(best or math.mininteger, -negamax(rules, after))
  end)
  return best
end

-- The rule reaches a heap's class only through the state.
local function by_methods(fields)
  local rules = fields or {}
  function rules.moves(heap, move)
    heap:each_move(move)
  end
  return nimber.game(rules)
end

local function heap_class(most)
  local Heap = { most = most }
  Heap.__index = Heap
  function Heap:each_move(move)
    for take = 1, math.min(self.size, self.most) do
      move(setmetatable({ size = self.size - take }, getmetatable(self)), take)
    end
  end
  return Heap
end

local function heap(class, size)
  return setmetatable({ size = size }, class)
end

local function still()
  return nimber.game(function() end)
end

TestObjects = {}

function TestObjects.test_othello_agrees_with_negamax()
  local rules = othello.rules()
  local game = nimber.game(rules)
  for _, size in ipairs { { 3, 3 }, { 3, 4 }, { 2, 6 } } do
    local board = othello.Board.new(table.unpack(size))
    local p = game(board)
    same(p:score(), negamax(rules, board))
    local line = p:line()
    local last = line[#line].to.state
    same(last:lead() * (#line % 2 == 0 and 1 or -1), p:score())
    same(-p:choose({ positions = 100000 }).to:score(), p:score())
  end
  same((nimber.check(game(othello.Board.new(3, 3)))), true)
end

function TestObjects.test_nested_metatables_come_back()
  local Outer, Inner = { __metatable = "hidden" }, { __name = "Inner" }
  local state =
    setmetatable({ setmetatable({ 1, 2 }, Inner), {}, at = setmetatable({}, Inner) }, Outer)
  local game = nimber.game {
    start = state,
    moves = function(s, move)
      if s.at then move(s[1], { s.at }) end
    end,
  }
  local back = game().state
  assert(debug.getmetatable(back) == Outer and getmetatable(back[1]) == Inner)
  assert(getmetatable(back[2]) == nil and getmetatable(back.at) == Inner)
  local move = game():winning_move()
  assert(getmetatable(move.label[1]) == Inner and getmetatable(move.to.state) == Inner)
  assert(game():play(move.label) == move.to and game() == game(state))
  assert(game { 1, 2 } ~= move.to)
end

function TestObjects.test_no_metamethod_runs_in_the_engine()
  local Touchy = {}
  for event in ("index newindex len pairs eq lt concat call"):gmatch "%S+" do
    Touchy["__" .. event] = function()
      error(event .. " ran")
    end
  end
  local game = nimber.game(function(s, move)
    if s[1] > 0 then move(setmetatable({ s[1] - 1 }, Touchy)) end
  end)
  local p = game(setmetatable({ 3 }, Touchy))
  same(p:wins(), true)
  contains(p:explain(), "{2}")
  same(require("nimber.json").encode(p:best_move().label), "[2]")
end

function TestObjects.test_classes_with_the_same_fields_are_different_states()
  local game, classes = by_methods(), { heap_class(2), heap_class(3), heap_class(4) }
  for most, class in ipairs(classes) do
    same(game(heap(class, 23)):grundy(), 23 % (most + 2))
  end
  same(game(nimber.sum(heap(classes[1], 5), heap(classes[3], 4))):grundy(), 2 ~ 4)
end

function TestObjects.test_a_fresh_metatable_for_each_state()
  local Heap = {}
  local function new(size, most)
    local function length(self)
      return self.size
    end
    return setmetatable({ size = size }, { __index = Heap, __len = length, most = most })
  end
  function Heap:each_move(move)
    local most = getmetatable(self).most
    for take = 1, math.min(#self, most) do
      move(new(#self - take, most))
    end
  end
  local game = by_methods()
  same(game(new(101, 3)):grundy(), 101 % 4)
  assert(game:stats().positions <= 102)
  collectgarbage()
  same(game(new(101, 6)):grundy(), 101 % 7)
  assert(game(new(5, 3)) == game(new(5, 3)) and game(new(5, 3)) ~= game(new(5, 6)))
  assert(game(new(5, 3)) ~= game(new(5, 3.0)))
end

function TestObjects.test_a_constructor_may_make_the_methods_too()
  local function new(size, most)
    local methods = { limits = { most = most } }
    function methods:each_move(move)
      for take = 1, math.min(self.size, most, self.limits.most) do
        move(new(self.size - take, most), take)
      end
    end
    return setmetatable({ size = size }, { __index = methods })
  end
  for _, is_fixed in ipairs { false, true } do
    local game = by_methods { fixed = is_fixed }
    for _, most in ipairs { 3, 6, 3, 4 } do
      same(game(new(101, most)):grundy(), 101 % (most + 1))
      collectgarbage()
    end
    assert(game:stats().positions < 4 * 102)
  end
end

function TestObjects.test_classes_that_only_look_alike_are_edited_apart()
  local function each_move(self, move)
    for take = 1, math.min(self.size, self.most) do
      move(heap({ __index = getmetatable(self).__index }, self.size - take))
    end
  end
  local A, B = { most = 3, each_move = each_move }, { most = 3, each_move = each_move }
  local game = by_methods()
  local a, b = game(heap({ __index = A }, 23)), game(heap({ __index = B }, 23))
  same({ a:grundy(), b:grundy() }, { 3, 3 })
  B.most = 5
  same({ a:grundy(), b:grundy() }, { 3, 5 })
end

function TestObjects.test_metatables_that_the_rules_compare_stay_apart()
  for _, is_fixed in ipairs { false, true } do
    local Live, Dead = {}, {}
    local function moves(s, move)
      if s == 0 then move { setmetatable({}, Dead), setmetatable({}, Live) } end
      if s ~= 0 and getmetatable(s[2]) == Live then move(nimber.over) end
    end
    local game = nimber.game { moves = moves, fixed = is_fixed }
    same(game(0):wins(), false)
    same(game({ 0, setmetatable({}, Dead) }):wins(), false)
    same(game({ 0, setmetatable({}, Live) }):wins(), true)
  end
end

function TestObjects.test_a_class_lasts_as_long_as_what_holds_its_objects()
  local seen = setmetatable({}, { __mode = "k" })
  local function make(size)
    local class = heap_class(3)
    seen[class] = true
    return heap(class, size)
  end
  local held = { by_methods()(make(6)), nimber.sum(make(5), make(3)) }
  collectgarbage()
  same(held[1]:grundy(), 2)
  same(by_methods()(held[2]):grundy(), 1 ~ 3)
  held[1], held[2] = nil, nil
  for _ = 1, 4 do
    collectgarbage()
  end
  same(next(seen), nil)
end

function TestObjects.test_an_edit_to_a_class_is_noticed()
  local Heap, Base = heap_class(3), {}
  local game = by_methods()
  local p = game(heap(Heap, 23))
  same(p:grundy(), 23 % 4)
  Heap.most = 4
  same(p:grundy(), 23 % 5)
  setmetatable(Heap, { __index = Base })
  Heap.most, Base.most = nil, 5
  same(p:grundy(), 23 % 6)
  Base.most = 6
  same(p:grundy(), 23 % 7)
  function Heap.each_move() end
  same(p:grundy(), 0)
end

function TestObjects.test_an_edit_before_a_new_class_is_still_noticed()
  local Heap, game, other = heap_class(3), by_methods(), by_methods()
  local p = game(heap(Heap, 23))
  same(p:grundy(), 23 % 4)
  other(heap(Heap, 1))
  Heap.most = 4
  other(heap(heap_class(2), 1))
  game(heap(heap_class(2), 1))
  same(p:grundy(), 23 % 5)
end

function TestObjects.test_a_new_class_keeps_the_memo()
  local game = by_methods()
  game(heap(heap_class(3), 50)):grundy()
  local before = game:stats().positions
  game(heap(heap_class(2), 5)):grundy()
  same(game:stats().positions, before + 6)
end

function TestObjects.test_saving_says_that_it_cannot()
  local p = still() { board = heap(heap_class(1), 1) }
  raises("storage", "has a metatable, which cannot be stored", p.save, p)
  local sum = nimber.games.nim(1) + p
  raises("storage", "has a metatable", sum.save, sum)
  local lookalike = still() { "\xD5\1\xE0", 0xD5 }
  assert(nimber.load(lookalike:save(), lookalike.game) == lookalike)
end

function TestObjects.test_a_book_says_that_it_cannot_and_stays_clean()
  books.needs "sqlite"
  local path = support.temporary_directory().path .. "/objects.book"
  local Heap = heap_class(3)
  local solved = by_methods { id = "solved", version = 1 }
  solved(heap(Heap, 9)):wins()
  local function moves(s, move)
    if s == 0 then return move(heap(Heap, 9)) end
    s:each_move(move)
  end
  local later = nimber.game { id = "later", version = 1, moves = moves }
  for _, p in ipairs { solved:book(path)(heap(Heap, 9)), later:book(path)(0) } do
    raises("storage", "has a metatable, which cannot be stored", p.wins, p)
    same(p.game:book(false) and p:wins(), p.game == solved)
  end
  same(books.count(path, "facts"), 0)
end

function TestObjects.test_a_certificate_needs_plain_labels()
  local path = support.temporary_directory().path .. "/heap.proof"
  same(by_methods()(heap(heap_class(3), 9)):certificate(path), "win")
  same(by_methods()(heap(heap_class(3), 9)):verify(path), "win")
  local Cell = {}
  local p = nimber.game(function(s, move)
    if s == 1 then move(setmetatable({}, Cell)) end
  end)(1)
  raises("unsupported", "Give each move a plain label", p.certificate, p, path)
end

function TestObjects.test_what_leaves_the_lua_state_must_be_plain()
  local label = heap(heap_class(1), 1)
  local rules = { cells = 1, moves = { { 1, label = label } } }
  raises("state", "must be plain", nimber.placement, rules)
end

function TestObjects.test_in_the_sandbox()
  local rules = [[local Heap = {}
    local function new(n) return setmetatable({ n = n }, { __index = Heap }) end
    function Heap:less(take) return self.n >= take and new(self.n - take) end
    return nimber.game(function(heap, move)
      for take = 1, 3 do if heap:less(take) then move(heap:less(take)) end end
    end)(new(10))]]
  contains(books.nimber(0, { "solve", "-", "--sandbox" }, { input = rules }).stdout, "{n = 8}")
end

function TestObjects.test_a_host_hands_back_the_sandboxs_objects_but_not_its_own()
  local rules = [[local Heap = { __index = { take = 2 } }
    return nimber.game { start = setmetatable({ 4 }, Heap), moves = function(s, move)
      if s[1] > 0 then move(setmetatable({ s[1] - s.take }, Heap)) end
    end }]]
  local game = require("nimber.core").run_sandboxed("rules", rules)
  local move = game():moves()[1]
  assert(game():play(move.label) == move.to)
  same(game(move.to.state):wins(), true)
  local own = game(setmetatable({ 4 }, { __index = { take = 4 } }))
  raises("state", "a metatable of another Lua state", own.wins, own)
end

function TestObjects.test_compiled_rules_agree_or_say_why_not()
  support.skip_without_compiler()
  local Heap = { __index = { most = 3 } }
  local interpreted, compiled = compiling.both(function(s, move)
    for take = 1, math.min(s.size, s.most or 1) do
      move { size = s.size - take }
    end
  end)
  local expected = compiling.observe(interpreted(heap(Heap, 9)), "grundy")
  local found = compiling.observe(compiled(heap(Heap, 9)), "grundy")
  if found.code == "unsupported" then return contains(found.message, "metatable") end
  same(found, expected)
end
