--- Walks the positions of a game depth first, which reaches the small ones soonest.
local core = require "nimber.core"
local errors = require "nimber.errors"

local MOST_MOVES_PER_STATE = 10

---@class nimber.CheckedState
---@field position nimber.Position in the plain game
---@field text string the state as a literal
---@field height number moves in the longest line of play; infinite where that is not known
---@field successors nimber.CheckedState[]
---@field options? string[] its moves as text, sorted; nil if the rule failed
---@field twin_label? string a label that two different moves have
---@field failure? nimber.Error

---@class nimber.Walk
---@field states nimber.CheckedState[] smallest first
---@field roots nimber.CheckedState[] the last is where a walk was cut short
---@field reentered nimber.CheckedState[] those that play can come back to
---@field deepest integer
---@field is_complete boolean
---@field known table<string, nimber.CheckedState>
---@field states_left integer
---@field moves_left integer
---@field remaining fun(): nimber.Limits?
local Walk = {}
Walk.__index = Walk

local explore = {}

--- Whether an error ends the check, and is no fault of the rules.
---@param problem any
---@return boolean
function explore.is_stop(problem)
  return errors.has_code(problem, "limit") or errors.has_code(problem, "cancelled")
end

--- Runs a query that is allowed to fail, and returns its error. Ctrl-C and the clock still count.
---@param query function
---@param ... any
---@return any problem
function explore.attempt(query, ...)
  local ok, problem = pcall(query, ...)
  local is_late = errors.has_code(problem, "limit") and problem.limit == "seconds"
  if is_late or errors.has_code(problem, "cancelled") then error(problem, 0) end
  return not ok and problem or nil
end

--- A state as a literal. nimber.over prints as itself.
---@param state any
---@return string
function explore.text(state)
  return state == core.over and tostring(state) or core.format(state)
end

--- The moves as text, sorted because the order of `pairs` is no impurity.
---@param moves nimber.Move[]
---@return string[]
---@return string? twin_label
function explore.describe(moves)
  local options, by_label, twin_label = {}, {}, nil
  for index, move in ipairs(moves) do
    local label = core.format(move.label) .. (move.player and " for " .. move.player or "")
    options[index] = tostring(move)
    if by_label[label] and by_label[label] ~= options[index] then
      twin_label = twin_label or label
    end
    by_label[label] = options[index]
  end
  table.sort(options)
  return options, twin_label
end

---@param a { text: string }
---@param b { text: string }
---@return boolean
local function is_shorter(a, b)
  if #a.text ~= #b.text then return #a.text < #b.text end
  return a.text < b.text
end

--- Notes a state, and returns it with the positions that its moves leave, the shortest first.
---@param position nimber.Position
---@param text string
---@param depth integer
---@return { state: nimber.CheckedState, pending: table[], done: integer }
function Walk:enter(position, text, depth)
  local state = { position = position, text = text, height = math.huge, successors = {} }
  self.known[text], self.states[#self.states + 1] = state, state
  self.deepest, self.states_left = math.max(self.deepest, depth), self.states_left - 1
  local ok, moves = pcall(position.moves, position, self.remaining())
  local pending = {}
  if ok then
    state.options, state.twin_label = explore.describe(moves)
    self.moves_left = self.moves_left - #moves
    for _, move in ipairs(moves) do
      for _, part in ipairs(move.to.parts or { move.to }) do
        pending[#pending + 1] = { position = part, text = explore.text(part.state) }
      end
    end
    table.sort(pending, is_shorter)
  elseif core.type(moves) == "error" and not explore.is_stop(moves) then
    state.failure = moves --[[@as nimber.Error]]
  else
    error(moves, 0)
  end
  return { state = state, pending = pending, done = 0 }
end

---@param state nimber.CheckedState
local function leave(state)
  local height = 0
  for _, successor in ipairs(state.successors) do
    height = math.max(height, successor.height + 1)
  end
  state.height = height
end

---@param root nimber.Position
function Walk:from(root)
  -- The bottom frame stands for whatever led to the root.
  local first = { position = root, text = explore.text(root.state) }
  local path = { { state = { successors = self.roots }, pending = { first }, done = 0 } }
  local is_on_path = {}
  while path[1] do
    local frame = path[#path]
    frame.done = frame.done + 1
    local option = frame.pending[frame.done]
    local text = option and option.text
    if not option then
      is_on_path[frame.state] = nil
      if #path > 1 then leave(frame.state) end
      path[#path] = nil
    elseif self.known[text] then
      if is_on_path[self.known[text]] then table.insert(self.reentered, self.known[text]) end
      table.insert(frame.state.successors, self.known[text])
    elseif self.states_left > 0 and self.moves_left > 0 then
      path[#path + 1] = self:enter(option.position, text, #path)
      is_on_path[self.known[text]] = true
      table.insert(frame.state.successors, self.known[text])
    else
      self.is_complete = false
      return
    end
  end
end

--- Nearest the end of play, then shortest to write.
---@param a nimber.CheckedState
---@param b nimber.CheckedState
---@return boolean
local function is_smaller(a, b)
  if a.height ~= b.height then return a.height < b.height end
  return is_shorter(a, b)
end

---@param game nimber.Game
---@param roots any[] states
---@param most_states integer
---@param remaining fun(): nimber.Limits?
---@return nimber.Walk
function explore.walk(game, roots, most_states, remaining)
  local walk = setmetatable({
    states = {},
    roots = {},
    reentered = {},
    known = {},
    deepest = 0,
    is_complete = true,
    states_left = most_states,
    moves_left = (most_states + 0.0) * MOST_MOVES_PER_STATE,
    remaining = remaining,
  }, Walk)
  for _, root in ipairs(roots) do
    if walk.is_complete then walk:from(game(root)) end
  end
  table.sort(walk.states, is_smaller)
  return walk
end

return explore
