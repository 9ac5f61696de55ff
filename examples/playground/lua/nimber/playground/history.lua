--- A match as the list of its moves, which the page keeps so that a match outlives this Lua state.
local host = require "nimber.host"
local rule = require "nimber.playground.rule"

--- A move's place in the rule's order, or its name where there are too many moves to list.
---@alias nimber.playground.Step integer|string

---@class nimber.playground.Played
---@field step nimber.playground.Step
---@field move nimber.Move
---@field turn nimber.Turn in which it was made

---@class nimber.playground.History
---@field key string
---@field match nimber.Match
---@field played nimber.playground.Played[]
local History = {}
History.__index = History

---@type nimber.playground.History?
local latest

---@param step nimber.playground.Step
function History:play(step)
  local turn = self.match.turn
  local move = type(step) == "string" and self.match:read(step, true)
    or turn.position:moves()[step]
    or host.raise("argument", "move %d of this match is not legal", #self.played + 1)
  self.match:make(move)
  table.insert(self.played, { step = step, move = move, turn = turn })
end

function History:undo()
  if not self.match:undo() then return end
  repeat
    local taken_back = table.remove(self.played)
  until taken_back.turn == self.match.turn
end

--- The match after these steps. Those that the last request had too are not played again.
---@param request nimber.playground.Request
---@return nimber.playground.History
function History.of(request)
  local key = rule.key(request) .. tostring(request.second)
  if not latest or latest.key ~= key then
    local match = host.match((rule.position(request)), { second = request.second })
    latest = setmetatable({ key = key, match = match, played = {} }, History)
  end
  local played, shared = latest.played, 0
  while played[shared + 1] and played[shared + 1].step == request.steps[shared + 1] do
    shared = shared + 1
  end
  while #played > shared do
    latest.match.turn = table.remove(played).turn
  end
  for index = shared + 1, #request.steps do
    latest:play(request.steps[index])
  end
  return latest
end

return History
