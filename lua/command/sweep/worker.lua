--- A worker of a sweep. It solves the cases that it is handed and touches no book.
local book = require "nimber.book"
local core = require "nimber.core"
local errors = require "nimber.errors"
local limits = require "nimber.command.limits"
local protocol = require "nimber.command.sweep.protocol"
local rules_of_games = require "nimber.book.rules"
local source = require "nimber.source"
local status = require "nimber.command.status"
local subject = require "nimber.command.sweep.subject"

-- Cases that have waited this long behind others are given back, for any worker to take.
local BATCH_SECONDS = 0.05
-- The facts found on the way are sent this often by a case that runs long. Those of quick cases
-- wait, and go with their game unless they pile up.
local SAVE_SECONDS, MOST_WAITING_BYTES = 1, 1 << 22

---@class nimber.Worker
---@field line nimber.Line
---@field subject nimber.Subject
---@field limits nimber.Limits
---@field in_book table<string, boolean> the rules that the book has facts on
---@field rules table<nimber.Game, string> of the games that it has met; empty without a relay
---@field fingerprints table<nimber.Game, string> of the same games
--- The same games. Weak keys would still list one that has been finalized.
---@field connected table<string, nimber.Game>
---@field games nimber.Game[] of the running case
---@field batch_ends number
---@field has_waiting boolean whether cases wait behind the running one
---@field saved_at number
---@field is_long boolean
local Worker = {}
Worker.__index = Worker

---@param kind string
---@param fields string[]?
function Worker:send(kind, fields)
  self.line.send(protocol.write(kind, fields))
end

--- Gives the game a store that leads to the coordinator's book.
---@param game nimber.Game
function Worker:connect(game)
  -- Rules that have changed have another place in the book.
  core.look(game)
  local fingerprint = rules_of_games.print(game).fingerprint
  if self.fingerprints[game] == fingerprint then return end
  local known, rules, is_declared = pcall(book.identify, game)
  if not known then return end
  local records = ""
  if is_declared or self.in_book[rules] then
    self:send(protocol.LOAD, { rules, is_declared and fingerprint or nil })
    records, rules = table.unpack((select(2, protocol.read(assert(self.line.receive())))))
  end
  core.set_store(game, records and core.relay(records), is_declared)
  self.fingerprints[game] = fingerprint
  self.rules[game], self.connected[("%p"):format(game)] = rules or "", game
end

---@param least integer bytes
function Worker:save(least)
  for _, game in ipairs(self.games) do
    local records, rules = core.drain(game, least), self.rules[game]
    if records then self:send(protocol.SAVE, { rules, game.name or rules, records }) end
  end
end

--- Runs while a query does.
function Worker:tick()
  local now = core.now()
  if self.has_waiting and now > self.batch_ends then
    self.has_waiting = false
    self:send(protocol.GIVE_BACK)
  end
  if now > self.saved_at + SAVE_SECONDS then
    self.saved_at, self.is_long = now, true
    self:save(1)
  end
end

--- What earlier cases left in the memo must not make this one run out of memory.
---@param arguments any[]
---@return nimber.State
function Worker:answer(arguments)
  local position, had_memo = self.subject.position_at(arguments), false
  self.games = book.games_of(position)
  for _, game in ipairs(self.games) do
    had_memo = had_memo or self.rules[game] ~= nil
    self:connect(game)
  end
  local ok, result = pcall(subject.answer, self.subject, position, self.limits)
  if ok then return result end
  if
    not errors.has_code(result, "limit") or (result --[[@as nimber.Error]]).limit ~= "memory"
  then
    error(result, 0)
  end
  for _, game in pairs(self.connected) do
    game:clear()
  end
  if not had_memo then error(result, 0) end
  return subject.answer(self.subject, position, self.limits)
end

---@param case string
function Worker:solve(case)
  self.games, self.saved_at, self.is_long = {}, core.now(), false
  local ok, result = pcall(self.answer, self, core.decode(case))
  local is_limit = not ok and errors.has_code(result, "limit")
  self:save((self.is_long or is_limit) and 1 or MOST_WAITING_BYTES)
  if ok then return self:send(protocol.ANSWER, { core.encode(result) }) end
  self:send(protocol.FAILURE, { is_limit and "limit" or "error", status.of(result).message })
end

---@param cases string[]
function Worker:solve_batch(cases)
  self.batch_ends = core.now() + BATCH_SECONDS
  for index, case in ipairs(cases) do
    self.has_waiting = index < #cases
    self:solve(case)
    if not self.has_waiting or core.now() > self.batch_ends then return end
  end
end

function Worker:serve()
  for message in self.line.receive do
    self:solve_batch(select(2, protocol.read(message)))
    self:send(protocol.READY)
  end
end

---@param line nimber.Line
---@param options table
return function(line, options)
  local welcome = line.receive()
  if not welcome then return end
  local _, fields = protocol.read(welcome)
  local self = setmetatable({ line = line, limits = limits.given(options), in_book = {} }, Worker)
  self.rules = setmetatable({}, { __mode = "k" })
  self.fingerprints = setmetatable({}, { __mode = "k" })
  self.connected = setmetatable({}, { __mode = "v" })
  for index = 2, #fields do
    self.in_book[fields[index]] = true
  end
  function self.limits.progress()
    self:tick()
  end
  core.limits { memory = options.memory or core.processes.memory() // (2 * line.neighbours) }
  self.subject = subject.open(options, fields[1])
  self:send(protocol.READY)
  source.batch(self.subject.origin, Worker.serve, self)
end
