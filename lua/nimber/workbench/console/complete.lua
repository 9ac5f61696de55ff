-- Tab completion in a console. It looks names up, and never calls what the user has typed.

local core = require "nimber.core"

local KEYWORDS = "break do else elseif end false for function if in local nil not or repeat "
  .. "return then true until while and"
local FIELDS = {
  position = "state game parts is_misere",
  game = "name misere loopy scoring has_values",
}

---@param words string
---@return table<string, boolean>
local function set_of(words)
  local set = {}
  for word in words:gmatch "%S+" do
    set[word] = true
  end
  return set
end

---@param path string Names with dots between them.
---@param globals table
---@return any
local function look_up(path, globals)
  local value = globals
  for name in path:gmatch "[^.]+" do
    value = value[name]
  end
  return value
end

---The tables whose keys may follow the separator.
---@param owner any
---@param separator string
---@return table[]
local function members(owner, separator)
  local kind = core.type(owner)
  if FIELDS[kind] and separator == "." then return { set_of(FIELDS[kind]) } end
  if type(owner) == "userdata" and kind then return { rawget(core, kind .. "_methods") } end
  local inherited = (debug.getmetatable(owner) or {}).__index
  local tables = { type(owner) == "table" and owner or nil }
  tables[#tables + 1] = type(inherited) == "table" and inherited or nil
  return tables
end

---@param before string The line, up to the name being typed.
---@param globals table
---@return table[]
local function sources(before, globals)
  if before:find "[)}\"']:$" then return { core.position_methods } end
  local path, separator = before:match "([%a_][%w_.]*)([.:])$"
  if path and not before:find "%.%.$" then return members(look_up(path, globals), separator) end
  return before:find "[^.][.:]$" and {} or { globals, set_of(KEYWORDS) }
end

---What could replace the word from `first` to `last`.
---@param line string
---@param first integer
---@param last integer
---@param globals? table By default, Lua's own.
---@return string[]
return function(line, first, last, globals)
  local before, typed = line:sub(1, last):match "^(.-)([%w_]*)$"
  local matches = {}
  -- A name that leads nowhere has no completions.
  pcall(function()
    for _, source in ipairs(sources(before, globals or _G)) do
      for name in pairs(source) do
        if type(name) == "string" and name:sub(1, #typed) == typed then
          matches[#matches + 1] = before:sub(first) .. name
        end
      end
    end
  end)
  return matches
end
