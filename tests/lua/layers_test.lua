-- No layer reaches upward, and the core is a guest in its host's process.
-- sanitizers: off

local support = require "support"

local function lines_of(command)
  local result, lines = support.run(command), {}
  support.assert_same(result.stderr, "")
  for line in result.stdout:gmatch "[^\n]+" do
    table.insert(lines, line)
  end
  assert(#lines > 0, "nothing came of " .. command)
  return lines
end

-- Each "file uses name" that `is_allowed` refuses, among the matches of a pattern under a folder.
local function violations(folder, pattern, is_allowed)
  local found = {}
  for _, path in ipairs(lines_of("find " .. folder .. " -type f")) do
    for name in support.read_file(support.root .. "/" .. path):gmatch(pattern) do
      if not is_allowed(name, path) then table.insert(found, path .. " uses " .. name) end
    end
  end
  return found
end

local INCLUDE, REQUIRE = '#include [<"]([^>"]+)', 'require[ (]*"([^"]+)'

local function is_of_lua(name)
  return name:find "^binding/" or name:find "^l[au][%w]*%.h$"
end

TestLayers = {}

-- Each folder may use only those before it.
local ORDER = {}
for place, name in ipairs {
  "base",
  "rules",
  "memo",
  "values",
  "search",
  "queries",
  "store",
  "misere",
  "games",
  "binding",
  "compiler",
  "system",
} do
  ORDER[name] = place
end

local function folder_of(name)
  return ORDER[name:match "^(%w+)/"]
end

function TestLayers.test_public_headers_stand_alone()
  local function is_allowed(name)
    return not (is_of_lua(name) or folder_of(name))
  end
  support.assert_same(violations("core/include", INCLUDE, is_allowed), {})
end

function TestLayers.test_the_core_reaches_only_downward_and_knows_no_lua()
  local of_a_family = { ["nimber.h"] = true }
  for _, family in ipairs(lines_of "ls core/games") do
    of_a_family["nimber/" .. family .. ".h"] = true
  end
  local function is_allowed(name, path)
    local own = ORDER[path:match "^core/(%w+)"]
    if not own then return path:find "^core/include/" end
    if is_of_lua(name) then return false end
    return (of_a_family[name] and ORDER.games or folder_of(name) or 0) <= own
  end
  support.assert_same(violations("core", INCLUDE, is_allowed), {})
end

-- The SQLite module is the book's own face in Lua, and is linked with it.
function TestLayers.test_the_binding_uses_only_the_public_headers()
  local function is_allowed(name, path)
    local used = folder_of(name)
    if not used or path == "lua/system/sqlite.c" and name:find "^store/sqlite/" then return true end
    return used >= ORDER.binding and used <= ORDER[path:match "^lua/(%w+)"]
  end
  support.assert_same(violations("lua", INCLUDE, is_allowed), {})
end

function TestLayers.test_no_folder_of_the_engine_is_crowded()
  local counts, crowded = {}, {}
  for _, path in ipairs(lines_of "find core lua/binding lua/compiler -name '*.c'") do
    local folder = path:match "^(.*)/"
    counts[folder] = (counts[folder] or 0) + 1
    if counts[folder] == 21 then table.insert(crowded, folder) end
  end
  support.assert_same(crowded, {})
end

-- A source file and its header count as one.
function TestLayers.test_no_two_files_of_the_engine_need_each_other()
  local needs, cycles = {}, {}
  local folders = "core/base core/rules core/memo core/values core/search core/queries core/store"
  violations(folders, INCLUDE, function(name, path)
    local user, used = path:match "^core/(.*)%.", name:match "^(.*)%."
    needs[user .. " " .. used] = user ~= used
    if needs[used .. " " .. user] then table.insert(cycles, user .. " and " .. used) end
    return true
  end)
  support.assert_same(cycles, {})
end

function TestLayers.test_the_library_does_not_need_the_command()
  local function is_of_the_command(name)
    return name:find "^nimber%.command"
  end
  local function is_allowed(name, path)
    return not is_of_the_command(name) or is_of_the_command(path)
  end
  support.assert_same(violations("lua/nimber lua/compiler", REQUIRE, is_allowed), {})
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
  support.assert_same(found, {})
end
