--- A sweep's part of a book. An answer is a fact, and a case without one has a row in `failures`.
local book = require "nimber.book"
local contents = require "nimber.book.contents"
local core = require "nimber.core"
local errors = require "nimber.errors"
local limits = require "nimber.command.limits"
local protocol = require "nimber.command.sweep.protocol"
local status = require "nimber.command.status"
local subject = require "nimber.command.sweep.subject"
local variants = require "nimber.book.variants"

local FAILURE_SECONDS, MOST_WAITING_FAILURES = 0.5, 1000
local MOST_SENT_MEMO_BYTES = 1 << 28
local BY_ARGUMENTS = "sweep of arguments of "
local BY_FILE = "sweep of the file "

--- A case, and where the book keeps it.
---@class nimber.Case
---@field arguments string encoded
---@field rules string
---@field topic string
---@field key string

---@class nimber.Results
---@field file nimber.BookFile
---@field subject nimber.Subject
---@field misere boolean
---@field limits string those that can make a case fail, as text
---@field seconds? number
---@field by_arguments? string the rules under which cases are kept by their arguments
---@field book_options nimber.book.Options
---@field has_failures boolean
---@field waiting table[] failures that are not in the book yet
---@field flushed_at number
---@field solved integer the cases that this run has finished, with an answer or without
local Results = {}
Results.__index = Results

---@param misere boolean
---@return string
function Results:topic(misere)
  local query = self.subject.query
  if query == "period" then
    return (misere and "misere " or "") .. "period within " .. self.subject.heaps
  end
  return (misere and "misere " or "") .. query
end

--- What the arguments of a Lua file mean may change with any edit, so its cases are kept by their
--- positions, and the rules of those are checked as for any other use of the book.
---@param case nimber.Case
---@param position nimber.Position
---@return boolean checked false if that ran into a limit
---@return string? problem the limit, if it came before the case had a place
function Results:place_by_position(case, position)
  local games = book.games_of(position)
  for _, game in ipairs(games) do
    status.blaming_usage(book.identify, game)
    if core.identify(game) == "" then book.attach(game, self.file, self.book_options) end
  end
  local ok, problem = pcall(core.spot_check, position, { seconds = self.seconds })
  if not ok and not errors.has_code(problem, "limit") then error(problem, 0) end
  local parts = {}
  for index, part in ipairs(position.parts or { position }) do
    local rules, is_declared = book.identify(games[index])
    local variant, state = book.variant(games[index]), part.state
    if is_declared and not variant then return false, status.of(problem).message end
    if core.has_object(state) then
      errors.raise("storage", "a sweep cannot store a state that has a metatable in its book")
    end
    parts[index] = state == core.over and { variant or rules } or { variant or rules, state }
  end
  local is_plain = #parts == 1 and #parts[1] == 2
  case.rules = book.SWEEP_OF .. parts[1][1]
  case.topic = (is_plain and "" or "parts ") .. self:topic(position.is_misere)
  if is_plain then parts = parts[1][2] end
  case.key = core.encode(parts)
  return ok
end

--- Gives the case with these arguments, and whether it is still to be solved. One that hit a limit
--- is tried again only under other limits; one that failed always is.
---@param arguments string encoded
---@return nimber.Case
---@return boolean is_missing
function Results:look_up(arguments)
  local case = { arguments = arguments, topic = self:topic(self.misere) }
  case.key = subject.key(arguments)
  case.rules = self.by_arguments or (BY_FILE .. self.subject.name)
  if not self.by_arguments then
    local ok, result = pcall(self.subject.position_at, core.decode(arguments))
    if not ok then
      self:fail(
        case,
        errors.has_code(result, "limit") and "limit" or "error",
        status.of(result).message
      )
      return case, false
    end
    local is_checked, problem = self:place_by_position(case, result)
    if problem then self:fail(case, "limit", problem) end
    if not is_checked then return case, not problem end
  end
  if self:stored_answer(case) then return case, false end
  local failure = self.has_failures and self:failure(case)
  return case, not (failure and failure.kind == "limit" and failure.limits == self.limits)
end

---@param case nimber.Case
---@return string? encoded
function Results:stored_answer(case)
  return self.file:read(case.rules, case.topic, case.key)[3]
end

---@param case nimber.Case
---@return { kind: string, message: string, limits: string }?
function Results:failure(case)
  local query = [[
    SELECT kind, message, limits FROM failures
    WHERE game = (SELECT id FROM games WHERE rules = ?) AND topic = ? AND key = ?]]
  return self.file:sql(query, case.rules, case.topic, { blob = case.key })[1]
end

---@param case nimber.Case
---@param answer string encoded
function Results:answer(case, answer)
  self.file:save(case.rules, self.subject.name, case.topic, case.key, answer)
  self.solved = self.solved + 1
end

---@param case nimber.Case
---@param kind string
---@param message string
function Results:fail(case, kind, message)
  table.insert(self.waiting, { case = case, kind = kind, message = message })
  self.solved = self.solved + 1
  if #self.waiting >= MOST_WAITING_FAILURES then self:write_failures() end
end

function Results:write_failures()
  local file, waiting = self.file, self.waiting
  self.waiting, self.flushed_at = {}, core.now()
  if #waiting == 0 then return end
  file:write(function()
    for _, failure in ipairs(waiting) do
      local case = failure.case
      file:sql(
        "INSERT OR IGNORE INTO games (rules, name) VALUES (?, ?)",
        case.rules,
        self.subject.name
      )
      file:sql(
        [[REPLACE INTO failures (game, topic, key, key_text, kind, message, limits)
          SELECT id, ?, ?, ?, ?, ?, ? FROM games WHERE rules = ?]],
        case.topic,
        { blob = case.key },
        book.printable(core.format(core.decode(case.key))),
        failure.kind,
        book.printable(failure.message),
        self.limits,
        case.rules
      )
    end
  end)
end

--- Writes what has come in, as often as that is cheap.
function Results:settle()
  if core.now() > self.flushed_at + FAILURE_SECONDS then self:write_failures() end
  self.file:settle()
end

function Results:flush()
  self:write_failures()
  self.file:flush()
  if self.has_failures then
    self.file:write(function()
      contents.forget_solved_failures(self.file)
    end)
  end
end

--- The games about which a worker could learn something from the book.
---@return string[]
function Results:rules_with_facts()
  self.file:flush()
  local list = self.file:sql "SELECT rules FROM games WHERE rules NOT LIKE 'sweep of %'"
  for index, row in ipairs(list) do
    list[index] = row.rules
  end
  return list --[=[@as string[]]=]
end

--- Where a worker's game with rules in Lua keeps its facts. Only a game that is checked here can
--- give the book a fingerprint, but a catalog game is checked by its workers alone.
---@param title string
---@param fingerprint string
---@return string? rules
function Results:variant(title, fingerprint)
  local rules, is_recorded = variants.propose(self.file, title, fingerprint)
  if is_recorded then return rules end
  return self.by_arguments and (variants.record(self.file, title, fingerprint)) or nil
end

---@param rules string
---@return string records
function Results:load(rules)
  local fields, records = self.file:read(rules), {}
  local query = [[
    SELECT coalesce(sum(length(value)), 0) AS bytes FROM facts
    WHERE game = (SELECT id FROM games WHERE rules = ?) AND topic = 'memo']]
  if self.file:sql(query, rules)[1].bytes <= MOST_SENT_MEMO_BYTES then
    local blocks = self.file:read(rules, "memo")
    table.move(blocks, 1, #blocks, #fields + 1, fields)
  end
  for index = 1, #fields, 3 do
    records[#records + 1] = protocol.RECORD:pack(table.unpack(fields, index, index + 2))
  end
  return table.concat(records)
end

---@param rules string
---@param name string
---@param records string
function Results:save(rules, name, records)
  local at = 1
  while at <= #records do
    local topic, key, value, after = protocol.RECORD:unpack(records, at)
    self.file:save(rules, name, topic, key, value)
    at = after
  end
end

---@param file nimber.BookFile
---@param about nimber.Subject
---@param options table
---@return nimber.Results
return function(file, about, options)
  local self = { file = file, subject = about, misere = options.misere, waiting = {}, solved = 0 }
  self.by_arguments = subject.is_built_in(about.name) and BY_ARGUMENTS .. about.name or nil
  self.has_failures = #file:sql "SELECT 1 FROM failures LIMIT 1" > 0
  self.book_options = options.book_options
  self.flushed_at, self.seconds = core.now(), options.seconds
  local given = {}
  for name, value in pairs(limits.given(options)) do
    table.insert(given, ("--%s %s"):format(name, value))
  end
  table.sort(given)
  self.limits = table.concat(given, " ")
  return setmetatable(self, Results)
end
