--- Release 0.1.0 labelled a move to a sum or to `over` by its place among its part's moves, unless
--- the rule gave it a label. Its certificates name such moves so.
local core = require "nimber.core"

--- Whether the move has the label that it gets today if its rule gives it none.
---@param position nimber.Position
---@param move nimber.Move
---@return boolean
local function is_unlabelled(position, move)
  local parts, first = move.to.parts or { move.to }, move.part or 1
  local last, states = first + #parts - (position.parts and #position.parts or 1), {}
  for index = first, last do
    if parts[index].state ~= core.over then states[#states + 1] = parts[index].state end
  end
  if #states > 0 then return last > first and core.encode(move.label) == core.encode(states) end
  local ending = { again = move.again, points = move.points ~= 0 and move.points or nil }
  return core.encode(move.label) == core.encode(ending)
end

--- The position's moves, as that release labelled them.
---@param position nimber.Position
---@param limits? nimber.Limits
---@return nimber.Move[]
return function(position, limits)
  local moves, counts = position:moves(limits), {}
  for _, move in ipairs(moves) do
    local part = move.part or 1
    counts[part] = (counts[part] or 0) + 1
    if is_unlabelled(position, move) then move.label = counts[part] end
  end
  return moves
end
