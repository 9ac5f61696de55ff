-- sanitizers: off
-- A book loses nothing in silence: neither its last facts, nor the files beside it.
require "nimber"
local books = require "support.books"
local support = require "support"

local same, contains = support.assert_same, support.assert_contains

local LOST = "nimber: results were not saved: "

local directory, path

TestExit = {}

function TestExit.setUp()
  books.needs "sqlite"
  directory = support.temporary_directory()
  path = directory.path .. "/results.book"
  books.nimber(0, { "solve", "kayles", 3, "--book", path })
end

-- `pend` leaves a record that waits for the next write, as the last of many quick queries do.
local HEAD = [[
  package.cpath = %q .. package.cpath
  local nimber, path = require "nimber", %q
  local encode, open = require("nimber.core").encode, require("nimber.book").open
  local function pend(file)
    file:save("rules", "name", "outcome", encode(("x"):rep(50000)), encode "win")
  end
]]

local ENDINGS = { "", "os.exit(0)", "os.exit(true, true)", "file = nil collectgarbage()" }
local RUNNERS = { support.lua, support.quote(support.command) .. " run" }

local function run(runner, text, before)
  local script =
    directory:write("script.lua", HEAD:format(support.root .. "/build/?.so;", path) .. text)
  return support.run(("%s %s %s"):format(before or "", runner, support.quote(script)))
end

local function run_without_room(runner, text)
  return run(runner, text, ("ulimit -f %d;"):format(#support.read_file(path) // 512))
end

local function lock()
  local file = require("nimber.book").open(path, true)
  file:sql "BEGIN IMMEDIATE"
  return file
end

function TestExit.test_no_room_however_the_script_ends()
  for _, runner in ipairs(RUNNERS) do
    for _, ending in ipairs(ENDINGS) do
      local result =
        run_without_room(runner, "file = open(path, true) pend(file) print 'out' " .. ending)
      same({ result.status, result.stdout }, { 1, "out\n" }, ending)
      contains(result.stderr, LOST .. "the book " .. path .. " cannot be")
      same(select(2, result.stderr:gsub("\n", "")), 1)
    end
  end
end

function TestExit.test_errors_of_queries_that_were_caught_do_not_hide_the_loss()
  local text = [[
    local game = nimber.game { id = 1, version = 1, moves = function() end }:book(path)
    for n = 1, 3 do pcall(game(("x"):rep(50000 * n)).wins, game(("x"):rep(50000 * n))) end
  ]]
  books.nimber(
    0,
    { "run", directory:write("first.lua", HEAD:format("", path) .. text:gsub("50000", "1")) }
  )
  local result = run_without_room(support.lua, text)
  same(result.status, 1)
  contains(result.stderr, LOST)
end

function TestExit.test_a_file_that_sqlite_would_take_for_its_own_stays()
  for _, name in ipairs { "travel-journal", "draft-wal", "results.book-journal" } do
    directory:write(name, "Dear diary")
    local book = directory.path .. "/" .. name:match "^(.*)%-"
    contains(books.nimber(1, { "solve", "kayles", 4, "--book", book }).stderr, name)
    same(directory:read(name), "Dear diary")
  end
end

function TestExit.test_a_script_that_removes_its_book_has_not_failed()
  local result = run(support.lua, "local file = open(path, true) os.remove(path) pend(file)")
  same(result.status, 0)
  contains(result.stderr, "it has been moved")
end

function TestExit.test_a_lock()
  local _ <close> = lock()
  for _, runner in ipairs(RUNNERS) do
    local result = run(runner, "pend(open(path, true, 0.01))")
    same(result.status, 1)
    contains(result.stderr, "locked")
  end
end

function TestExit.test_a_script_may_deal_with_the_failure_itself()
  local result = run_without_room(
    support.lua,
    "local file = open(path, true) pend(file) print(select(2, pcall(file.flush, file)).code)"
  )
  same({ result.status, result.stdout, result.stderr }, { 0, "storage\n", "" })
end

function TestExit.test_a_collected_book_is_written_once_the_lock_has_gone()
  local result = run(
    support.lua,
    [[
      local holder, file = open(path, true), open(path, true, 0.01)
      holder:sql "BEGIN IMMEDIATE"
      pend(file)
      file = nil
      collectgarbage()
      holder:close()
    ]]
  )
  same({ result.status, result.stderr }, { 0, "" })
  same(books.count(path, "games WHERE rules = 'rules'"), 1)
end
