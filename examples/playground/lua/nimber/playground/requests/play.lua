--- One action in a match against the engine, and the match as it then stands.
local History = require "nimber.playground.history"
local brief = require "nimber.playground.brief"
local host = require "nimber.host"
local nimber = require "nimber.playground.library"

local MOST_SHOWN, MOST_LOGGED = 300, 200

local HINTS = {
  win = "You can win: %s. That is proved.",
  draw = "You can hold the draw: %s. That is proved.",
  loss = "Every move loses against best play. That is proved. Try this: %s.",
}
local GUESS = "Try this: %s. That is a guess: it was not proved in the time."

---@param contest nimber.Contest
---@param move nimber.Move
---@return nimber.playground.Step
local function step_of(contest, move)
  local label = nimber.format(move.label)
  for index, other in ipairs(contest:legal_moves() or {}) do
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
  history:play(step_of(history.contest, (history.contest:choose(request.strength))))
end

function ACTIONS.undo(history)
  history:undo()
end

function ACTIONS.hint(history)
  local move, outcome = history.contest:advise()
  local text = (HINTS[outcome] or GUESS):format(brief.words(history.contest.match.position, move))
  return { text = text, step = step_of(history.contest, move) }
end

function ACTIONS.type(history, request)
  local _, index = history.contest:read(request.typed)
  history:play(index or request.typed)
end

---@param played nimber.PlayedMove[]
---@param you integer
---@return table
local function describe_past(played, you)
  local past = { log = {}, can_undo = false }
  for index, move in ipairs(played) do
    past.can_undo = past.can_undo or move.player == you
    if index > #played - MOST_LOGGED then
      table.insert(past.log, { name = brief.words(move.from, move), is_yours = move.player == you })
    end
  end
  local last = past.log[#past.log]
  if last and not last.is_yours then past.news = ("The engine’s move: %s."):format(last.name) end
  return past
end

---@param position nimber.Position
---@param picture nimber.Picture
---@param moves nimber.Move[]
---@return table[]
local function describe_moves(position, picture, moves)
  local described = {}
  for index = 1, math.min(#moves, MOST_SHOWN) do
    local move = moves[index]
    local ways, changed = picture:places(move)
    local name, words = brief.move(move), brief.words(position, move)
    described[index] =
      { name = name, words = words, part = move.part, ways = ways, changed = changed }
  end
  return described
end

---@param request nimber.playground.Request
---@return table
return function(request)
  local history = History.of(request)
  local hint = ACTIONS[request.action](history, request)
  local contest = history.contest
  local position, played = contest.match.position, contest.match.history
  local picture = position:picture { columns = request.columns, history = played }
  local state, moves = describe_past(played, contest.you), contest:legal_moves()
  state.steps, state.hint, state.count = history.steps, hint, moves and #moves
  state.is_yours, state.points = contest:is_yours(), contest:describe_points()
  state.moves = describe_moves(position, picture, state.is_yours and moves or {})
  state.position, state.board = brief.position(position), brief.picture(picture)
  if picture.turn then
    state.side = picture.sides[state.is_yours and picture.turn or 3 - picture.turn]
  elseif picture.is_coloured then
    state.side = picture.sides[contest.you]
  end
  if contest.match.is_over then
    state.outcome = contest:ending()
    state.ending = brief.text(picture.ending or contest.describe_ending(state.outcome))
  end
  return state
end
