--- A match as the list of its moves, which the page keeps so that a match outlives this Lua state.
local host = require "nimber.host"
local rule = require "nimber.playground.rule"

--- A move's place in the rule's order, or its name where there are too many moves to list.
---@alias nimber.playground.Step integer|string

---@class nimber.playground.History
---@field key string
---@field contest nimber.Contest
---@field steps nimber.playground.Step[] one for each move of the match
local History = {}
History.__index = History

---@type nimber.playground.History?
local latest

---@param step nimber.playground.Step
function History:play(step)
  local move = type(step) == "string" and self.contest:read(step, true)
    or self.contest.match.position:moves()[step]
    or host.raise("argument", "move %d of this match is not legal", #self.steps + 1)
  self.contest.match:play(move)
  table.insert(self.steps, step)
end

function History:undo()
  self.contest:undo()
  self.steps = table.move(self.steps, 1, #self.contest.match.history, 1, {})
end

--- The match after these steps. Those that the last request had too are not played again.
---@param request nimber.playground.Request
---@return nimber.playground.History
function History.of(request)
  local key = rule.key(request) .. tostring(request.second)
  if not latest or latest.key ~= key then
    local contest = host.match((rule.position(request)), { second = request.second })
    latest = setmetatable({ key = key, contest = contest, steps = {} }, History)
  end
  local steps, shared = latest.steps, 0
  while steps[shared + 1] and steps[shared + 1] == request.steps[shared + 1] do
    shared = shared + 1
  end
  while #steps > shared do
    latest.contest.match:undo()
    table.remove(steps)
  end
  for index = shared + 1, #request.steps do
    latest:play(request.steps[index])
  end
  return latest
end

return History
