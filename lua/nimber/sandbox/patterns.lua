--- string.find, match, gmatch and gsub with a bound on their work. Lua's matcher backtracks and
--- cannot be interrupted. So unless a match is short at the very worst, it is first rehearsed
--- here, where hooks run and steps are counted, and only then done by the real function.
local core = require "nimber.core"

local find, gmatch, gsub, match = string.find, string.gmatch, string.gsub, string.match
local byte, char, sub = string.byte, string.char, string.sub

local HARMLESS_STEPS = 1e6
local MOST_STEPS = 1e8
-- A plain search compares many bytes in one step.
local BYTES_PER_STEP = 32

local function refuse()
  local message = "a pattern match needs more than the sandbox's limit of %d steps"
  local problem = core.error("limit", message:format(MOST_STEPS))
  problem.limit = "size"
  error(problem)
end

---@class nimber.sandbox.Item
---@field kind "class"|"open"|"close"|"position"|"end"|"balance"|"frontier"|"copy"|"malformed"
---@field text string
---@field repeats? string "*", "+", "-" or "?"
---@field members? table<integer, boolean> Which bytes are in the class, as far as asked.

--- Where the class that starts at `at` ends, or nil if it does not.
---@param pattern string
---@param at integer
---@return integer?
local function class_end(pattern, at)
  local first = sub(pattern, at, at)
  if first == "%" then return at < #pattern and at + 1 or nil end
  if first ~= "[" then return at end
  at = at + (sub(pattern, at + 1, at + 1) == "^" and 2 or 1)
  repeat
    at = at + (sub(pattern, at, at) == "%" and 2 or 1)
    if at > #pattern then return nil end
  until sub(pattern, at, at) == "]"
  return at
end

---@param pattern string
---@param at integer
---@return string kind
---@return integer? last Nil for a malformed item.
local function next_item(pattern, at)
  local first, two = sub(pattern, at, at), sub(pattern, at, at + 1)
  if two == "()" then return "position", at + 1 end
  if first == "(" then return "open", at end
  if first == ")" then return "close", at end
  if two == "$" then return "end", at end
  if two == "%b" then return "balance", at + 3 <= #pattern and at + 3 or nil end
  if two == "%f" then
    return "frontier", sub(pattern, at + 2, at + 2) == "[" and class_end(pattern, at + 2) or nil
  end
  if find(two, "^%%%d") then return "copy", at + 1 end
  return "class", class_end(pattern, at)
end

--- Captures are numbered here: an "open" or "close" item has its capture's number as its text.
---@param pattern string
---@return nimber.sandbox.Item[]
local function parse(pattern)
  local items, at, captures, unclosed = {}, 1, 0, {}
  while at <= #pattern do
    local kind, last = next_item(pattern, at)
    last, kind = last or #pattern, last and kind or "malformed"
    local item = { kind = kind, text = sub(pattern, at, last), members = {} }
    if kind == "class" then item.repeats = match(pattern, "^[*+?-]", last + 1) end
    if kind == "frontier" then item.text = sub(item.text, 3) end
    if kind == "open" or kind == "position" then captures = captures + 1 end
    if kind == "open" then
      item.text = "%" .. captures
      unclosed[#unclosed + 1] = item.text
    elseif kind == "close" then
      item.text, unclosed[#unclosed] = unclosed[#unclosed] or "", nil
    end
    items[#items + 1] = item
    at = last + (item.repeats and 2 or 1)
  end
  return items
end

--- Follows the real matcher step by step. Where that would raise an error and stop, this goes
--- on, which can add steps but never lose any.
---@class nimber.sandbox.Rehearsal
---@field text string
---@field items nimber.sandbox.Item[]
---@field steps number
---@field opened table<string, integer>
---@field closed table<string, integer>
local Rehearsal = {}
Rehearsal.__index = Rehearsal

---@param steps number
function Rehearsal:spend(steps)
  self.steps = self.steps + steps
  if self.steps > MOST_STEPS then refuse() end
end

---@param item nimber.sandbox.Item
---@param code integer?
---@return boolean
function Rehearsal:has(item, code)
  self:spend(#item.text)
  if not code then return false end
  if item.members[code] == nil then
    -- The empty captures keep a class of "^" or "$" from reading as an anchor.
    item.members[code] = find(char(code), "()" .. item.text .. "()") ~= nil
  end
  return item.members[code]
end

--- Where an item that does not repeat ends, if it matches at `at`.
---@param item nimber.sandbox.Item
---@param at integer
---@return integer|false
function Rehearsal:pass(item, at)
  local text, kind = self.text, item.kind
  self:spend(1)
  if kind == "class" then return self:has(item, byte(text, at)) and at + 1 end
  if kind == "end" then return at > #text and at end
  if kind == "open" then self.opened[item.text] = at end
  if kind == "close" then self.closed[item.text] = at end
  if kind == "open" or kind == "close" or kind == "position" then return at end
  if kind == "frontier" then
    local before = at > 1 and byte(text, at - 1) or 0
    return not self:has(item, before) and self:has(item, byte(text, at) or 0) and at
  elseif kind == "balance" then
    local _, last = find(text, "^" .. item.text, at)
    if byte(text, at) == byte(item.text, 3) then self:spend((last or #text) - at) end
    return last ~= nil and last + 1
  elseif kind == "copy" and self.closed[item.text] then
    local copied = sub(text, self.opened[item.text], self.closed[item.text] - 1)
    self:spend(#copied)
    return sub(text, at, at + #copied - 1) == copied and at + #copied
  end
  return false
end

---@param index integer Of an item that repeats.
---@param at integer
---@return integer|false
function Rehearsal:try_repeats(index, at)
  local item, text = self.items[index], self.text
  if item.repeats == "-" then
    while true do
      local after = self:try(index + 1, at)
      if after or not self:has(item, byte(text, at)) then return after end
      at = at + 1
    end
  end
  local furthest, most = at, item.repeats == "?" and at + 1 or #text + 1
  while self:has(item, byte(text, furthest)) and furthest < most do
    furthest = furthest + 1
  end
  for rest = furthest, item.repeats == "+" and at + 1 or at, -1 do
    local after = self:try(index + 1, rest)
    if after then return after end
  end
  return false
end

--- Where the match of the items from `first` on ends, if they match at `at`.
---@param first integer
---@param at integer
---@return integer|false
function Rehearsal:try(first, at)
  for index = first, #self.items do
    if self.items[index].repeats then return self:try_repeats(index, at) end
    local after = self:pass(self.items[index], at)
    if not after then return false end
    at = after
  end
  return at
end

---@class nimber.sandbox.Scan
---@field init? any
---@field matches number After this many the scan stops.
---@field steps_per_match integer
---@field has_anchors boolean

---@param text string
---@param pattern string
---@param scan nimber.sandbox.Scan
local function rehearse(text, pattern, scan)
  local anchored = scan.has_anchors and sub(pattern, 1, 1) == "^"
  local items = parse(anchored and sub(pattern, 2) or pattern)
  local self = { text = text, items = items, steps = 0, opened = {}, closed = {} }
  setmetatable(self, Rehearsal)
  local at, left, last_end = math.tointeger(scan.init) or 1, scan.matches, nil
  at = math.max(1, at < 0 and #text + 1 + at or at)
  while left > 0 and at <= #text + 1 do
    local after = self:try(1, at)
    if after and after ~= last_end then
      self:spend(scan.steps_per_match)
      at, left, last_end = after, left - 1, after
    else
      at = at + 1
    end
    if anchored then return end
  end
end

---@param value any
---@return string? text As the string library would read it.
local function as_text(value)
  local kind = type(value)
  return kind == "string" and value or kind == "number" and value .. "" or nil
end

--- Each item that has a choice, or scans the text, multiplies the work by its length at most.
---@param text string
---@param pattern string
---@param steps_per_match integer
---@return boolean
local function is_harmless(text, pattern, steps_per_match)
  local scans = select(2, gsub(pattern, "[*+?-]", "")) + select(2, gsub(pattern, "%%[b%d]", ""))
  return (#text + 1) ^ (scans + 1) * (#pattern + 1 + steps_per_match) <= HARMLESS_STEPS
end

---@param text any
---@param pattern any
---@param scan nimber.sandbox.Scan
local function bound(text, pattern, scan)
  text, pattern = as_text(text), as_text(pattern)
  if text and pattern and not is_harmless(text, pattern, scan.steps_per_match) then
    rehearse(text, pattern, scan)
  end
end

local patterns = {}

function patterns.find(text, pattern, init, plain)
  local haystack, needle = as_text(text) or "", as_text(pattern) or ""
  if not plain and find(needle, "[%^$*+?.(%[%%-]") then
    bound(text, pattern, { init = init, matches = 1, steps_per_match = 0, has_anchors = true })
  elseif (#haystack - #needle) * #needle > MOST_STEPS * BYTES_PER_STEP then
    refuse()
  end
  return find(text, pattern, init, plain)
end

function patterns.match(text, pattern, init)
  bound(text, pattern, { init = init, matches = 1, steps_per_match = 0, has_anchors = true })
  return match(text, pattern, init)
end

function patterns.gmatch(text, pattern, init)
  local scan = { init = init, matches = math.huge, steps_per_match = 0, has_anchors = false }
  bound(text, pattern, scan)
  return gmatch(text, pattern, init)
end

function patterns.gsub(text, pattern, replacement, most)
  local matches, steps = math.tointeger(most) or math.huge, #(as_text(replacement) or "")
  bound(text, pattern, { matches = matches, steps_per_match = steps, has_anchors = true })
  return gsub(text, pattern, replacement, most)
end

return patterns
