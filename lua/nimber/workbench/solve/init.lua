--- nimber.solve: who wins a position, and how.
local budget = require "nimber.budget"
local core = require "nimber.core"
local errors = require "nimber.errors"
local source = require "nimber.source"
local verdict = require "nimber.workbench.solve.verdict"

-- The full list of winning moves can cost far more than the outcome: a huge heap has one winning
-- move among 10^18. Unless asked for, it gets this long, or a multiple of the outcome's time.
local LISTING_SECONDS, LISTING_FACTOR = 1, 2

-- A game that holds its own turn gets its value unasked only if it is as small as this.
local UNASKED_VALUE_POSITIONS = 10000

---@param found table
---@param value nimber.Value
---@return nimber.Solution
local function with_value(found, value)
  found.value, found.outcome_class = tostring(value), value:outcome_class()
  return found
end

---@param move table?
---@return nimber.Choice?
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
  if not ok and not errors.has_code(result, "limit") then error(result, 0) end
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
---@param options nimber.SolveOptions
---@param limits? nimber.Limits
---@return nimber.Solution
local function find(position, options, limits)
  local started, remaining = core.now(), budget.share(limits)
  if core.has_sides(position) then
    if options.grundy or options.genus then position:grundy() end
    if options.outcome then return { outcome_class = position:outcome_class(limits) } end
    return with_value({}, position:value(limits))
  end
  local found = { outcome = position:outcome(limits) }
  local allowance = math.max(LISTING_SECONDS, LISTING_FACTOR * (core.now() - started))
  if options.grundy then found.grundy = position:grundy(remaining()) end
  if options.genus then found.genus = tostring(position:genus(remaining())) end
  if options.value then with_value(found, position:value(remaining())) end
  if options.outcome then return found end
  if not options.value and core.views_without_turn[position.game] then
    local few = budget.tighten(remaining(), { positions = UNASKED_VALUE_POSITIONS })
    local is_cheap, value = try(position, "value", few)
    if is_cheap then with_value(found, value) end
  end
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

---@param given nimber.Source
---@param options? nimber.SolveOptions
---@return nimber.Solution
return function(given, options)
  options = options or {}
  local limits = budget.from_options(options, { "all", "outcome", "grundy", "genus", "value" })
  local position = source.position(source.resolve(given), {}, "the function")
  return setmetatable(find(position, options, limits), {
    __tostring = function(found)
      return verdict.describe(found, position, {})
    end,
  })
end
