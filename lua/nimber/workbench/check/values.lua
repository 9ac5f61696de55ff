--- Tests that normalize, split and the closed forms agree with the plain rules, and that the game
--- answers as those do. The comparisons are those of the checks that run unasked.
local budget = require "nimber.budget"
local core = require "nimber.core"
local errors = require "nimber.errors"
local plain = require "nimber.workbench.check.plain"

local values = {}

-- A comparison that needs this many positions more than the walk saw is not about a small one.
local SPARE_POSITIONS = 500

local CLOSED_FORMS = { "grundy", "loses", "moves_to_value", "moves_with_label" }

--- Compares each state in the plain game with the same in each of some others. It stops for good at
--- the first state that is too large to search.
---@param subject nimber.CheckSubject
---@param compare nimber.Comparison
---@param games nimber.Game[]
---@return nimber.Judge
local function comparing(subject, compare, games)
  local most = not subject.walk.is_complete and #subject.walk.states + SPARE_POSITIONS or nil
  local has_given_up = false
  return function(state)
    for _, game in ipairs(has_given_up and {} or games) do
      local limits = budget.tighten(subject.remaining(), { positions = most })
      local ok, fault = pcall(compare, state.position, game(state.position.state), limits)
      if ok and fault then return fault end
      if not ok then
        local problem = fault --[[@as nimber.Error]]
        if not (errors.has_code(problem, "limit") and problem.limit == "positions") then
          error(problem, 0)
        end
        has_given_up, subject.is_partial = true, true
        return nil
      end
    end
  end
end

---@type nimber.CheckTest
function values.normalize(subject)
  return comparing(subject, core.judge, { plain.with(subject, { "normalize" }) })
end

---@type nimber.CheckTest
function values.split(subject)
  local names = { "split", subject.is_normal and "normalize" or nil }
  return comparing(subject, core.judge, { plain.with(subject, names) })
end

---@param rules nimber.Definition
---@return boolean
function values.has_closed_form(rules)
  return (rules.grundy or rules.loses or rules.moves_to_value or rules.moves_with_label) ~= nil
end

--- Each has a game to itself, since `loses` would answer in the place of `grundy`.
---@type nimber.CheckTest
function values.closed_form(subject)
  local games = {}
  for _, name in ipairs(CLOSED_FORMS) do
    games[#games + 1] = subject.rules[name] and plain.with(subject, { name })
  end
  return comparing(subject, core.judge, games)
end

---@type nimber.CheckTest
function values.answers(subject)
  return comparing(subject, core.compare_answers, { subject.game })
end

return values
