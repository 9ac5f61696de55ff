-- sanitizers: off
-- What `make setup` would install, and what a missing optional part says.

local luaunit = require "luaunit"
local support = require "support"

local BASE = "binutils gcc libc6-dev liblua5.4-dev lua-argparse lua-lpeg lua5.4 pkg-config"

-- The packages beyond BASE, all of which must be there.
local function extras(...)
  local result = support.run { "make", "--dry-run", "setup", ... }
  local packages = result.stdout:match "sh scripts/setup.sh([^\n]*)" .. " "
  for name in BASE:gmatch "%S+" do
    local first, last = packages:find(" " .. name .. " ", 1, true)
    packages = packages:sub(1, assert(first, name)) .. packages:sub(last + 1)
  end
  return packages:match "^ *(.-) *$"
end

TestSetup = {}

function TestSetup.test_only_what_the_goals_need()
  luaunit.assertEquals(extras(), "")
  luaunit.assertEquals(extras "demo", "")
  luaunit.assertEquals(extras("sqlite", "graphviz"), "graphviz libsqlite3-dev")
  luaunit.assertEquals(extras "mpi", "libopenmpi-dev libsqlite3-dev openmpi-bin")
  luaunit.assertEquals(extras "readline", "lua-readline")
end

function TestSetup.test_the_tests_need_every_part()
  luaunit.assertEquals(
    extras("test", "ONLY=no_such_test"),
    "g++ git graphviz groff-base libopenmpi-dev libsqlite3-dev libxml2-utils lua-dkjson "
      .. "lua-filesystem lua-readline lua-unit luajit luarocks openmpi-bin python3 sqlite3"
  )
end

function TestSetup.test_a_missing_module_names_its_goal()
  for name, goal in pairs { ["nimber.sqlite"] = "sqlite", ["nimber.mpi"] = "mpi" } do
    local source = "package.preload[%q] = error require 'nimber.optional'(%q, 'this', 'that')"
    local result = support.nimber({ "run", "-" }, { input = source:format(name, name) })
    support.assert_contains(result.stderr, "`make setup " .. goal .. "`")
  end
end

function TestSetup.test_missing_graphviz_names_its_goal()
  local source = "require('nimber').draw('nim', 2)"
  local lua = support.run("command -v " .. support.lua).stdout:match "[^\n]+"
  local environment = { PATH = support.temporary_directory().path, LUA_CPATH_5_4 = "build/?.so" }
  local result = support.run(
    { lua, "-e", ("print(pcall(function() %s end))"):format(source) },
    { environment = environment }
  )
  support.assert_contains(result.stdout, "`make setup graphviz`")
end
