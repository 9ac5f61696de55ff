-- sanitizers: off
-- nimber runs no file of the current folder that it was not asked to run.
local books = require "support.books"
local support = require "support"

local same, contains = support.assert_same, support.assert_contains

-- Lua's own defaults end with the current folder, and a user's may begin with it.
local HERE_FIRST = { LUA_PATH_5_4 = "./?.lua;?.lua;;", LUA_CPATH_5_4 = "./?.so;;" }

local MODULES = "argparse readline C-readline posix lpeg lxp nimber/sqlite nimber/mpi"

local directory

TestFolder = {}

function TestFolder.setUp()
  directory = support.temporary_directory()
  directory:make_directory "nimber"
  for name in MODULES:gmatch "%S+" do
    directory:write(name .. ".lua", ("io.open('stray', 'a'):write(%q):close()"):format(name))
  end
end

local function assert_nothing_ran()
  local trace = io.open(directory.path .. "/stray")
  same(trace and trace:read "a", nil)
end

function TestFolder.test_the_command()
  books.needs "sqlite"
  for _, environment in ipairs { {}, HERE_FIRST } do
    local options = { directory = directory.path, environment = environment }
    books.nimber(0, { "solve", "kayles", 3, "--book", "kept.book", "--sandbox" }, options)
    books.nimber(0, { "sweep", "kayles", "1..3", "--book", "kept.book" }, options)
    books.nimber(0, { "solve", "node_kayles", directory:write("path.txt", "1 2\n2 3\n") }, options)
  end
  assert_nothing_ran()
end

function TestFolder.test_the_repl()
  for _, paths in ipairs { {}, HERE_FIRST } do
    local environment = { NIMBER_HISTORY = "", HOME = false }
    environment.LUA_PATH_5_4, environment.LUA_CPATH_5_4 = paths.LUA_PATH_5_4, paths.LUA_CPATH_5_4
    local options = { directory = directory.path, environment = environment }
    local session <close> = support.terminal({ support.command }, options)
    session:expect "nimber> "
    session:send "\4"
    same(session:wait().status, 0)
  end
  assert_nothing_ran()
end

function TestFolder.test_the_library_finds_its_modules_beside_itself()
  books.needs "sqlite"
  directory:link("vendor", support.root .. "/build")
  local script = [[
    local nimber = require "nimber"
    print(nimber.octal("0.77"):book("kept.book")(3):grundy())
    pcall(require "nimber.optional", "nimber.mpi", "this", "MPI")
  ]]
  local environment = { LUA_CPATH_5_4 = "vendor/?.so" }
  local result = support.run(
    { support.lua, "-e", script },
    { directory = directory.path, environment = environment }
  )
  same(result.stdout .. result.stderr, "3\n")
  assert_nothing_ran()
end

function TestFolder.test_the_users_own_require_still_looks_there()
  directory:write("helper.lua", "return 3")
  directory:write("rules.lua", 'return require("nimber").games.nim((require "helper"))')
  local result = support.nimber(
    { "solve", "rules.lua", "--grundy" },
    { directory = directory.path }
  )
  contains(result.stdout, "The Grundy value is 3.")
end
