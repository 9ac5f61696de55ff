-- sanitizers: off
-- While another process keeps a book locked, a wait ends at a time limit or a signal. One that did
-- not would last ten minutes, and so outlast the test.
local books = require "support.books"
local luaunit = require "luaunit"
local nimber = require "nimber"
local support = require "support"

local same, contains = support.assert_same, support.assert_contains

local directory, path

TestLocks = {}

function TestLocks.setUp()
  books.needs "sqlite"
  directory = support.temporary_directory()
  path = directory.path .. "/results.book"
  books.nimber(0, { "solve", "kayles", 3, "--book", path })
end

-- IMMEDIATE keeps out writers, and EXCLUSIVE readers too. Closing the result unlocks.
local function lock(kind)
  local file = require("nimber.book").open(path, true)
  file:sql("BEGIN " .. kind)
  return file
end

local function has_printed(running)
  return running:output "stdout" ~= ""
end

-- Whether the program has the book open, and sleeps.
local function is_waiting(running)
  luaunit.skipIf(not io.open "/proc/self/stat", "there is no /proc")
  local folder = "/proc/" .. running.pid
  return support.run({ "ls", "-l", folder .. "/fd" }).stdout:find(path, 1, true)
    and support.read_file(folder .. "/stat"):find "%) S"
end

local function stop(signal, words, is_ready)
  local running <close> = support.start(words, { directory = directory.path })
  while not running:poll() and not is_ready(running) do
    support.sleep(0.01)
  end
  running:signal(signal)
  return running:wait()
end

local function script(text)
  local head = 'package.cpath = %q local nimber = require "nimber" local path = %q\n'
  return {
    support.lua,
    directory:write("script.lua", head:format(support.root .. "/build/?.so", path) .. text),
  }
end

function TestLocks.test_the_command_obeys_seconds()
  -- A writer's lock is met only after the search, which may itself use up the time.
  for kind, rest in pairs { EXCLUSIVE = " while another process had the book", IMMEDIATE = "" } do
    local _ <close> = lock(kind)
    local result = books.nimber(3, { "solve", "kayles", 30, "--book", path, "--seconds", 0.2 })
    contains(result.stderr, "0.2 seconds reached" .. rest)
  end
  local _ <close> = lock "IMMEDIATE"
  contains(books.nimber(3, { "sweep", "nim", "1..3", "--book", path, "--seconds", 1 }).stderr, path)
end

function TestLocks.test_the_command_obeys_signals()
  for _, kind in ipairs { "EXCLUSIVE", "IMMEDIATE" } do
    local _ <close> = lock(kind)
    for signal, status in pairs { INT = 130, TERM = 143 } do
      for _, command in ipairs { "solve", "sweep" } do
        local words = { support.command, command, "kayles", 30, "--book", path }
        same(
          stop(signal, words, is_waiting).status,
          status,
          table.concat({ kind, signal, command }, " ")
        )
      end
    end
  end
end

function TestLocks.test_loading_obeys_the_query()
  local rules = { id = 1, version = 1, moves = function() end }
  for _, game in ipairs { nimber.octal "0.07", nimber.game(rules) } do
    local position = game:book(path)(0)
    local held = lock "EXCLUSIVE"
    local _, problem = pcall(position.wins, position, { seconds = 0.2 })
    held:close()
    contains(problem.message, "time limit of 0.2 seconds reached while another process")
    same(position:wins(), false)
  end
end

function TestLocks.test_facts_wait_for_the_lock_and_the_search_does_not()
  local game, held = nimber.octal("0.6"):book(path), lock "IMMEDIATE"
  local value = game(5000):grundy()
  held:close()
  game:book(false)
  same(nimber.octal("0.6"):book(path)(5000):grundy { positions = 1 }, value)
end

function TestLocks.test_a_script_ends_by_its_time_limit()
  local _ <close> = lock "IMMEDIATE"
  for _, ending in ipairs { "", "os.exit(0)" } do
    local text = [[local position = nimber.octal("0.6"):book(path)(1)
      print((pcall(position.wins, position, { seconds = 0.2 }))) ]]
    local result = support.run(script(text .. ending))
    local is_lost = result.status == 1 and result.stderr:find "not saved.*locked" ~= nil
    luaunit.assertTrue(is_lost or result.stdout == "false\n", result.stderr)
  end
end

function TestLocks.test_one_ctrl_c_ends_a_script()
  local _ <close> = lock "IMMEDIATE"
  local function is_writing(running)
    return has_printed(running) and is_waiting(running)
  end
  for text, is_ready in pairs {
    ["game(9):wins() print() game:book(false)"] = is_writing,
    ["game(50000000):wins { progress = function() print() end }"] = has_printed,
  } do
    local result =
      stop("INT", script('local game = nimber.octal("0.6"):book(path) ' .. text), is_ready)
    luaunit.assertNotEquals(result.status, 0)
    contains(result.stderr, "interrupted")
  end
end
