-- A book follows rules that change, refuses those that it cannot, and knows old fingerprints.
local books = require "support.books"
local first_rules = require "support.first_rules"
local luaunit = require "luaunit"
local nimber = require "nimber"
local support = require "support"

local same, raises, contains = support.assert_same, support.assert_error, support.assert_contains

local AT_ONCE = { positions = 1 }

local directory, path

TestFingerprints = {}

function TestFingerprints.setUp()
  books.needs "sqlite"
  directory = support.temporary_directory()
  path = directory.path .. "/results.book"
end

function TestFingerprints.tearDown()
  package.loaded.first, getmetatable("").__call = nil, nil
end

local STICKS = [[
  local nimber = require "nimber"
  local max = ...
  %s
  return nimber.game { id = "sticks", version = 1, %s moves = function(n, move)
    for take = 1, math.min(n, %s) do move(n - take) end
  end }, function(m) max = m end]]

local function sticks(most, limit, setup, fields)
  local text = STICKS:format(setup or "", fields or "", limit or "max")
  return assert(load(text, "=rules", "t", setmetatable({}, { __index = _G })))(most)
end

function TestFingerprints.test_a_change_between_queries_keys_the_book_anew()
  local game, set = sticks(3)
  same(game:book(path)(902):grundy(), 2)
  set(6)
  same(game(902):grundy(), 6)
  set(3)
  same(game(902):grundy(AT_ONCE), 2)
  game:book(false)
  same(sticks(6):book(path)(902):grundy(AT_ONCE), 6)
  same(sticks(3):book(path)(902):grundy(AT_ONCE), 2)
  same(books.count(path, "fingerprints"), 2)
end

function TestFingerprints.test_fixed_rules_share_facts_and_may_get_their_data_after_the_book()
  local plain = sticks(6):book(path)
  plain(902):grundy()
  plain:book(false)
  local game, set = sticks(3, nil, nil, "fixed = true,")
  game:book(path)
  set(6)
  same(game(902):grundy(AT_ONCE), 6)
  set(3)
  game:clear()
  same(game(902):grundy(), 2)
end

function TestFingerprints.test_a_definition_that_is_used_again_keeps_its_pools_apart()
  local definition = { id = "pool", version = 1, items = { 1, 2 }, target = 3 }
  function definition.allow()
    return true
  end
  local first = nimber.pool(definition)
  definition.items[2] = 3
  local second = nimber.pool(definition)
  same(first:book(path)():wins(), false)
  same(second:book(path)():wins(), true)
end

function TestFingerprints.test_rules_that_fetch_are_refused_unless_trusted()
  for _, case in ipairs {
    { "os.getenv", "os.getenv 'NO_SUCH_VARIABLE' or max" },
    { "os.getenv", "get 'NO_SUCH_VARIABLE' or max", "local get = os.getenv" },
    { "os", "os[name] and max", "local name = 'getenv'" },
    { "io.open", "io.open '/no/such/file' or max" },
    { "a FILE*", "file and max", "local file = io.stdin" },
    { "load", "load 'return 3'()" },
    { "dofile", "max or dofile 'x'" },
    { "debug.getinfo", "debug.getinfo(1) and max" },
    { "require with a computed name", "require('ma' .. 'th') and max" },
    { "require with a computed name", "pcall(require, 'math') and max" },
    { "a coroutine", "thread and max", "local thread = coroutine.create(print)" },
    { "a function written in C", "f and max", "local f = coroutine.wrap(print)" },
  } do
    local game = sticks(3, case[2], case[3])
    raises("storage", "they use " .. case[1], game.book, game, path)
    same(game:book(path, { trust_version = true })(6):grundy(), 2)
  end
  raises("argument", "trust_version", sticks(3).book, sticks(3), path, { trust_version = 1 })
end

function TestFingerprints.test_rules_that_only_write_are_taken()
  local limit = "max or io.write '' or io.stderr:write '' or print() or nimber.over"
  same(sticks(3, limit):book(path)(6):grundy(), 2)
  same(sticks(3, "nimber.games.nim(max):grundy()"):book(path)(6):grundy(), 2)
  local coins = "local coins = nimber.coin_turning(function(_, turn) turn() end)"
  same(sticks(3, "max * coins(2):grundy()", coins):book(path)(6):grundy(), 2)
end

function TestFingerprints.test_rules_that_come_to_fetch_are_refused_then()
  local game, set = sticks(3, "type(max) == 'function' and 3 or max")
  same(game:book(path)(6):grundy(), 2)
  set(os.getenv)
  raises("storage", "os.getenv", game(6).grundy, game(6))
  same(game:book(path, { trust_version = true })(6):grundy(), 2)
end

function TestFingerprints.test_the_command_has_a_flag_for_trust()
  local file = directory:write("rules.lua", STICKS:format("", "", "os.getenv 'NO_SUCH' or 3"))
  for _, words in ipairs { { "solve", file, "7" }, { "sweep", file, "1..3" } } do
    table.move({ "--book", path }, 1, 2, 4, words)
    contains(books.nimber(1, words).stderr, "--trust-version")
    table.insert(words, "--trust-version")
    books.nimber(0, words)
  end
  books.nimber(2, { "solve", file, "7", "--trust-version" })
end

local function use_fixture()
  luaunit.skipIf(_VERSION ~= "Lua 5.4", "the fingerprints are of Lua 5.4's bytecode")
  local bytes = support.read_file(support.root .. "/tests/fixtures/fingerprints1.book")
  path = directory:write("copy.book", bytes)
end

function TestFingerprints.test_facts_of_the_first_release_serve_unchanged_rules()
  use_fixture()
  for name in ("upvalue global object cache module asks predicate"):gmatch "%S+" do
    local games = books.count(path, "games")
    for _ = 1, 2 do
      local game = first_rules(name, 3):book(path)
      same(game(900):grundy { positions = 100 }, 0, name)
      game:book(false)
    end
    same(books.count(path, "games"), games, name)
    local changed = first_rules(name, 6):book(path)
    same(changed(900):grundy(), 4, name)
    changed:book(false)
  end
  books.nimber(0, { "book", "check", path })
end

function TestFingerprints.test_they_do_not_serve_rules_whose_change_that_release_missed()
  use_fixture()
  for name in ("alias loaded strings"):gmatch "%S+" do
    same(first_rules(name, 6):book(path)(900):grundy(), 4, name)
    local trusted = first_rules(name, 3):book(path, { trust_version = true })
    same(trusted(900):grundy(AT_ONCE), 0, name)
  end
end
