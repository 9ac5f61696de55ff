-- Which source files use which, as a graph: each name maps to the sorted names that it uses.

local files = require "support.files"
local process = require "support.process"

local dependencies = {}

local INCLUDE = '#%s*include%s*[<"]([^>"]+)'
local INCLUDE_FOLDERS = { "core/", "core/include/", "lua/", "lua/include/" }

-- The text of each file below the folders whose name matches, by its path.
local function read_all(root, folders, pattern)
  local texts, listing = {}, process.run("find " .. folders .. " -type f", { directory = root })
  assert(listing.status == 0, listing.stderr)
  for path in listing.stdout:gmatch "[^\n]+" do
    if path:find(pattern) then texts[path] = files.read(root .. "/" .. path) end
  end
  return texts
end

local function sorted_keys(set)
  local keys = {}
  for key in pairs(set) do
    table.insert(keys, key)
  end
  table.sort(keys)
  return keys
end

local function with_sorted_uses(graph)
  for user, used in pairs(graph) do
    used[user] = nil
    graph[user] = sorted_keys(used)
  end
  return graph
end

-- A source and its header have one name, their path without its ending. A header from outside the
-- project keeps the name that includes it.
function dependencies.of_c(root)
  local texts, graph = read_all(root, "core lua", "%.[ch]$"), {}
  local function resolve(name, path)
    for _, folder in ipairs { path:match "^.*/", table.unpack(INCLUDE_FOLDERS) } do
      if texts[folder .. name] then return folder .. name:sub(1, -3) end
    end
    return name
  end
  for path, text in pairs(texts) do
    local user = path:sub(1, -3)
    graph[user] = graph[user] or {}
    for name in text:gmatch(INCLUDE) do
      graph[user][resolve(name, path)] = true
    end
  end
  return with_sorted_uses(graph)
end

-- As scripts/embed.lua names it.
local function module_name(path)
  local relative = path:gsub("^lua/command/", "nimber/command/"):gsub("^lua/compiler/", "")
  return (relative:gsub("^.-lua/", ""):gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", "."))
end

-- A module uses each that it names in a string, and so those that it loads late or through a
-- helper too. "nimber" is an ordinary word, and counts only after `require`.
local function modules_named(text, modules)
  local names = {}
  text = ("\n" .. text):gsub("\n%s*%-%-[^\n]*", "\n")
  for name in text:gmatch "[\"'](nimber%.[%w_.]+)[\"']" do
    names[name] = modules[name] and true
  end
  for name in text:gmatch "%f[%w_.]require[%s(]*[\"']([^\"']+)" do
    names[name] = true
  end
  return names
end

function dependencies.of_lua(root)
  local folders = "lua/nimber lua/compiler lua/command examples/playground/lua"
  local modules, graph = {}, {}
  for path, text in pairs(read_all(root, folders, "%.lua$")) do
    modules[module_name(path)] = text
  end
  for name, text in pairs(modules) do
    graph[name] = modules_named(text, modules)
  end
  return with_sorted_uses(graph)
end

-- Each "user uses name" that `is_allowed(user, name)` refuses.
function dependencies.violations(graph, is_allowed)
  local found = {}
  for _, user in ipairs(sorted_keys(graph)) do
    for _, name in ipairs(graph[user]) do
      if not is_allowed(user, name) then table.insert(found, user .. " uses " .. name) end
    end
  end
  return found
end

-- Such as "a -> b -> a", for each use that closes a cycle. There are none only if no cycle exists.
function dependencies.cycles(graph)
  local found, path, place_on_path, is_done = {}, {}, {}, {}
  local function visit(name)
    if is_done[name] or not graph[name] then return end
    if place_on_path[name] then
      return table.insert(found, table.concat(path, " -> ", place_on_path[name]) .. " -> " .. name)
    end
    table.insert(path, name)
    place_on_path[name] = #path
    for _, used in ipairs(graph[name]) do
      visit(used)
    end
    table.remove(path)
    is_done[name] = true
  end
  for _, name in ipairs(sorted_keys(graph)) do
    visit(name)
  end
  return found
end

return dependencies
