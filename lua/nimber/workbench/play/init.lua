--- nimber.play: a game against the engine, on standard input and output.
local Match = require "nimber.workbench.play.match"
local budget = require "nimber.budget"
local choice = require "nimber.workbench.play.choice"
local colour = require "nimber.colour"
local core = require "nimber.core"
local decode = require("nimber.input.text").decode
local errors = require "nimber.errors"
local prose = require "nimber.prose"
local source = require "nimber.source"

-- For `explain` without a limit.
local EXPLAINING_SECONDS = 10

local HELP = [[
Type a move's label; in a sum, LABEL in PART. Or type:
  moves    to list the legal moves
  hint     for a good move, and whether that is proved
  explain  for the value of every move
  undo     to take back your last move
  quit     to stop
If a label is one of these words, put a colon before the command.]]

---@param format string
---@param ... any
local function say(format, ...)
  io.stdout:write(core.printable(format:format(...)), "\n")
end

---@param match nimber.Contest
local function show(match)
  local picture = core.printable(tostring(match.turn.position))
  io.stdout:write("\n", colour.paint(picture, "bold", colour.is_wanted(io.stdout)), "\n")
  local points = match:describe_points()
  if points then say("%s", points) end
end

---@type table<string, fun(match: nimber.Contest, moves: nimber.Move[]?)>
local COMMANDS = {}

function COMMANDS.help()
  say(HELP)
end

function COMMANDS.moves(_, moves)
  say("%s", moves and "The legal moves: " .. choice.list(moves) or "There are too many to list.")
end

function COMMANDS.hint(match, moves)
  local move, outcome = match:advise()
  local name = prose.move(move)
  local namesakes = moves and choice.matches(moves, name) or {}
  for _, index in ipairs(namesakes[2] and namesakes or {}) do
    local other = moves and moves[index]
    local is_same = other and other.points == move.points and other.again == move.again
    if other and is_same and other.to == move.to then name = "#" .. index end
  end
  say("%s", Match.describe_hint(name, outcome))
end

function COMMANDS.explain(match)
  local limits = budget.tighten(match.limits, {})
  limits.seconds = limits.seconds or EXPLAINING_SECONDS
  say("%s", match.turn.position:explain(limits))
end

function COMMANDS.undo(match)
  if not match:undo() then say "There is nothing to undo." end
end

function COMMANDS.quit(match)
  match.is_abandoned = true
end

COMMANDS["?"], COMMANDS.q, COMMANDS.exit = COMMANDS.help, COMMANDS.quit, COMMANDS.quit

---@param match nimber.Contest
---@param text string
---@param moves nimber.Move[]?
local function obey(match, text, moves)
  local indices = moves and choice.matches(moves, text) or {}
  local command = COMMANDS[text:lower():match "^:?(.*)"]
  if moves and #indices == 1 then return match:make(moves[indices[1]]) end
  if moves and #indices > 1 then return say("Which one? %s", choice.list(moves, indices)) end
  if command then return command(match, moves) end
  if not moves then return match:make(choice.unlisted(match.turn.position, text, match.limits)) end
  say("%s is not a legal move. The legal moves: %s", text, choice.list(moves))
end

--- Reads lines until one changes the turn. A hint that reaches a limit does not end the game.
---@param match nimber.Contest
---@param moves nimber.Move[]?
local function take_your_turn(match, moves)
  local turn = match.turn
  while match.turn == turn and not match.is_abandoned do
    io.stdout:write("Your move: "):flush()
    local line = io.stdin:read "l"
    if not line then say "" end
    local text = decode(line or ":quit"):match "^%s*(.*%S)"
    local ok, problem = pcall(obey, match, text or ":moves", moves)
    if not ok and (not core.type(problem) or errors.has_code(problem, "cancelled")) then
      error(problem, 0)
    end
    if not ok then say("%s", problem) end
  end
  if match.turn.before == turn and match.turn.is_yours then say "You keep the turn." end
end

---@param match nimber.Contest
local function take_engines_turn(match)
  io.stdout:flush()
  local move = match:choose(match.strength)
  say("%s", Match.describe_reply(move))
  match:make(move)
end

---@param match nimber.Contest
---@return nimber.Outcome?
local function run(match)
  say "Type a move, or help."
  while not match.is_abandoned do
    show(match)
    local moves = match:legal_moves()
    if moves and #moves == 0 then
      local outcome = match:ending()
      say("%s", Match.describe_ending(outcome))
      return outcome
    end
    if match.turn.is_yours then
      take_your_turn(match, moves)
    else
      take_engines_turn(match)
    end
  end
end

---@param given nimber.Source
---@param options? nimber.PlayOptions
---@return nimber.Outcome?
return function(given, options)
  options = options or {}
  local limits = budget.from_options(options, { "second", "strength", "seed" })
  local position = source.position(source.resolve(given), {}, "the function")
  return run(Match.new(position, options, limits))
end
