-- Reads an argument: an integer, a Lua table literal, or else a string. Nothing in it is ever run.

local errors = require "nimber.errors"
local graph6 = require "nimber.input.graph6"

local literal = {}

local DEEPEST, MOST_SHOWN = 100, 200
local BOOLEANS = { ["true"] = true, ["false"] = false }

---@class nimber.LiteralReader
---@field text string
---@field at integer
local Reader = {}
Reader.__index = Reader

---@param expected string
function Reader:fail(expected)
  local rest = self.text:match("^%s*(.*)", self.at)
  local place = rest == "" and "at the end" or ("at '%s'"):format(rest:sub(1, 20))
  local shown = #self.text > MOST_SHOWN and self.text:sub(1, MOST_SHOWN) .. "..." or self.text
  errors.raise("argument", "cannot read the table %s: expected %s %s", shown, expected, place)
end

---Skips spaces and consumes the pattern, if it is next.
---@param pattern string With one capture.
---@return string?
function Reader:accept(pattern)
  local token, after = self.text:match("^%s*" .. pattern .. "()", self.at)
  self.at = after or self.at
  return token
end

---@param quote string The opening quote, just consumed.
---@return string?
function Reader:string(quote)
  local last = self.at
  while last <= #self.text and self.text:sub(last, last) ~= quote do
    last = last + (self.text:sub(last, last) == "\\" and 2 or 1)
  end
  -- The chunk is this one token, so Lua only decodes its escapes.
  local decode = load("return " .. self.text:sub(self.at - 1, last), "=string", "t", {})
  if not decode then return self:fail "a well-formed string" end
  self.at = last + 1
  return decode()
end

---@param text string
---@return integer?
local function decimal_integer(text)
  local number = tonumber(text)
  if math.type(number) ~= "integer" then
    errors.raise("argument", "%s does not fit in a 64-bit integer", text)
  end
  return math.tointeger(number)
end

---@param depth integer
---@return any
function Reader:value(depth)
  if self:accept "({)" then return self:table(depth + 1) end
  local quote = self:accept "(['\"])"
  if quote then return self:string(quote) end
  local start = self.at
  local word = self:accept "(%-?[%w_.]+)" or ""
  if BOOLEANS[word] ~= nil then return BOOLEANS[word] end
  if word:find "^%-?%d+$" then return decimal_integer(word) end
  self.at = tonumber(word) and self.at or start
  return tonumber(word) or self:fail "a number, a quoted string, true, false or a table"
end

---@param depth integer
---@return any key Nil for an item of the array.
function Reader:key(depth)
  if not self:accept "(%[)" then return self:accept "([%a_][%w_]*)%s*=" end
  local key = self:value(depth)
  if not self:accept "(%])%s*=" then self:fail "'] ='" end
  return key
end

---@param depth integer
---@return table
function Reader:table(depth)
  if depth > DEEPEST then self:fail(("at most %d levels of nesting"):format(DEEPEST)) end
  local result, count = {}, 0
  while not self:accept "(})" do
    local start = self.at
    local key = self:key(depth)
    if key == nil then
      count = count + 1
      key = count
    end
    if result[key] ~= nil then
      self.at = start
      self:fail "a key that is not yet taken"
    end
    result[key] = self:value(depth)
    if not self:accept "([,;])" and not self.text:find("^%s*}", self.at) then
      self:fail "',' or '}'"
    end
  end
  return result
end

---@param word string
---@return integer|table|string?
function literal.read(word)
  if word:find "^%s*[+-]?%d+%s*$" then return decimal_integer(word) end
  -- The graph6 string of a graph with 60 vertices begins with a brace.
  if not word:find "^%s*{" or graph6.fits(word) then return word end
  local reader = setmetatable({ text = word, at = 1 }, Reader)
  local value = reader:value(0)
  if word:find("%S", reader.at) then reader:fail "nothing more" end
  return value
end

return literal
