--- A match between you and the engine: which player you are, what you type, and what you are told.
local budget = require "nimber.budget"
local choice = require "nimber.workbench.play.choice"
local errors = require "nimber.errors"
local prose = require "nimber.prose"

-- A position whose moves take longer than this to list is played without the list.
local LISTING_SECONDS = 0.25
-- For making a move. The limit that was given is on thinking, and may be too short for the rules.
local SPARE_SECONDS = 1

local ENDINGS = { win = "You win.", loss = "The engine wins.", draw = "It is a draw." }
local HINTS = {
  win = "You can win, with %s. That is proved.",
  draw = "You can hold the draw, with %s. That is proved.",
  loss = "Every move loses against best play. That is proved. Try %s.",
}
local GUESS = "Try %s. That is a guess: it was not proved in the time."

---@class nimber.Contest
---@field match nimber.Match
---@field you integer 1 or 2
---@field limits? nimber.Limits
---@field strength? number
---@field seed? integer
---@field is_abandoned? boolean
local Contest = {}
Contest.__index = Contest

---@param limits? nimber.Limits
---@return nimber.Limits
local function for_moving(limits)
  local relaxed = budget.tighten(limits, {})
  relaxed.seconds = relaxed.seconds and relaxed.seconds + SPARE_SECONDS
  return relaxed
end

---@param position nimber.Position
---@param options { second: boolean?, strength: number?, seed: integer? }
---@param limits? nimber.Limits
---@return nimber.Contest
function Contest.new(position, options, limits)
  -- Bad options are refused before the first move.
  position:think({ strength = options.strength, seed = options.seed }):close()
  return setmetatable({
    match = position:match(for_moving(limits)),
    you = options.second and 2 or 1,
    limits = limits,
    strength = options.strength,
    seed = options.seed,
  }, Contest)
end

---@return boolean
function Contest:is_yours()
  return self.match.turn == self.you
end

---@param move nimber.Move
---@return nimber.PlayedMove
function Contest:make(move)
  return self.match:play(move, for_moving(self.limits))
end

--- For you; nil until the game is over.
---@return nimber.Outcome?
function Contest:ending()
  local winner = self.match.winner
  if not self.match.is_over then return nil end
  return winner == self.you and "win" or winner and "loss" or "draw"
end

---@param strength? number
---@return nimber.Move
---@return nimber.Outcome? outcome for the player to move, if it is proved
function Contest:choose(strength)
  local options = budget.tighten(self.limits, {}) --[[@as nimber.ChooseOptions]]
  options.strength, options.seed = strength, self.seed
  local move, outcome = self.match:choose(options)
  if not move then errors.raise("argument", "there is no move: the game is over") end
  return assert(move), outcome
end

---@return nimber.Move
---@return nimber.Outcome?
function Contest:advise()
  return self:choose()
end

---@return nimber.Move[]? moves nil if there are too many to list
function Contest:legal_moves()
  local position = self.match.position
  local ok, moves = pcall(position.moves, position, budget.share(self.limits)(LISTING_SECONDS))
  if not ok and not errors.has_code(moves, "limit") then error(moves, 0) end
  return ok and moves or nil
end

--- The move that a player means by some text. Raises `argument` unless there is exactly one.
---@param text string
---@param is_label? boolean the text is a label, so that the moves need not be listed
---@return nimber.Move
---@return integer? index among the legal moves, unless they are too many to list
function Contest:read(text, is_label)
  local moves = not is_label and self:legal_moves()
  if not moves then return choice.unlisted(self.match.position, text, for_moving(self.limits)) end
  local indices = choice.matches(moves, text)
  if #indices > 1 then errors.raise("argument", "Which one? %s", choice.list(moves, indices)) end
  if #indices == 0 then errors.raise("argument", "%s is not a legal move.", text) end
  return moves[indices[1]], indices[1]
end

--- Takes back your last move and the engine's replies. False if you have made none.
---@return boolean
function Contest:undo()
  local history = self.match.history
  local last = #history
  while history[last] and history[last].player ~= self.you do
    last = last - 1
  end
  if last == 0 then return false end
  for _ = last, #history do
    self.match:undo()
  end
  return true
end

---@return string? text nil in a game without points
function Contest:describe_points()
  local game, points = self.match.position.game, self.match.points
  if not (game and game.scoring) then return nil end
  return ("You have %d, and the engine has %d."):format(points[self.you], points[3 - self.you])
end

---@param outcome nimber.Outcome for you
---@return string
function Contest.describe_ending(outcome)
  return "The game is over. " .. ENDINGS[outcome]
end

---@param name string of the move
---@param outcome? nimber.Outcome if it is proved
---@return string
function Contest.describe_hint(name, outcome)
  return (HINTS[outcome] or GUESS):format(name)
end

--- The move's name, which is what a player types, and then its words if the game has some.
---@param move nimber.Move
---@param from? nimber.Position where it is made
---@param name? string
---@return string
function Contest.describe_move(move, from, name)
  local usual = prose.move(move)
  local words = from and from:describe(move) or usual
  return (name or usual) .. (words ~= usual and (" (%s)"):format(words) or "")
end

---@param move nimber.Move|nimber.PlayedMove the engine's
---@return string
function Contest.describe_reply(move)
  local more = move.again and ", and keeps the turn" or ""
  return ("The engine plays %s%s."):format(Contest.describe_move(move, move.from), more)
end

return Contest
