--- Who wins and how, in the words of `nimber solve`.
local brief = require "nimber.playground.brief"
local rule = require "nimber.playground.rule"
local solution = require "nimber.command.solution"
local verdict = require "nimber.command.verdict"

--- With `is_patient`, every winning move is found, however long that takes.
---@param request nimber.playground.Request
---@return table
return function(request)
  local position = rule.position(request)
  local found = solution.find(position, { all = request.is_patient })
  -- The page has a button in the place of the flag.
  local words =
    verdict.describe(found, position):gsub(" %(%-%-all .-%)", ""):gsub(": %-%-all .*", ".")
  return {
    outcome = found.outcome,
    verdict = brief.text(words),
    is_partial = found.all_winning_moves == false,
  }
end
