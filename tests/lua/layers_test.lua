-- No layer reaches upward, files form no cycles, and the core is a guest in its host's process.
-- sanitizers: off

local dependencies = require "support.dependencies"
local support = require "support"

local same, violations = support.assert_same, dependencies.violations

local function lines_of(command)
  local result, lines = support.run(command), {}
  same(result.stderr, "")
  for line in result.stdout:gmatch "[^\n]+" do
    table.insert(lines, line)
  end
  assert(#lines > 0, "nothing came of " .. command)
  return lines
end

local C_FILES, LUA_MODULES = dependencies.of_c(support.root), dependencies.of_lua(support.root)

-- Each folder may use only those before it.
local FOLDERS = [[core/include core/base core/rules core/memo core/values core/solve
  core/theory core/play core/queries core/store core/games
  lua/include lua/binding lua/compiler lua/system]]

local PLACES = {}
for place, folder in FOLDERS:gmatch "()(%S+)" do
  PLACES[folder] = place
end

-- Nil for a header from outside the project.
local function folder_of(file)
  return C_FILES[file] and file:match "^[^/]+/[^/]+"
end

local function place_of(file)
  return assert(PLACES[folder_of(file)], file .. " is in a folder that has no place in the order")
end

TestLayers = {}

function TestLayers.test_a_folder_uses_only_those_before_it()
  local function is_allowed(user, file)
    return place_of(user) >= (folder_of(file) and place_of(file) or 0)
  end
  same(violations(C_FILES, is_allowed), {})
end

function TestLayers.test_the_core_knows_no_lua()
  local function is_allowed(user, file)
    return not (user:find "^core/" and file:find "^l[au]%w*%.h$")
  end
  same(violations(C_FILES, is_allowed), {})
end

function TestLayers.test_the_engine_knows_no_family()
  local of_a_family = { ["core/include/nimber"] = true }
  for _, family in ipairs(lines_of "ls core/games") do
    of_a_family["core/include/nimber/" .. family] = true
  end
  local function is_allowed(user, file)
    return not of_a_family[file] or of_a_family[user] or place_of(user) >= PLACES["core/games"]
  end
  same(violations(C_FILES, is_allowed), {})
end

-- The SQLite module is the book's own face in Lua, and is linked with it. The compiler
-- puts rules inside the loop of the array search. Both it and the binding pack tables by a layout.
function TestLayers.test_the_binding_uses_only_the_public_headers()
  local without_symbols =
    { ["core/base/shorthand"] = true, ["core/base/integers"] = true, ["core/store/waiting"] = true }
  local function is_allowed(user, file)
    if without_symbols[file] or file == "core/rules/packing" then return true end
    if user == "lua/system/sqlite" and file:find "^core/store/sqlite/" then return true end
    if user:find "^lua/compiler/" and file:find "^core/solve/array" then return true end
    return not (user:find "^lua/" and file:find "^core/") or file:find "^core/include/"
  end
  same(violations(C_FILES, is_allowed), {})
end

local MOST_SOURCES = 24

function TestLayers.test_no_folder_of_the_engine_is_crowded()
  local counts, crowded = {}, {}
  for _, path in ipairs(lines_of "find core lua/binding lua/compiler -name '*.c'") do
    local folder = path:match "^(.*)/"
    counts[folder] = (counts[folder] or 0) + 1
    if counts[folder] == MOST_SOURCES + 1 then table.insert(crowded, folder) end
  end
  same(crowded, {})
end

function TestLayers.test_c_files_form_no_cycle()
  same(dependencies.cycles(C_FILES), {})
end

function TestLayers.test_lua_modules_form_no_cycle()
  same(dependencies.cycles(LUA_MODULES), {})
end

function TestLayers.test_a_long_cycle_would_be_found()
  local tree = support.temporary_directory()
  for path, text in pairs {
    ["core/base/a.h"] = '#include "base/b.h"',
    ["core/base/b.h"] = "#include <stdio.h>",
    ["core/base/b.c"] = '#include "base/b.h"\n#include "c.h"',
    ["core/base/c.h"] = '#include "nimber/d.h"',
    ["core/include/nimber/d.h"] = '#include "base/a.h"',
    ["lua/nimber/init.lua"] = 'return { a = lazy "nimber.a" }',
    ["lua/nimber/a/init.lua"] = 'return function() return require("nimber.command.b").b end',
    ["lua/command/b.lua"] = 'require "nimber.compile.c"\n-- unlike "nimber.a"',
    ["lua/compiler/nimber/compile/c.lua"] = 'require "nimber"',
    ["examples/playground/lua/d.lua"] = 'require "nimber"',
  } do
    support.run { "mkdir", "-p", tree.path .. "/" .. path:match "^.*/" }
    tree:write(path, text)
  end
  same(
    dependencies.cycles(dependencies.of_c(tree.path)),
    { "core/base/a -> core/base/b -> core/base/c -> core/include/nimber/d -> core/base/a" }
  )
  same(
    dependencies.cycles(dependencies.of_lua(tree.path)),
    { "nimber -> nimber.a -> nimber.command.b -> nimber.compile.c -> nimber" }
  )
end

local function is_in(package, module)
  return (module .. "."):sub(1, #package + 1) == package .. "."
end

function TestLayers.test_only_the_command_uses_the_command()
  local function is_allowed(user, module)
    return not is_in("nimber.command", module) or is_in("nimber.command", user)
  end
  same(violations(LUA_MODULES, is_allowed), {})
end

function TestLayers.test_the_playground_uses_only_documented_modules()
  local documented = {}
  for name in support.run("cat docs/reference/lua*.md").stdout:gmatch 'require "([%w_.]+)"' do
    documented[name] = true
  end
  local function is_allowed(user, module)
    if is_in("nimber.playground", module) then return is_in("nimber.playground", user) end
    return documented[module] or not is_in("nimber.playground", user)
  end
  same(violations(LUA_MODULES, is_allowed), {})
end

function TestLayers.test_the_core_has_no_mutable_globals_and_never_prints_or_exits()
  local forbidden, found = {}, {}
  local names = "printf fprintf puts fputs fwrite exit abort signal sigaction longjmp"
  for name in names:gmatch "%S+" do
    forbidden[name] = true
  end
  local command =
    "find core -name '*.c' | sed 's|.*|build/obj/release/&|; s/c$/o/' | xargs objdump -t"
  for _, line in ipairs(lines_of(command)) do
    local is_mutable = line:find " O %.t?bss"
      or line:find " O %.t?data" and not line:find "%.rel%.ro"
    if is_mutable or line:find "*UND*" and forbidden[line:match "%S+$"] then
      table.insert(found, line)
    end
  end
  same(found, {})
end
