--- Who wins and how, in the words of `nimber solve`.
local brief = require "nimber.playground.brief"
local nimber = require "nimber.playground.library"
local rule = require "nimber.playground.rule"

-- A value can cost far more than the outcome.
local MOST_FOR_A_VALUE = 20000

--- With `is_patient`, every winning move is found, however long that takes.
---@param request nimber.playground.Request
---@return table
return function(request)
  local position, trail, has_sides = rule.position(request)
  local found = nimber.solve(position, { all = request.is_patient })
  local verdict, thermograph = tostring(found), nil
  if has_sides then
    local ok, value = pcall(position.value, position, { positions = MOST_FOR_A_VALUE })
    local first = #trail % 2 == 0 and "Left" or "Right"
    verdict = ("%s\nThe first player is %s."):format(verdict, first)
    if ok then verdict = ("%s The value is %s."):format(verdict, value) end
    if ok and not value:is_number() then thermograph = nimber.draw(value) end
  end
  return {
    outcome = found.outcome,
    verdict = brief.text(verdict),
    thermograph = thermograph,
    is_partial = found.all_winning_moves == false,
  }
end
