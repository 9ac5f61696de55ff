--- One question, asked of every position that some ranges span.
local budget = require "nimber.budget"
local catalog = require "nimber.catalog"
local core = require "nimber.core"
local errors = require "nimber.errors"
local ranges = require "nimber.workbench.tables.ranges"
local source = require "nimber.source"

local survey = {}

local LARGEST_CHUNK, LARGEST_HEAP = 1 << 16, 1 << 62

---@alias nimber.Question "outcome"|"grundy"|"remoteness"|"score"|"genus"|"value"|"temperature"
---@alias nimber.Answer string|integer|nil

--- What the rows of a table mean.
---@class nimber.Layout
---@field ranges nimber.Range[]
---@field names string[] of the arguments
---@field value nimber.Question

---@class nimber.Survey: nimber.Layout
---@field value? nimber.Question nil until the user or the job has chosen one
---@field origin any the game or the function that gives the positions
---@field position_at fun(arguments: any[]): nimber.Position
---@field limits? nimber.Limits
---@field where? fun(...): any picks the cases
---@field on_answer? function the user's, which `visit` calls
---@field name? string of the game, as the user gave it
---@field answers? table<integer, nimber.Answer> by row, if all of them are known already

--- The questions, and what their answers are called.
survey.NOUNS =
  { outcome = "outcome", grundy = "Grundy value", remoteness = "remoteness", score = "score" }
survey.NOUNS.genus = "genus symbol"
survey.NOUNS.value, survey.NOUNS.temperature = "value", "temperature"

--- The questions whose answers are text, which only a table can show.
survey.IS_SYMBOLIC = { genus = true, value = true, temperature = true }

---@param question nimber.Question
---@return string
function survey.plural(question)
  return survey.NOUNS[question]:gsub("s$", "se") .. "s"
end

--- A draw has no remoteness, and a game that was decided from the start has no Grundy value.
--- These are gaps in a table; a question that the whole game cannot answer is an error.
---@param position nimber.Position
---@param question nimber.Question
---@param limits? nimber.Limits
---@return boolean
local function is_gap(position, question, limits)
  if question == "remoteness" then return position:outcome(limits) == "draw" end
  local game = position.game
  if question ~= "grundy" or not game or game.loopy or game.scoring or game.partisan then
    return false
  end
  return #position:moves(limits) == 0
end

---@param position nimber.Position
---@param question nimber.Question
---@param limits? nimber.Limits
---@return nimber.Answer
function survey.ask(position, question, limits)
  if question == "temperature" then return tostring(position:value(limits):temperature()) end
  local ok, result = pcall(core.position_methods[question], position, limits)
  if ok then return survey.IS_SYMBOLIC[question] and tostring(result) or result end
  if errors.has_code(result, "unsupported") and is_gap(position, question, limits) then
    return nil
  end
  error(result, 0)
end

--- The question that tells the most about this position's game.
---@param position nimber.Position
---@return nimber.Question
function survey.richest_question(position)
  local game = position.game
  if not game or game.has_values then return "grundy" end
  return game.scoring and "score" or "outcome"
end

--- The game whose heap n + offset is the position at every n from `first` on. Two samples cannot
--- show that of a user's function, so only a game itself or a catalog entry has one.
---@param self nimber.Survey
---@param first integer
---@return nimber.Game? game
---@return integer offset
function survey.heap_game(self, first)
  local is_trusted = core.type(self.origin) == "game"
  for _, make in pairs(catalog) do
    is_trusted = is_trusted or make == self.origin
  end
  if not is_trusted or #self.ranges > 1 or first < 0 or first > LARGEST_HEAP then return nil, 0 end
  local position, following = self.position_at { first }, self.position_at { first + 1 }
  local game, state = position.game, position.state
  local is_heap = game == following.game and math.type(state) and state + 1 == following.state
  if not (game and is_heap and game.has_values and position.is_misere == game.misere) then
    return nil, 0
  end
  return game, state - first
end

--- The Grundy values of a range of heaps, in chunks that grow so that slow games show rows early.
---@param game nimber.Game
---@param offset integer
---@param range { first: integer, last: integer }
---@param remaining fun(): nimber.Limits?
---@param visit fun(n: integer, value: integer)
function survey.each_heap(game, offset, range, remaining, visit)
  local from = range.first
  while from <= range.last do
    local to = math.min(from + math.min((from - range.first) // 8, LARGEST_CHUNK), range.last)
    local values = game:values(from + offset, to + offset, remaining())
    for n = from, to do
      visit(n, values[n + offset])
    end
    from = to + 1
  end
end

--- Whether `where` picks the case.
---@param self nimber.Survey
---@param arguments any[]
---@return boolean
function survey.includes(self, arguments)
  if not self.where then return true end
  local is_picked = self.where(table.unpack(arguments))
  if type(is_picked) == "number" then
    errors.raise("argument", "where must give true or false, not the number %s", is_picked)
  end
  return is_picked and true or false
end

---@param self nimber.Survey
---@param visit fun(arguments: any[], answer: nimber.Answer)
---@param skip? fun(arguments: any[])
local function each_row(self, visit, skip)
  local remaining, range = budget.enforce(self.limits), self.ranges[1]
  if
    self.value == "grundy"
    and not self.answers
    and not self.where
    and range.first
    and range.first < range.last
    and range.last < LARGEST_HEAP
  then
    local game, offset = survey.heap_game(self, range.first)
    if game then
      return survey.each_heap(game, offset, range --[[@as any]], remaining, function(n, value)
        visit({ n }, value)
      end)
    end
  end
  for row = 1, ranges.count(self.ranges) do
    local arguments, limits = ranges.arguments(self.ranges, row), remaining()
    if self.answers then
      visit(arguments, self.answers[row])
    elseif survey.includes(self, arguments) then
      visit(arguments, survey.ask(self.position_at(arguments), self.value, limits))
    elseif skip then
      skip(arguments)
    end
  end
end

--- Hands each row to `visit` in order, or to `skip` if `where` leaves it out. Neither may run any
--- of the user's code but `on_answer`.
---@param self nimber.Survey
---@param visit fun(arguments: any[], answer: nimber.Answer)
---@param skip? fun(arguments: any[])
function survey.each(self, visit, skip)
  source.batch(not (self.where or self.on_answer) and self.origin, each_row, self, visit, skip)
end

--- Reads the arguments of a Lua function: a source, ranges, and perhaps a table of options.
---@param given nimber.Source
---@param rest any[]
---@param fields string[] the options besides `value`, `misere` and the limits
---@param has_genus? boolean it is a symbol, which only a table can show
---@return nimber.Survey
---@return table options
function survey.read(given, rest, fields, has_genus)
  local origin, list, options = source.resolve(given), {}, {}
  local last = rest[#rest]
  if type(last) == "table" and last[1] == nil and last.fixed == nil then
    options = table.remove(rest)
  end
  local limits = budget.from_options(options, { "value", "misere", table.unpack(fields) })
  for index, range in ipairs(rest) do
    list[index] = ranges.of(range)
  end
  local is_known = survey.NOUNS[options.value]
    and (has_genus or not survey.IS_SYMBOLIC[options.value])
  if options.value ~= nil and not is_known then
    local expected = ('"outcome", "grundy", %s"remoteness" or "score"'):format(
      has_genus and '"genus", "value", "temperature", ' or ""
    )
    errors.raise("argument", "value is %s, not %s", expected, core.describe(options.value))
  end
  if options.where ~= nil and type(options.where) ~= "function" then
    errors.raise("argument", "where must be a function, not %s", core.describe(options.where))
  end
  local name = type(given) == "string" and given or "the function"
  source.check_count(origin, #list, core.type(origin) and "a position" or name)
  local self = {
    ranges = list,
    names = source.parameters(origin, #list),
    value = options.value,
    origin = origin,
    name = type(given) == "string" and given or nil,
    limits = limits,
    where = options.where,
    on_answer = options.on_answer,
    position_at = function(arguments)
      local position = source.position(origin, arguments, name)
      return options.misere and position:misere() or position
    end,
  }
  return self, options
end

return survey
