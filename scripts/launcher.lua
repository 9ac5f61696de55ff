-- Turns scripts/nimber, on standard input, into the command as it is installed.
-- Usage: launcher.lua INTERPRETER [BINDIR MODULEDIR]   Without the directories it is for a rock.

-- From lib/luarocks/rocks-5.4/nimber/VERSION/bin. LuaRocks's wrapper does not always set the paths.
local IN_ROCK_TREE = '"../../../../../lua/5.4"'

local interpreter, from, to = ...

---@param path string
---@return string[]
local function folders_of(path)
  local folders = {}
  for name in path:gmatch "[^/]+" do
    if name ~= "." then table.insert(folders, name) end
  end
  return folders
end

---@return string
local function relative_path()
  local up, down = folders_of(from), folders_of(to)
  while up[1] and up[1] == down[1] do
    table.remove(up, 1)
    table.remove(down, 1)
  end
  return ("../"):rep(#up) .. table.concat(down, "/")
end

local places = to and ("%q, %q"):format(relative_path(), to) or IN_ROCK_TREE
local text, count = io.read("a"):gsub("^#![^\n]*(.-\nlocal PLACES = )[^\n]*", function(between)
  return ("#!%s%s{ %s }"):format(interpreter, between, places)
end)
assert(count == 1, "the launcher has no line that sets PLACES")
io.write(text)
