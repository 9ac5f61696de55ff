--- Each option of the current position, with what it is worth.
local brief = require "nimber.playground.brief"
local host = require "nimber.host"
local nimber = require "nimber.playground.library"
local rule = require "nimber.playground.rule"

local MOST_SHOWN = 300
-- The options' values can cost far more than the outcome.
local SECONDS = 2

---@param position nimber.Position
---@param is_patient boolean
---@return nimber.Explanation? found nil if the time is up
local function explain(position, is_patient)
  local limits = { seconds = not is_patient and SECONDS or nil }
  ---@type boolean, any
  local ok, found = pcall(position.explanation, position, limits)
  if ok then return found end
  if is_patient or nimber.type(found) ~= "error" or found.code ~= "limit" then error(found, 0) end
end

--- With `is_patient`, no part of the work has a time limit.
---@param request nimber.playground.Request
---@return table
return function(request)
  local position = rule.position(request)
  local listed = request.is_patient and {} or host.match(position):legal_moves()
  if not listed then return { options = {} } end
  local found = explain(position, request.is_patient)
  local moves, options = found and found.moves or listed, {}
  -- A board may shrink to one line, and is then still a board.
  local describe = tostring(position):find "\n" and brief.board or brief.position
  for index = 1, math.min(#moves, MOST_SHOWN) do
    local move = moves[index] --[[@as nimber.AppraisedMove]]
    options[index] = {
      name = brief.move(move),
      to = describe(move.to),
      value = move.reason or "",
      wins = move.outcome == "win",
    }
  end
  local conclusion = found and brief.text((found.conclusion:gsub("\n", " ")))
  if #moves == 0 then conclusion = position:picture().ending or conclusion end
  return { options = options, count = #moves, conclusion = conclusion }
end
