--- Who wins and how, in the words of `nimber solve`.
local brief = require "nimber.playground.brief"
local nimber = require "nimber.playground.library"
local rule = require "nimber.playground.rule"

--- With `is_patient`, every winning move is found, however long that takes.
---@param request nimber.playground.Request
---@return table
return function(request)
  local found = nimber.solve((rule.position(request)), { all = request.is_patient })
  return {
    outcome = found.outcome,
    verdict = brief.text(tostring(found)),
    is_partial = found.all_winning_moves == false,
  }
end
