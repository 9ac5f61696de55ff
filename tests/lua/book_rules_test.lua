-- A book never answers for rules that have changed, and still answers for those that have not.
local books = require "support.books"
local luaunit = require "luaunit"
local nimber = require "nimber"
local support = require "support"

local same, raises, contains = support.assert_same, support.assert_error, support.assert_contains

local AT_ONCE = { positions = 1 }

local directory, path

TestRules = {}

function TestRules.setUp()
  books.needs "sqlite"
  directory = support.temporary_directory()
  path = directory.path .. "/results.book"
end

local function run(text, ...)
  local globals = setmetatable({ nimber = nimber }, { __index = _G })
  return assert(load(text, "=rules", "t", globals))(...)
end

local function answers(game, limits)
  local list = {}
  for state = 60, 0, -1 do
    list[state + 1] = game(state):outcome(limits)
  end
  return list
end

-- Each number in these is mutated. Each reaches the rules by another way.
local SOURCES = {
  [[local max, target = 5, 9
    return nimber.game { id = "pool", version = "a", moves = function(taken, move)
      local total = 0
      for pick = 1, max do total = total + pick * (taken >> pick & 1) end
      if total >= target then return end
      for pick = 1, max do
        if taken >> pick & 1 == 0 then move(taken | 1 << pick, pick) end
      end
    end }]],
  [[local shape = setmetatable({ takes = { 1, 4 } }, { __index = { extra = 7 } })
    local by_object, cache = { [{ at = 33 }] = 2, [{ at = 21 }] = 5 }, {}
    local twice = setmetatable({}, { __call = function(_, n) return n == 47 end })
    local weird = { [0.5] = 29, [true] = 38, [-3] = "52" }
    local game = nimber.game { id = "data", version = "a", moves = function(n, move)
      cache[n] = cache[n] or blocked(n) or twice(n)
      if cache[n] or n == LATE or n == weird[0.5] or n == weird[true] then return end
      if tostring(n) == weird[-3] then return end
      for object, take in pairs(by_object) do
        if n == object.at then move(n - take) end
      end
      for _, take in ipairs(shape.takes) do
        if take <= n then move(n - take) end
      end
      if n >= shape.extra then move(n - shape.extra) end
    end }
    function blocked(n) return (function() return n == WALL end)() end
    WALL, LATE = 41, 56
    return game]],
  [[local other, over = nimber.subtraction({ 2, 3 })(7), nimber.sum(1, 2)
    local inner = nimber.subtraction(function(n) return n % 4 == 1 end)
    return nimber.game { id = "asks", version = "a", moves = function(n, move)
      if n == 44 then return move(over) end
      if n > 2 and (inner(n % 9) + other):wins() then move(n - 2) end
      if n > 0 then move(n - 1) end
    end }]],
  [[local far = 57
    return nimber.game { id = "ring", version = "a", loopy = true,
      result = function(n) return n == far and "loss" or n == 3 and "win" or nil end,
      normalize = function(n) return n == 30 and 32 or n end,
      moves = function(n, move) move((n + 1) % 61) if n % 13 == 0 then move(n) end end }]],
  [[local rare = 37
    return nimber.subtraction(function(take) return take % 20 == 2 or take == rare end,
      { id = "predicate", version = "a" })]],
}

local WORDS = {
  ["=="] = "~=",
  [">="] = ">",
  ["<="] = "<",
  [" or "] = " and ",
  [" + "] = " - ",
  ['"loss"'] = '"draw"',
  ['"a",'] = '"a", misere = true,',
}

local function edits_of(text)
  local edits = {}
  local function replace(from, to, new)
    table.insert(edits, text:sub(1, from - 1) .. new .. text:sub(to))
  end
  for from, digits, to in text:gmatch "()(%d+)()" do
    replace(from, to, digits + 1)
    replace(from, to, digits + 2)
  end
  for word, new in pairs(WORDS) do
    for from, to in text:gmatch("()" .. word:gsub("%p", "%%%0") .. "()") do
      replace(from, to, new)
    end
  end
  return edits
end

function TestRules.test_no_edit_gets_an_old_answer()
  local changes = 0
  for _, text in ipairs(SOURCES) do
    local original = answers(run(text):book(path))
    for _, edited in ipairs(edits_of(text)) do
      local is_sound, expected = pcall(function()
        return answers(run(edited), { positions = 2000 })
      end)
      if is_sound then
        same(answers(run(edited):book(path)), expected, edited)
        changes = changes + (table.concat(expected) == table.concat(original) and 0 or 1)
      end
    end
    local known = books.count(path, "fingerprints")
    same(answers(run(text):book(path)), original)
    same(books.count(path, "fingerprints"), known)
  end
  luaunit.assertTrue(changes > 100, changes)
end

function TestRules.test_another_process_finds_the_facts_despite_comments_names_and_path()
  for index, text in ipairs(SOURCES) do
    text = 'nimber = require "nimber"\n' .. text
    local reworded = "-- A remark.\n\nlocal unused = {}\nUNUSED = 1\n"
      .. text:gsub("\n", " -- more\n\n"):gsub("move%f[%A]", "go")
    for name, content in pairs { a = text, b = reworded } do
      books.nimber(0, { "solve", directory:write(name .. ".lua", content), 50, "--book", path })
    end
    same(books.count(path, "fingerprints"), index)
  end
end

local STICKS = [[
  local takes, cache = ..., {}
  return nimber.game { id = "sticks", version = 1, moves = function(n, move)
    cache[n] = true
    for _, take in ipairs(takes) do
      if take <= n then move(n - take) end
    end
  end }]]

local function store(takes, heap, book)
  local game = run(STICKS, takes):book(book or path)
  game(heap):grundy()
  game:book(false)
end

function TestRules.test_a_cache_does_not_count_when_the_book_comes_late()
  store({ 1, 2 }, 900)
  for _, use in ipairs { "moves", "wins" } do
    local game = run(STICKS, { 1, 2 })
    game(20)[use](game(20))
    same(game:book(path)(900):grundy(AT_ONCE), 0)
  end
end

function TestRules.test_data_counts_as_it_is_at_the_first_query_and_after_a_clear()
  store({ 1, 2 }, 900)
  local expected = nimber.subtraction { 1, 2, 901 }
  local takes = { 1, 2 }
  local game = run(STICKS, takes):book(path)
  takes[3] = 901
  same(game:values(0, 920), expected:values(0, 920))
  for _, clear in ipairs { game.clear, debug.getmetatable(game).__close } do
    clear(game)
    takes[3] = takes[3] + 1
    same(game:values(0, 920), nimber.subtraction(takes):values(0, 920))
  end
end

function TestRules.test_what_else_the_rules_can_reach_counts()
  local rule =
    "return nimber.game { id = 1, version = 1, moves = function(n) return (%s) and nil end }"
  local count = 0
  for _, case in ipairs {
    { "local f = math.%s", "f", "floor", "ceil" },
    { "local x = %s", "x", "1", "1.0" },
    { "local x = %s", "x", "0.0", "-0.0" },
    { "local x = function() return %s end", "x", "-100000", "99999" },
    { "local x = function() return %s end", "x", "0x7FFFFFFFFFFFFFFF", "0x8000000000000000" },
    { "local x = function(a) return %s end", "x", "a >> 1", "1 << a" },
    { "local x = function() return 'a', 'b', function() return %s end end", "x", "'a'", "'b'" },
    { "local x = { %s }", "x", '"a", "b"', '"a\\" \\"b"' },
    { "local a = {} local x = { a, %s }", "x", "a", "{}" },
    { "local x = { %s } for _ = 1, 20000 do x = { x } end", "x", "1", "2" },
    { "package.loaded.extra = { %s }", 'require "extra"', "1", "2" },
    { "function string.extra() return %s end", '("").len(""), ("x"):extra()', "1", "2" },
    { "math.extra = math.%s", "math.extra", "floor", "ceil" },
    { "local x = nimber.games.%s", "x", "kayles", "officers" },
    { "local x = nimber.games.wythoff(1, %s)", "x", "1", "2" },
    { "local _ENV = { nimber = nimber, X = %s }", '_ENV["X" .. ""]', "1", "2" },
    { "package.loaded.extra = { %s } local get = require", 'get "extra"', "3", "4" },
    { "package.loaded.extra = { %s }", "package.loaded.extra", "1", "2" },
    { "getmetatable('').__band = function() return %s end", '"" & n', "1", "2" },
    {
      "local _ENV = setmetatable({ nimber = nimber }, { __index = function() return %s end })",
      "X",
      "1",
      "2",
    },
  } do
    for _, value in ipairs { case[3], case[4] } do
      local used = ("(function() return %s end)()"):format(case[2])
      run(case[1]:format(value) .. " " .. rule:format(used)):book(path)(0):wins()
      count = count + 1
      same(books.count(path, "fingerprints"), count, case[1])
    end
    package.loaded.extra = nil
    getmetatable("").__band = nil
    rawset(string, "extra", nil)
    rawset(math, "extra", nil)
  end
end

function TestRules.test_a_compiled_game_shares_the_facts_of_the_interpreted_one()
  support.skip_without_compiler()
  support.skip_if_sanitized()
  local text = [[local most, compile = ...
    return nimber.game { id = 1, version = 1, compile = compile, moves = function(n, move)
      for take = 1, math.min(n, most) do move(n - take) end
    end }]]
  local interpreted = run(text, 3):book(path)
  interpreted(901):grundy()
  interpreted:book(false)
  same(run(text, 3, true):book(path)(901):grundy(AT_ONCE), 1)
  same(run(text, 4, true):book(path)(904):grundy(), 4)
end

function TestRules.test_the_catalog_goes_by_id_and_version()
  books.nimber(0, { "solve", "wythoff", 20, 30, "--book", path })
  books.nimber(0, { "sweep", "subtract_a_square", "1..3", "--book", path })
  same(books.sql(path, "SELECT fingerprint FROM fingerprints"), "catalog\ncatalog")
  local impostor = nimber.game { id = "nimber/wythoff", version = 1, moves = function() end }
  same(impostor:book(path)({ 20, 30 }):wins(), false)
  books.nimber(0, { "solve", "wythoff", 20, 30, "--book", path, "--positions", 1 })
end

local function declared(takes, same_rules)
  return run(STICKS, takes):book(path, { same_rules = same_rules })
end

function TestRules.test_an_edit_can_be_declared_to_change_nothing()
  store({ 1, 2 }, 900)
  same(declared({ 2, 1 }, true)(900):grundy(AT_ONCE), 0)
  same(run(STICKS, { 2, 1 }):book(path)(900):grundy(AT_ONCE), 0)
  local false_claim = declared({ 1, 3 }, true)(900)
  raises("storage", "new version", false_claim.grundy, false_claim)

  store({ 1, 3 }, 901)
  same(declared({ 2, 1 }, true)(900):grundy(AT_ONCE), 0)
  local digest = books.sql(path, "SELECT fingerprint FROM fingerprints WHERE rules != title")
  local unclear = declared({ 3, 1 }, true)(901)
  raises("storage", digest, unclear.grundy, unclear)
  same(declared({ 3, 1 }, digest)(901):grundy(AT_ONCE), 1)
  raises("argument", "same_rules", declared, {}, 1)
end

function TestRules.test_a_late_declaration_joins_the_facts_of_both()
  for _, order in ipairs { { 1, 2 }, { 2, 1 } } do
    os.remove(path)
    store({ 1, 2 }, 900)
    store({ 2, 1 }, 1900)
    same(declared(order, true)(1900):grundy(AT_ONCE), 1)
    same(run(STICKS, { 1, 2 }):book(path)(1900):grundy(AT_ONCE), 1)
    same(books.sql(path, "SELECT rules FROM games"), 'id "sticks" version 1')
    books.nimber(0, { "book", "check", path })
  end
end

function TestRules.test_a_merge_sorts_facts_by_their_fingerprints()
  local variants, other = { { 1, 2 }, { 1, 3, 4 } }, path .. ".other"
  for index, takes in ipairs(variants) do
    store(takes, 500)
    store(variants[3 - index], 900, other)
  end
  contains(books.nimber(0, { "book", "merge", path, other }).stdout, "of them new")
  books.nimber(0, { "book", "check", path })
  same(books.count(path, "games"), 2)
  for _, takes in ipairs(variants) do
    same(
      run(STICKS, takes):book(path)(900):grundy(AT_ONCE),
      nimber.subtraction(takes)(900):grundy()
    )
  end
end
