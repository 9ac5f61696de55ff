--- Looks along one argument for a period, and for residue classes of losing positions.
local budget = require "nimber.budget"
local core = require "nimber.core"
local errors = require "nimber.errors"
local ranges = require "nimber.workbench.tables.ranges"
local repetition = require "nimber.workbench.patterns.repetition"
local source = require "nimber.source"
local survey = require "nimber.workbench.tables.survey"

-- Without a range, a game that is no heap game is followed this far, or for this long.
local DEFAULT_TERMS, DEFAULT_SECONDS = 1000, 2
local MOST_TERMS = 1 << 22
-- game:period looks at any number of heaps. The patterns that it does not know get this many.
local MOST_HEAP_TERMS = 1 << 18

--- The positions along the one argument that varies.
---@class nimber.Line
---@field asked nimber.Survey
---@field index integer of that argument
---@field first integer
---@field last? integer nil leaves it open
---@field remaining fun(): nimber.Limits?
local Line = {}
Line.__index = Line

---@param n integer
---@return nimber.Position
function Line:at(n)
  local arguments = ranges.arguments(self.asked.ranges, 1)
  arguments[self.index] = n
  return self.asked.position_at(arguments)
end

--- The answers from `first` on. A gap is false.
---@param question nimber.Question
---@return any[]
function Line:answers(question)
  local answers, limits = {}, self.asked.limits or {}
  local is_patient = self.last or limits.seconds
  local patience = budget.share(limits)
  local deadline = budget.now() + (is_patient and math.huge or DEFAULT_SECONDS)
  for n = self.first, self.last or self.first + DEFAULT_TERMS do
    local left = deadline - budget.now()
    local ok, answer = pcall(function()
      return survey.ask(self:at(n), question, is_patient and self.remaining() or patience(left))
    end)
    if not ok and (self.last or #answers == 0 or not errors.has_code(answer, "limit")) then
      error(answer, 0)
    end
    if not ok then break end
    answers[#answers + 1] = answer or false
    if left < 0 then break end
  end
  return answers
end

--- The losing n up to `last`, as a set and in order.
---@param game nimber.Game
---@param offset integer
---@param last integer
---@return table<integer, boolean>
---@return integer[]
function Line:losing_heaps(game, offset, last)
  local set, list = {}, {}
  survey.each_heap(
    game,
    offset,
    { first = self.first, last = last },
    self.remaining,
    function(n, value)
      if value == 0 then
        set[n], list[#list + 1] = true, n
      end
    end
  )
  return set, list
end

--- The terms of n = first..last, as an array.
---@param game nimber.Game
---@param offset integer
---@param first integer
---@param last integer
---@return integer[]
function Line:heap_values(game, offset, first, last)
  local values = game:values(first + offset, last + offset, self.remaining())
  return table.move(values, first + offset, last + offset, 1, {})
end

---@param pattern nimber.Pattern
---@param terms any[]
---@return nimber.PatternPeriod?
local function seen_period(pattern, terms)
  local start, length = repetition.find(terms)
  local saltus = 0
  if not start then
    start, length, saltus = repetition.find_arithmetic(terms)
  end
  return start
    and {
      start = pattern.first + start - 1,
      length = length,
      saltus = saltus,
      values = table.move(terms, start, start + length - 1, 1, {}),
      proved = false,
      last = pattern.first + #terms - 1,
    }
end

---@param pattern nimber.Pattern
---@param terms any[] Grundy values or outcomes
---@return nimber.PatternLosses
local function seen_losses(pattern, terms)
  local marks, set, list = {}, {}, {}
  for index, term in ipairs(terms) do
    marks[index] = term == 0 or term == "loss"
    if marks[index] then
      set[pattern.first + index - 1], list[#list + 1] = true, pattern.first + index - 1
    end
  end
  -- Where the terms repeat, the losses do so with them.
  local period = pattern.period
  if not period or period.saltus ~= 0 then period = seen_period(pattern, marks) end
  local losing = period and repetition.residues(set, pattern.first, period.start, period.length)
    or {} --[[@as any]]
  losing.positions, losing.proved, losing.last = list, false, pattern.first + #terms - 1
  return losing
end

--- Fills the pattern in from game:period, which alone can prove anything.
---@param pattern nimber.Pattern
---@param game nimber.Game
---@param offset integer
function Line:study_heaps(pattern, game, offset)
  local found, heaps = core.period(game, self.last and self.last + offset, self.remaining(), true)
  local first, last = self.first, math.max(heaps - offset, self.first)
  pattern.last = last
  local start = found and math.max(found.start - offset, first) or first
  local listed = math.min(last, first + MOST_HEAP_TERMS)
  if found and (found.proved or listed < last and start + 2 * found.length - 1 <= last) then
    pattern.period = {
      start = start,
      length = found.length,
      saltus = found.saltus or 0,
      values = self:heap_values(game, offset, start, start + found.length - 1),
      proved = found.proved,
      last = last,
    }
  end
  if found and found.proved and not found.saltus then
    local set, list = self:losing_heaps(game, offset, start + found.length - 1)
    local losing = repetition.residues(set, first, start, found.length) --[[@as any]]
    losing.positions, losing.proved, losing.last = list, true, start + found.length - 1
    pattern.losing = losing
    return
  end
  local needed = pattern.period and start + pattern.period.length - 1 or first
  local terms = self:heap_values(game, offset, first, math.max(needed, listed))
  local own = not pattern.period and seen_period(pattern, terms)
  -- A plain period that game:period has not found has failed further on.
  if own and (own.saltus ~= 0 or own.last == last) then pattern.period = own end
  pattern.losing = seen_losses(pattern, terms)
end

---@param pattern nimber.Pattern
function Line:study_positions(pattern)
  if self.last and ranges.count(self.asked.ranges) > MOST_TERMS then
    errors.raise("argument", "the range is past the limit of %d positions", MOST_TERMS)
  end
  local terms = self:answers(pattern.value)
  pattern.last = self.first + #terms - 1
  pattern.period = seen_period(pattern, terms)
  if pattern.value == "grundy" or pattern.value == "outcome" then
    pattern.losing = seen_losses(pattern, terms)
  end
end

---@param asked nimber.Survey
---@return nimber.Line
local function line_of(asked)
  local varying = ranges.varying(asked.ranges)
  if #varying > 1 then
    errors.raise("argument", "a pattern runs along one range, not %d", #varying)
  end
  local range = asked.ranges[varying[1]]
  local line = { asked = asked, remaining = budget.enforce(asked.limits) }
  line.index, line.first, line.last = varying[1], range and range.first, range and range.last
  if range then return setmetatable(line, Line) end
  line.index = #asked.ranges + 1
  if line.index > source.arity(asked.origin) then
    local remedy = line.index > 1 and ": leave one out, or make one a range" or ""
    local message = "%s has no free argument for a period to run along%s"
    errors.raise("argument", message, asked.name or "the game", remedy)
  end
  asked.ranges[line.index] = { fixed = 0 }
  line.first = pcall(Line.at, line, 0) and 0 or 1
  return setmetatable(line, Line)
end

---@param asked nimber.Survey
---@return nimber.Pattern
local function find(asked)
  local line = line_of(asked)
  local pattern = {
    name = source.parameters(asked.origin, #asked.ranges)[line.index],
    first = line.first,
    value = asked.value or survey.richest_question(line:at(line.first)),
  }
  local game, offset = survey.heap_game(asked, line.first)
  if game and pattern.value == "grundy" then
    line:study_heaps(pattern, game, offset)
  else
    line:study_positions(pattern)
  end
  return setmetatable(pattern, { __tostring = require "nimber.workbench.patterns.words" })
end

--- With no range, the argument after those given runs from 0, or from 1 if the game refuses 0.
---@param asked nimber.Survey
---@return nimber.Pattern
return function(asked)
  return source.batch(asked.origin, find, asked)
end
