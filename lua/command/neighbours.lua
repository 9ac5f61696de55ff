-- Lets a user's Lua file require the modules in its own folder, whatever the current one is.
--
-- This is a searcher and no part of package.path, so that nimber's own libraries are never looked
-- for there, and so that a folder's name may hold `;` or `?`.

local core = require "nimber.core"
local installed = require "nimber.installed"

local neighbours = {}

--- The files that the user has asked to run, in the order in which their folders are searched.
---@type string[]
local files = {}

--- The text of each module that has been read, by its path. A sweep sends these to its workers.
---@type table<string, string>
neighbours.texts = {}

--- Texts that were sent, which take the place of their files.
---@type table<string, string>
neighbours.received = {}

--- The names of the modules that have been found here.
---@type table<string, boolean>
neighbours.found = {}

--- Lua's name for a file. One that began with "nimber/" would pass for one of nimber's own.
---@param path string
---@return string
function neighbours.chunk_name(path)
  return path:find "^nimber/" and "./" .. path or path
end

---@param path string
---@param is_first? boolean its folder comes before those of earlier files
function neighbours.add(path, is_first)
  for index, known in ipairs(files) do
    if known == path and not is_first then return end
    if known == path then table.remove(files, index) end
  end
  table.insert(files, is_first and 1 or #files + 1, path)
end

--- The innermost file that is running as a whole, if it is one of these or `dofile` runs it.
---@return string?
local function running_file()
  for level = 1, math.maxinteger do
    local frame, caller = debug.getinfo(level, "S"), debug.getinfo(level + 1, "f")
    if not caller then return nil end
    local path = frame.what == "main" and frame.source:match "^@(.*)"
    if path and caller.func == dofile then neighbours.add(path) end
    for _, known in ipairs(path and files or {}) do
      if known == path then return path end
    end
  end
end

---@param path string
---@return string?
local function read(path)
  local file <close> = io.open(path, "rb")
  return file and file:read "a"
end

---@param name string
---@return function|string|nil loader or else the files that were tried
---@return string? path
local function search(name)
  if installed.is_loading or name == "nimber" or name:find "^nimber[./]" then return nil end
  local order, tried, is_tried = { running_file() }, {}, {}
  for _, file in ipairs(table.move(files, 1, #files, #order + 1, order)) do
    local stem = (file:match "^.*/" or "./") .. name:gsub("%.", "/")
    for _, path in ipairs { stem .. ".lua", stem .. "/init.lua" } do
      -- A file may have the name of a library that it requires.
      if not is_tried[path] and path ~= file and path ~= "./" .. file then
        local text = neighbours.received[path] or read(path)
        if text then
          neighbours.texts[path], neighbours.found[name] = text, true
          return core.load_chunk(neighbours.chunk_name(path), text), path
        end
        is_tried[path], tried[#tried + 1] = true, ("no file '%s'"):format(path)
      end
    end
  end
  return tried[1] and table.concat(tried, "\n\t")
end

table.insert(package.searchers, 2, search)

return neighbours
