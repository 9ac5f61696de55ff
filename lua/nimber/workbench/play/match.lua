--- A match between you and the engine: whose turn it is, the points, and the words for them.
local budget = require "nimber.budget"
local choice = require "nimber.workbench.play.choice"
local errors = require "nimber.errors"
local prose = require "nimber.prose"

-- A position whose moves take longer than this to list is played without the list.
local LISTING_SECONDS = 0.25
-- For a hint's scores, once `choose` has solved the position.
local SCORING_SECONDS = 0.25

local ENDINGS = { win = "You win.", loss = "The engine wins.", draw = "It is a draw." }
local OPPOSITES = { win = "loss", loss = "win", draw = "draw" }
local HINTS = {
  win = "You can win, with %s. That is proved.",
  draw = "You can hold the draw, with %s. That is proved.",
  loss = "Every move loses against best play. That is proved. Try %s.",
}
local GUESS = "Try %s. That is a guess: it was not proved in the time."

---@class nimber.Turn
---@field position nimber.Position
---@field is_yours boolean
---@field points table<boolean, integer> yours at true, and the engine's at false
---@field before? nimber.Turn

---@class nimber.Contest
---@field turn nimber.Turn
---@field limits? nimber.Limits
---@field strength? number
---@field seed? integer
---@field is_abandoned? boolean
local Match = {}
Match.__index = Match

---@param position nimber.Position
---@param options { second: boolean?, strength: number?, seed: integer? }
---@param limits? nimber.Limits
---@return nimber.Contest
function Match.new(position, options, limits)
  local points = { [true] = 0, [false] = 0 }
  local turn = { position = position, is_yours = not options.second, points = points }
  local match = { turn = turn, limits = limits, strength = options.strength, seed = options.seed }
  -- Bad options are refused before the first move.
  position:think({ strength = match.strength, seed = match.seed }):close()
  return setmetatable(match, Match)
end

---@param move nimber.Move
function Match:make(move)
  local turn = self.turn
  local points = { [true] = turn.points[true], [false] = turn.points[false] }
  points[turn.is_yours] = points[turn.is_yours] + (move.points or 0)
  local is_yours = turn.is_yours == (move.again == true)
  self.turn = { position = move.to, is_yours = is_yours, points = points, before = turn }
end

---@return boolean
function Match:is_scored()
  local game = self.turn.position.game
  return game ~= nil and game.scoring
end

--- How the game ends for you, if you make so many more points than the engine from now on.
---@param gain integer
---@return nimber.Outcome
function Match:outcome_after(gain)
  local lead = self.turn.points[true] - self.turn.points[false] + gain
  return lead > 0 and "win" or lead < 0 and "loss" or "draw"
end

--- For you, once the game is over.
---@return nimber.Outcome
function Match:ending()
  if self:is_scored() then return self:outcome_after(0) end
  local outcome = self.turn.position:outcome(self.limits)
  return self.turn.is_yours and outcome or OPPOSITES[outcome]
end

---@param strength? number
---@return nimber.Move
---@return nimber.Outcome?
function Match:choose(strength)
  local options = budget.tighten(self.limits, {}) --[[@as nimber.ChooseOptions]]
  options.strength, options.seed = strength, self.seed
  local move, outcome = self.turn.position:choose(options)
  return assert(move), outcome
end

--- In a scoring game the points already made count too, so only the exact score is a proof.
---@return nimber.Move
---@return nimber.Outcome?
function Match:advise()
  local position, move, outcome = self.turn.position, self:choose()
  if not (outcome and self:is_scored()) then return move, outcome end
  local remaining = budget.share(budget.tighten(self.limits, { seconds = SCORING_SECONDS }))
  local ok, best, score = pcall(function()
    return position:best_move(remaining()), position:score(remaining())
  end)
  if not ok and not errors.has_code(best, "limit") then error(best, 0) end
  if ok then return assert(best), self:outcome_after(score) end
  return move, nil
end

---@return nimber.Move[]? moves nil if there are too many to list
function Match:legal_moves()
  local position = self.turn.position
  local limits = budget.share(self.limits)(not self:is_scored() and LISTING_SECONDS or nil)
  local ok, moves = pcall(position.moves, position, limits)
  if not ok and not errors.has_code(moves, "limit") then error(moves, 0) end
  return ok and moves or nil
end

--- The move that a player means by some text. Raises `argument` unless there is exactly one.
---@param text string
---@param is_label? boolean the text is a label, so that the moves need not be listed
---@return nimber.Move
---@return integer? index among the legal moves, unless they are too many to list
function Match:read(text, is_label)
  local moves = not is_label and self:legal_moves()
  if not moves then return choice.unlisted(self.turn.position, text, self.limits) end
  local indices = choice.matches(moves, text)
  if #indices > 1 then errors.raise("argument", "Which one? %s", choice.list(moves, indices)) end
  if #indices == 0 then errors.raise("argument", "%s is not a legal move.", text) end
  return moves[indices[1]], indices[1]
end

--- Takes back your last move and the engine's replies. False if you have made none.
---@return boolean
function Match:undo()
  local turn = self.turn.before
  while turn and not turn.is_yours do
    turn = turn.before
  end
  self.turn = turn or self.turn
  return turn ~= nil
end

---@return string? text nil in a game without points
function Match:describe_points()
  if not self:is_scored() then return nil end
  local points = self.turn.points
  return ("You have %d, and the engine has %d."):format(points[true], points[false])
end

---@param outcome nimber.Outcome for you
---@return string
function Match.describe_ending(outcome)
  return "The game is over. " .. ENDINGS[outcome]
end

---@param name string of the move
---@param outcome? nimber.Outcome if it is proved
---@return string
function Match.describe_hint(name, outcome)
  return (HINTS[outcome] or GUESS):format(name)
end

---@param move nimber.Move the engine's
---@return string
function Match.describe_reply(move)
  local more = move.again and ", and keeps the turn" or ""
  return ("The engine plays %s%s."):format(prose.move(move), more)
end

return Match
