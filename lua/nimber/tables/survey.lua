--- One question, asked of every position that some ranges span.
local budget = require "nimber.budget"
local core = require "nimber.core"
local errors = require "nimber.errors"
local ranges = require "nimber.tables.ranges"
local source = require "nimber.source"

local survey = {}

---@alias nimber.Question "outcome"|"grundy"|"remoteness"|"score"
---@alias nimber.Answer nimber.Outcome|integer|nil

--- What the rows of a table mean.
---@class nimber.Layout
---@field ranges nimber.Range[]
---@field names string[] of the arguments
---@field value nimber.Question

---@class nimber.Survey: nimber.Layout
---@field position_at fun(arguments: any[]): nimber.Position
---@field limits? nimber.Limits
---@field title? string

--- The questions, and what their answers are called.
survey.NOUNS =
  { outcome = "outcome", grundy = "Grundy value", remoteness = "remoteness", score = "score" }

--- A draw has no remoteness, and a game that was decided from the start has no Grundy value.
--- These are gaps in a table; a question that the whole game cannot answer is an error.
---@param position nimber.Position
---@param question nimber.Question
---@param limits? nimber.Limits
---@return boolean
local function is_gap(position, question, limits)
  if question == "remoteness" then return position:outcome(limits) == "draw" end
  local game = position.game
  if question ~= "grundy" or not game or game.loopy or game.scoring then return false end
  return #position:moves(limits) == 0
end

---@param position nimber.Position
---@param question nimber.Question
---@param limits? nimber.Limits
---@return nimber.Answer
function survey.ask(position, question, limits)
  local ok, result = pcall(core.position_methods[question], position, limits)
  if ok then return result end
  if errors.has_code(result, "unsupported") and is_gap(position, question, limits) then
    return nil
  end
  error(result, 0)
end

--- Hands each row to `visit` in order, until that returns true.
---@param self nimber.Survey
---@param visit fun(arguments: any[], answer: nimber.Answer): boolean?
function survey.each(self, visit)
  local remaining = budget.enforce(self.limits)
  for row = 1, ranges.count(self.ranges) do
    local arguments = ranges.arguments(self.ranges, row)
    local answer = survey.ask(self.position_at(arguments), self.value, remaining())
    if visit(arguments, answer) then return end
  end
end

--- Reads the arguments of a Lua function: a source, ranges, and perhaps a table of options.
---@param given nimber.Source
---@param rest any[]
---@param fields string[] the options besides `value`, `misere` and `limits`
---@return nimber.Survey
---@return table options
function survey.read(given, rest, fields)
  local origin, list, options = source.resolve(given), {}, {}
  if type(rest[#rest]) == "table" and rest[#rest][1] == nil then options = table.remove(rest) end
  core.check_fields(options, "the options", { "value", "misere", "limits", table.unpack(fields) })
  for index, range in ipairs(rest) do
    list[index] = ranges.of(range)
  end
  if options.value ~= nil and not survey.NOUNS[options.value] then
    local expected = '"outcome", "grundy", "remoteness" or "score"'
    errors.raise("argument", "value is %s, not %s", expected, core.describe(options.value))
  end
  local name = type(given) == "string" and given or "the function"
  source.check_count(origin, #list, core.type(origin) and "a position" or name)
  local self = {
    ranges = list,
    names = source.parameters(origin, #list),
    value = options.value or "outcome",
    limits = options.limits,
    position_at = function(arguments)
      local position = source.position(origin, arguments, name)
      return options.misere and position:misere() or position
    end,
  }
  return self, options
end

return survey
