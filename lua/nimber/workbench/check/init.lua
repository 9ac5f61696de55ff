--- nimber.check: looks, on small positions, for the mistakes that make a solver silently wrong.
local budget = require "nimber.budget"
local core = require "nimber.core"
local errors = require "nimber.errors"
local explore = require "nimber.workbench.check.explore"
local hints = require "nimber.workbench.check.hints"
local plain = require "nimber.workbench.check.plain"
local prose = require "nimber.prose"
local ranges = require "nimber.workbench.tables.ranges"
local survey = require "nimber.workbench.tables.survey"
local values = require "nimber.workbench.check.values"

local check = {}

local DEFAULT_STATES = 3000
-- States this near the end are cheap, so a rule that errs only now and then is asked more often.
local LOOKED_AT_OFTEN = 3
local MOST_ROOTS, MOST_SHOWN = 100000, 8
-- Where there is no position to start from: a game's states, and how far from 1 each argument of a
-- function runs, by how many it has.
local GUESSED_STATES, GUESSED_LAST_ARGUMENTS = { first = 0, last = 30 }, { 12, 4, 3 }

---@class nimber.CheckSubject
---@field game nimber.Game
---@field plain nimber.Game
---@field rules nimber.Definition
---@field walk nimber.Walk
---@field remaining fun(): nimber.Limits?
---@field is_built_in boolean so its play ends, however long it is
---@field is_normal? boolean its normalize, if any, has passed
---@field is_partial? boolean some values were too costly to compare

--- Tells what is wrong at a state, if anything.
---@alias nimber.Judge fun(state: nimber.CheckedState): string?
---@alias nimber.CheckTest fun(subject: nimber.CheckSubject): nimber.Judge

---@type nimber.CheckTest
local function failures()
  return function(state)
    return state.failure and state.failure.message
  end
end

---@type nimber.CheckTest
local function labels()
  return function(state)
    return state.twin_label
      and ("two moves from %s have the label %s"):format(state.text, state.twin_label)
  end
end

---@param options string[]
---@return string
local function listed(options)
  return options[1] and prose.series(options, "and", MOST_SHOWN) or "nothing"
end

--- What the rules other than `moves` say of a state.
---@param rules nimber.Definition
---@param position nimber.Position
---@return string
local function opinions(rules, position)
  local texts = {}
  for _, name in ipairs { "normalize", "split", "result", "estimate" } do
    local ok, answer = pcall(rules[name] or error, position.state)
    if ok then texts[#texts + 1] = name .. " gave " .. require "nimber.show"(answer) end
  end
  return table.concat(texts, ", ")
end

--- Asks again, in another order, and after a search has let the rule return early.
---@type nimber.CheckTest
local function purity(subject)
  local earlier, states = {}, subject.walk.states
  for index = #states, 1, -1 do
    earlier[states[index]] = opinions(subject.rules, states[index].position)
  end
  local root = subject.walk.roots[1].position
  local limits = budget.tighten(subject.remaining(), { positions = #states + 1 })
  explore.attempt(subject.game.has_sides and root.value or root.outcome, root, limits)
  return function(state)
    for _ = 1, state.height < LOOKED_AT_OFTEN and 5 or 1 do
      local options = explore.describe(state.position:moves(subject.remaining()))
      if table.concat(options, "\n") ~= table.concat(state.options, "\n") then
        local text = "at %s, moves first gave %s, and later %s"
        return text:format(state.text, listed(state.options), listed(options))
      end
      local later = opinions(subject.rules, state.position)
      if later ~= earlier[state] then
        return ("at %s, first %s, and later %s"):format(state.text, earlier[state], later)
      end
    end
  end
end

--- The smallest state at which the test finds a fault, or at which a rule fails.
---@param subject nimber.CheckSubject
---@param test nimber.CheckTest
---@return nimber.CheckedState?
---@return string?
local function first_fault(subject, test)
  local judge = test(subject)
  for _, state in ipairs(subject.walk.states) do
    local ok, fault = true, nil
    if state.position.state ~= core.over then
      ok, fault = pcall(judge, state)
    end
    if explore.is_stop(fault) then error(fault, 0) end
    if fault then
      return state, ok and fault or ("at %s: %s"):format(state.text, tostring(fault))
    end
  end
end

--- Values mean nothing under rules that fail, change or never end, so those tests come first.
---@param subject nimber.CheckSubject
---@param report nimber.CheckReport
local function examine(subject, report)
  local function note(kind, state, message)
    report.tested[kind] = true
    if not state then return true end
    table.insert(report.faults, { kind = kind, state = state.position.state, message = message })
    return false
  end
  local function passes(kind, test)
    return note(kind, first_fault(subject, test))
  end
  if not (passes("errors", failures) and passes("purity", purity)) then return end
  passes("labels", labels)
  local is_bounded = not subject.rules.bounds or passes("bounds", hints.bounds)
  local is_estimated = not subject.rules.estimate or passes("estimate", hints.estimate)
  if
    not subject.game.loopy and not note("ending", require "nimber.workbench.check.ending"(subject))
  then
    return
  end
  local is_normal = not subject.rules.normalize or passes("normalize", values.normalize)
  subject.is_normal = is_normal
  local is_split = not subject.rules.split or passes("split", values.split)
  local is_closed = not values.has_closed_form(subject.rules)
    or passes("closed_form", values.closed_form)
  if is_bounded and is_estimated and is_normal and is_split and is_closed then
    passes("answers", values.answers)
  end
end

--- The ranges to use where none are given: none if there is a start, else small integers.
---@param asked nimber.Survey
---@return nimber.Range[]
local function guess_ranges(asked)
  local origin, list = asked.origin, {}
  if core.type(origin) == "game" then
    if pcall(origin) then return {} end
    return hints.ranges_within((core.definition(origin) or {}).bounds) or { GUESSED_STATES }
  end
  local count = type(origin) == "function" and debug.getinfo(origin, "u").nparams or 0
  for index = 1, count do
    list[index] = { first = 1, last = GUESSED_LAST_ARGUMENTS[count] or 2 }
  end
  return list
end

--- The positions to start from, gathered by their games, in order.
---@param asked nimber.Survey
---@return { game: nimber.Game, [integer]: any }[]
local function gather_roots(asked)
  local groups, by_game = {}, {}
  for row = 1, math.min(ranges.count(asked.ranges), MOST_ROOTS) do
    local position = asked.position_at(ranges.arguments(asked.ranges, row))
    for _, part in ipairs(position.parts or { position }) do
      local game = assert(part.game)
      if not by_game[game] then
        by_game[game] = { game = game }
        groups[#groups + 1] = by_game[game]
      end
      table.insert(by_game[game], part.state)
    end
  end
  return groups
end

---@param asked nimber.Survey
---@param most_states? integer
---@return boolean passed
---@return nimber.CheckReport
function check.run(asked, most_states)
  local is_guessed = false
  if #asked.ranges == 0 then
    asked.ranges = guess_ranges(asked)
    is_guessed = #asked.ranges > 0
  end
  local report = { states = 0, is_complete = true, tested = {}, faults = {} }
  local remaining, most = budget.enforce(asked.limits), most_states or DEFAULT_STATES
  for _, group in ipairs(gather_roots(asked)) do
    if report.faults[1] or most <= report.states then
      report.is_complete = false
      break
    end
    local subject = { game = group.game, remaining = remaining }
    subject.rules, subject.is_built_in = plain.rules_of(group.game)
    subject.plain = plain.with(subject, {})
    local walk = core.batch(explore.walk, subject.plain, group, most - report.states, remaining)
    local failure = is_guessed and walk.roots[1].failure
    if failure then
      local text = "say which position to check: with none, %s was tried, and %s"
      errors.raise("argument", text, walk.roots[1].text, failure.message)
    end
    subject.walk = walk
    core.batch(examine, subject, report)
    report.states = report.states + #walk.states
    report.is_complete = report.is_complete and walk.is_complete
    report.is_partial = report.is_partial or subject.is_partial
  end
  return #report.faults == 0,
    setmetatable(report, { __tostring = require "nimber.workbench.check.words" })
end

--- nimber.check(source, range... [, options])
---@param given nimber.Source
---@param ... any
---@return boolean passed
---@return nimber.CheckReport
function check.call(given, ...)
  local asked, options = survey.read(given, { ... }, { "states" })
  return check.run(asked, options.states and core.check_integer(options.states, "states", 1))
end

return check
