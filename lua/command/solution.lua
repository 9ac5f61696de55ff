-- What `nimber solve` finds out about a position.

local core = require "nimber.core"
local budget = require "nimber.budget"
local limits = require "nimber.command.limits"
local status = require "nimber.command.status"

local solution = {}

-- The full list of winning moves can cost far more than the outcome: a huge heap has one winning
-- move among 10^18. Unless asked for, it gets this long, or a multiple of the outcome's time.
local LISTING_SECONDS, LISTING_FACTOR = 1, 2

---@class nimber.command.Choice
---@field label any
---@field part? integer

---@class nimber.command.Solution
---@field outcome "win"|"loss"|"draw"
---@field grundy? integer
---@field score? integer
---@field best_move? nimber.command.Choice In a scoring game.
---@field winning_moves? nimber.command.Choice[] In any other.
---@field all_winning_moves? boolean False if there may be more.
---@field [string] any

---@param move table?
---@return nimber.command.Choice?
local function choice(move)
  return move and { label = move.label, part = move.part }
end

---Asks a question that the answer can do without.
---@param position any
---@param query string
---@param given table
---@return boolean answered False at a limit.
---@return any
local function try(position, query, given)
  local ok, result = pcall(position[query], position, given)
  if not ok and not status.has_code(result, "limit") then error(result, 0) end
  return ok, result
end

---@param position any
---@param remaining fun(longest: number?): table
---@param allowance number
---@return table[] moves
---@return boolean complete
local function affordable_winning_moves(position, remaining, allowance)
  local listed, moves = try(position, "winning_moves", remaining(allowance))
  if listed then return moves, true end
  local found, move = try(position, "winning_move", remaining())
  return { found and move or nil }, false
end

---@param position any
---@param options table
---@return nimber.command.Solution
function solution.find(position, options)
  local started, remaining = core.now(), budget.share(limits.given(options))
  local found = { outcome = position:outcome(limits.given(options)) }
  local allowance = math.max(LISTING_SECONDS, LISTING_FACTOR * (core.now() - started))
  if options.grundy then found.grundy = position:grundy(remaining()) end
  if options.genus then found.genus = tostring(position:genus(remaining())) end
  if options.outcome then return found end
  if position.game and position.game.scoring then
    found.score = position:score(remaining())
    found.best_move = choice(position:best_move(remaining()))
    return found
  end

  local moves, complete = {}, true
  if found.outcome == "win" and options.all then
    moves = position:winning_moves(remaining())
  elseif found.outcome == "win" then
    moves, complete = affordable_winning_moves(position, remaining, allowance)
  end
  found.winning_moves, found.all_winning_moves = {}, complete
  for index, move in ipairs(moves) do
    found.winning_moves[index] = choice(move)
  end
  return found
end

return solution
