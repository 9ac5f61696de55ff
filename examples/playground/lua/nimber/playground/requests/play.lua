--- One action in a match against the engine, and the match as it then stands.
local History = require "nimber.playground.history"
local brief = require "nimber.playground.brief"
local host = require "nimber.host"
local nimber = require "nimber.playground.library"

local MOST_SHOWN, MOST_LOGGED = 300, 200

---@param match nimber.Match
---@param move nimber.Move
---@return nimber.playground.Step
local function step_of(match, move)
  local label = nimber.format(move.label)
  for index, other in ipairs(match:legal_moves() or {}) do
    local is_alike = other.points == move.points and other.again == move.again
    if is_alike and other.part == move.part and other.to == move.to then
      if nimber.format(other.label) == label then return index end
    end
  end
  return host.move_name(move)
end

---@type table<string, fun(history: nimber.playground.History, request: table): table?>
local ACTIONS = {}

function ACTIONS.look() end

function ACTIONS.reply(history, request)
  history:play(step_of(history.match, (history.match:choose(request.strength))))
end

function ACTIONS.undo(history)
  history:undo()
end

function ACTIONS.hint(history)
  local move, outcome = history.match:advise()
  local text = brief.text(history.match.describe_hint(host.move_name(move), outcome))
  return { text = text, step = step_of(history.match, move) }
end

function ACTIONS.type(history, request)
  local _, index = history.match:read(request.typed)
  history:play(index or request.typed)
end

---@param history nimber.playground.History
---@return table
local function describe_past(history)
  local past = { steps = {}, log = {}, can_undo = false }
  for index, played in ipairs(history.played) do
    past.steps[index], past.can_undo = played.step, past.can_undo or played.turn.is_yours
    if index > #history.played - MOST_LOGGED then
      table.insert(past.log, { name = brief.move(played.move), is_yours = played.turn.is_yours })
    end
  end
  local last = history.played[#history.played]
  if last and not last.turn.is_yours then
    past.news = brief.text(history.match.describe_reply(last.move))
  end
  return past
end

---@param request nimber.playground.Request
---@return table
return function(request)
  local history = History.of(request)
  local hint = ACTIONS[request.action](history, request)
  local match, state = history.match, describe_past(history)
  local moves = match:legal_moves()
  state.hint, state.count, state.moves = hint, moves and #moves, {}
  state.position, state.points = brief.position(match.turn.position), match:describe_points()
  state.is_yours = match.turn.is_yours
  if moves and #moves == 0 then
    state.outcome = match:ending()
    state.ending = match.describe_ending(state.outcome)
  end
  -- The page compares pictures, and a board may shrink to one line.
  local describe = state.position:find "\n" and brief.board or brief.position
  for index, move in ipairs(state.is_yours and moves or {}) do
    if index > MOST_SHOWN then break end
    state.moves[index] = { name = brief.move(move), to = describe(move.to) }
  end
  return state
end
