-- Writes states and results as JSON. General libraries guess wrongly about states: dkjson takes
-- { n = 3 } for an array, and orders keys by chance.

local json = {}

local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\t"] = "\\t" }

---@param character string
---@return string
local function escape(character)
  return ESCAPES[character] or ("\\u%04x"):format(character:byte())
end

---JSON is Unicode, so a string that is not UTF-8 is read as Latin-1.
---@param text string
---@return string
local function quote(text)
  local unsafe = utf8.len(text) and '[\0-\31"\\]' or '[\0-\31"\\\128-\255]'
  return '"' .. text:gsub(unsafe, escape) .. '"'
end

---@param value table
---@return boolean
local function is_array(value)
  local count = 0
  for _ in pairs(value) do
    count = count + 1
    if value[count] == nil then return false end
  end
  return true
end

---One line, with keys in order.
---@param value integer|string|boolean|table
---@return string
function json.encode(value)
  if type(value) == "string" then return quote(value) end
  if type(value) ~= "table" then return tostring(value) end
  local items = {}
  if is_array(value) then
    for index, item in ipairs(value) do
      items[index] = json.encode(item)
    end
    return "[" .. table.concat(items, ",") .. "]"
  end
  for key, item in pairs(value) do
    table.insert(items, quote(tostring(key)) .. ":" .. json.encode(item))
  end
  table.sort(items)
  return "{" .. table.concat(items, ",") .. "}"
end

return json
