-- Writes states and results as JSON. General libraries guess wrongly about states: dkjson takes
-- { n = 3 } for an array, and orders keys by chance.

local core = require "nimber.core"

local json = {}

-- A reader that holds numbers as doubles rounds integers beyond this.
local LARGEST_EXACT = 1 << 53

local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\t"] = "\\t" }

---@param character string One byte, or two of UTF-8 whose last is the code.
---@return string
local function escape(character)
  return ESCAPES[character] or ("\\u%04x"):format(character:byte(-1))
end

---JSON is Unicode, so a string that is not UTF-8 is read as Latin-1. No control character stays as
---it is, since the text may go to a terminal.
---@param text string
---@return string
local function quote(text)
  local unsafe = utf8.len(text) and '[\0-\31\127"\\]' or '[\0-\31"\\\127-\255]'
  return '"' .. text:gsub(unsafe, escape):gsub("\xC2[\x80-\x9F]", escape) .. '"'
end

---@param value table
---@return boolean
local function is_array(value)
  local count = 0
  for _ in next, value do
    count = count + 1
    if rawget(value, count) == nil then return false end
  end
  return true
end

---@param byte string
---@return string
local function from_latin_1(byte)
  return utf8.char(byte:byte())
end

---The name of each key. Where two would read the same, as 1 and "1" do, all are written as in Lua:
---`[1]` and `["1"]`.
---@param value table
---@return table<any, string>
local function names_of(value)
  local names, is_taken, has_clash = {}, {}, false
  for key in next, value do
    local text = tostring(key)
    names[key] = quote(text)
    if not utf8.len(text) then text = text:gsub("[\128-\255]", from_latin_1) end
    has_clash, is_taken[text] = has_clash or is_taken[text], true
  end
  for key in next, has_clash and value or {} do
    names[key] = quote("[" .. core.printable(core.format(key)) .. "]")
  end
  return names
end

---One line, with keys in order. An integer past 2^53 is written as a string.
---@param value integer|string|boolean|table
---@return string
function json.encode(value)
  if math.type(value) == "integer" and (value > LARGEST_EXACT or value < -LARGEST_EXACT) then
    return ('"%d"'):format(value)
  end
  if type(value) == "string" then return quote(value) end
  if type(value) ~= "table" then return tostring(value) end
  local items = {}
  if is_array(value) then
    for index = 1, rawlen(value) do
      items[index] = json.encode(value[index])
    end
    return "[" .. table.concat(items, ",") .. "]"
  end
  for key, name in pairs(names_of(value)) do
    table.insert(items, name .. ":" .. json.encode(value[key]))
  end
  table.sort(items)
  return "{" .. table.concat(items, ",") .. "}"
end

return json
