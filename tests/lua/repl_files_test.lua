-- sanitizers: off
-- The REPL's files: those that it reloads, and its history.
local luaunit = require "luaunit"
local support = require "support"

local same, contains = support.assert_same, support.assert_contains

local directory

local function set_up()
  directory = support.temporary_directory()
end

TestReload = {}

function TestReload.setUp()
  set_up()
  directory:write("most.lua", "return 3")
  directory:write("takes.lua", 'return { most = require "most" }')
  directory:write(
    "rules.lua",
    [[local takes = require "takes"
    return require("nimber").game(function(n, move)
      for take = 1, math.min(n, takes.most) do move(n - take, take) end
    end), ...]]
  )
end

local function repl(lines)
  local edit = 'function edit(name, text) io.open(name, "w"):write(text):close() end\n'
  return support.nimber({}, { input = edit .. lines, directory = directory.path })
end

function TestReload.test_an_edit_to_a_module_of_a_module_shows()
  for _, name in ipairs { "rules.lua", "./rules.lua", "rules" } do
    directory:write("most.lua", "return 3")
    local result = repl(([[
      old = reload %q
      old(20):grundy()
      edit("most.lua", "return 5")
      reload()(20):grundy(), old(20):grundy()
    ]]):format(name))
    same(result.stdout .. result.stderr, ("%d\n%d\t%d\n"):format(20 % 4, 20 % 6, 20 % 4))
  end
end

function TestReload.test_modules_that_were_loaded_before_or_only_by_a_running_rule()
  directory:write(
    "late.lua",
    [[return require("nimber").game(function(n, move)
      for take = 1, math.min(n, (require "most")) do move(n - take, take) end
    end)]]
  )
  local result = repl [[
    dofile("late.lua")(20):grundy()
    edit("most.lua", "return 5")
    reload("late.lua")(20):grundy()
  ]]
  same(result.stdout .. result.stderr, "0\n2\n")
end

function TestReload.test_nimber_stays_and_arguments_are_passed_again()
  local result = repl [[
    before = games.kayles(1).game
    select(2, reload("rules.lua", 7))
    select(2, reload()), require "nimber" == nimber, require "nimber.games.kayles"(1).game == before
  ]]
  same(result.stdout .. result.stderr, "7\n7\ttrue\ttrue\n")
end

function TestReload.test_a_mistake_leaves_the_old_modules()
  local result = repl [[
    g = reload "rules.lua"
    edit("most.lua", "return 5")
    edit("takes.lua", "require 'most' error 'unfinished'")
    reload()
    require("takes").most, (require "most")
    edit("takes.lua", "return { most = require 'most' }")
    reload()(20):grundy()
  ]]
  same(result.stdout, "3\t3\n2\n")
  contains(result.stderr, "takes.lua:1: unfinished")
end

function TestReload.test_what_cannot_be_loaded_is_named()
  directory:write("broken.lua", "return (")
  for line, complaint in pairs {
    ["reload()"] = "reload takes a file or a module",
    ["reload 'absent.lua'"] = "error: cannot open absent.lua",
    ["reload 'broken.lua'"] = "error: broken.lua:1:",
  } do
    contains(repl(line).stderr, complaint)
  end
end

TestHistory = {}

function TestHistory.setUp()
  luaunit.skipIf(
    not package.searchpath("C-readline", package.cpath),
    "lua-readline is not installed"
  )
  set_up()
end

-- Types a line, and gives the mode of the history.
local function session()
  local environment = { HOME = directory.path, NIMBER_HISTORY = false, INPUTRC = "/dev/null" }
  local line = "umask 0; exec " .. support.quote(support.command)
  local terminal <close> = support.terminal(line, { environment = environment })
  terminal:expect "nimber> "
  terminal:send "'secret'\r"
  terminal:expect "nimber> "
  return support.run({ "ls", "-lL", directory.path .. "/.nimber_history" }).stdout:sub(1, 10)
end

function TestHistory.test_a_new_file_is_private()
  same({ session(), directory:read ".nimber_history" }, { "-rw-------", "'secret'\n" })
end

function TestHistory.test_an_old_file_becomes_private_also_when_it_is_cut()
  for lines, kept in pairs { [5] = 5, [2001] = 1000 } do
    support.run { "chmod", "644", directory:write(".nimber_history", ("1\n"):rep(lines)) }
    same(session(), "-rw-------")
    same(directory:read ".nimber_history", ("1\n"):rep(kept) .. "'secret'\n")
  end
end
