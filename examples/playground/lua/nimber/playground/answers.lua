--- The answers over the page's ranges. They are found once, for the picture, the grid and the CSV.
local host = require "nimber.host"
local limits = require "nimber.playground.limits"
local nimber = require "nimber.playground.library"
local rule = require "nimber.playground.rule"

local MOST_ROWS = 1000000

---@class nimber.playground.Answers
---@field table nimber.Table
---@field axes table[] the arguments that vary, as Axis in engine/protocol.ts
---@field count integer

---@type { key: string?, answers: nimber.playground.Answers? }
local latest = {}

---@param words string[]
---@return table[] axes
---@return integer count
local function measure(words)
  local axes, count = {}, 1
  for index, word in ipairs(words) do
    local first, last = table.unpack(host.read_range(word))
    local size = first and last - first + 1 or 1
    if size <= 0 or size > MOST_ROWS // count then
      host.raise("argument", "the table is past the page's limit of %d positions", MOST_ROWS)
    end
    count = count * size
    -- JavaScript's numbers cannot hold every start.
    axes[#axes + 1] = first and { index = index - 1, first = tostring(first), size = size }
  end
  return axes, count
end

---@param request nimber.playground.Request
---@return nimber.playground.Answers
local function find(request)
  local axes, count = measure(request.ranges)
  local done = 0
  local found = rule.over_ranges(nimber.table, request, {
    value = request.question,
    on_answer = function()
      done = done + 1
      limits.advance(done, count)
    end,
  })
  return { table = found, axes = axes, count = count }
end

---@param request nimber.playground.Request
---@return nimber.playground.Answers
return function(request)
  local key = host.json { request.ranges, request.misere, request.question or false, rule.revision }
  if latest.key ~= key then
    latest = {}
    latest = { answers = find(request), key = key }
  end
  return assert(latest.answers)
end
