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

function TestLayers.test_public_headers_stand_alone()
  local function is_allowed(name)
    return not (is_of_lua(name) or name:find "^engine/" or name:find "^games/")
  end
  support.assert_same(violations("core/include", INCLUDE, is_allowed), {})
end

function TestLayers.test_the_engine_knows_no_game_and_no_lua()
  local of_a_family = { ["nimber.h"] = true }
  for _, family in ipairs(lines_of "ls core/games") do
    of_a_family["nimber/" .. family .. ".h"] = true
  end
  local function is_allowed(name)
    return not (is_of_lua(name) or name:find "^games/" or of_a_family[name])
  end
  support.assert_same(violations("core/engine", INCLUDE, is_allowed), {})
end

function TestLayers.test_families_know_no_lua()
  local function is_allowed(name)
    return not is_of_lua(name)
  end
  support.assert_same(violations("core/games", INCLUDE, is_allowed), {})
end

function TestLayers.test_the_library_does_not_need_the_command()
  local function is_allowed(name, path)
    return not name:find "^nimber%.cli" or path:find "^lua/nimber/cli/"
  end
  support.assert_same(violations("lua/nimber", REQUIRE, is_allowed), {})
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
