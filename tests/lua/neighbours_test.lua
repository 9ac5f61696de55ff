-- sanitizers: off
-- A rule file requires the modules beside it, from any current folder.
local books = require "support.books"
local support = require "support"

local same, contains = support.assert_same, support.assert_contains

local FOLDER = "my ;?% games"
local RULES = FOLDER .. "/rules.lua"

local directory

local function write(name, text)
  directory:write(FOLDER .. "/" .. name, text)
end

local function run(status, words, input)
  return books.nimber(status, words, { directory = directory.path, input = input })
end

local function grundy(path, ...)
  return tonumber(run(0, { "solve", path, 20, "--grundy", ... }).stdout:match "value is (%d+)")
end

local function write_rules(most)
  write(
    "rules.lua",
    ([[local takes = require "lib.takes"
    return require("nimber").game { id = "take", version = 1, moves = function(n, move)
      for take = 1, math.min(n, %s) do move(n - take, take) end
    end }]]):format(most)
  )
end

TestNeighbours = {}

function TestNeighbours.setUp()
  directory = support.temporary_directory()
  for _, folder in ipairs { FOLDER, FOLDER .. "/lib", FOLDER .. "/lib/takes" } do
    directory:make_directory(folder)
  end
  directory:write("most.lua", "error 'the current folder comes after'")
  write("most.lua", "\239\187\191return 5")
  write("late.lua", "return 2")
  write("lib/takes/init.lua", 'return { most = require "most" }')
  write_rules "takes.most"
end

function TestNeighbours.test_by_a_relative_or_an_absolute_path()
  same(grundy(RULES), 20 % 6)
  same(grundy(directory.path .. "/" .. RULES), 20 % 6)
end

function TestNeighbours.test_other_subcommands()
  contains(run(0, { "table", RULES, "5..7", "--grundy", "--csv" }).stdout, "5,5")
  run(0, { "check", RULES, 9 })
  run(0, { "prove", RULES, 9, "-o", "nine.proof" })
  run(0, { "verify", "nine.proof", RULES, 9, "--trust" })
  write("script.lua", 'print((require "most"))')
  same(run(0, { "run", FOLDER .. "/script.lua" }).stdout, "5\n")
end

function TestNeighbours.test_each_file_has_its_own_folder_first()
  directory:make_directory "guesses"
  directory:write("guesses/late.lua", "return 6")
  directory:write(
    "guesses/guess.lua",
    'local m = require "late" return function(n) return n % m end'
  )
  run(0, { "guess", RULES, "guesses/guess.lua", "0..12" })
end

function TestNeighbours.test_a_missing_module_names_the_folder()
  write("rules.lua", 'require "absent"')
  contains(run(1, { "solve", RULES }).stderr, ("no file '%s/absent.lua'"):format(FOLDER))
end

function TestNeighbours.test_the_sandbox_has_none()
  contains(run(1, { "solve", RULES, 3, "--sandbox" }).stderr, "lib.takes")
end

function TestNeighbours.test_nimbers_own_libraries_never_load_from_there()
  books.needs "sqlite"
  directory:make_directory(FOLDER .. "/nimber")
  for _, name in ipairs { "nimber", "nimber/sqlite", "nimber/book", "extra" } do
    write(name .. ".lua", "os.exit(9)")
  end
  write_rules 'pcall(require("nimber.installed").require, "extra") and 0 or 5'
  same(grundy(RULES), 20 % 6)
  write_rules "takes.most"
  same(grundy(RULES, "--book", "kept.book"), 20 % 6)
end

function TestNeighbours.test_a_book_sees_an_edit_to_a_module()
  books.needs "sqlite"
  for module, most in pairs { most = "takes.most", late = '(require "late")' } do
    write_rules(most)
    for _, value in ipairs { 5, 7 } do
      write(module .. ".lua", "return " .. value)
      same(grundy(RULES, "--book", module .. ".book"), 20 % (value + 1))
    end
  end
end

function TestNeighbours.test_a_folder_called_nimber_is_the_users()
  directory:make_directory "nimber"
  directory:write("nimber/board.lua", "return function() return MOST end")
  directory:write(
    "nimber/script.lua",
    [[local most = require "board"
    local game = require("nimber").game(function(n, move)
      for take = 1, math.min(n, most()) do move(n - take) end
    end)
    MOST = 5 print(game(20):grundy())
    MOST = 7 print(game(20):grundy())]]
  )
  same(run(0, { "run", "nimber/script.lua" }).stdout, "2\n4\n")
end

function TestNeighbours.test_a_sweeps_workers_get_the_modules_that_its_coordinator_read()
  books.needs "sqlite"
  write("most.lua", "os.remove(select(2, ...)) return 5")
  write_rules 'takes.most + require "late"'
  local words = { "sweep", RULES, "7..9", "--grundy", "--csv", "--book", "s.book", "--workers", 2 }
  contains(run(0, words).stdout:gsub("\r", ""), "7,7\n8,0\n9,1\n")
end

function TestNeighbours.test_the_repl()
  local lines = ([[
    dofile(%q)(20):grundy()
    _ = io.open(%q, "w"):write("return 7"):close()
    game = reload(%q)
    game(20):grundy()
    require("lib.takes").most = 2
    game(20):grundy()
  ]]):format(RULES, FOLDER .. "/most.lua", RULES)
  same(run(0, {}, lines).stdout, "2\n4\n2\n")
end
