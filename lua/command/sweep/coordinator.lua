--- Hands a sweep's cases to workers as they come free, and takes their results to the book.
local core = require "nimber.core"
local protocol = require "nimber.command.sweep.protocol"
local status = require "nimber.command.status"

-- Quick cases go out in batches, which grow while they take less than this.
local QUICK_BATCH_SECONDS, LARGEST_BATCH = 0.02, 256
local POLL_SECONDS, LAST_WORDS_SECONDS = 0.1, 0.2

--- What a worker has been handed: `cases[next]` is the one that it is solving.
---@class nimber.Hand
---@field cases nimber.Case[]
---@field next integer
---@field size integer of its next batch
---@field since? number when it got them; nil until it is first ready

---@class nimber.Coordinator: nimber.Listener
---@field hub nimber.Hub
---@field results nimber.Results
---@field welcome string
---@field next_missing fun(): nimber.Case?
---@field returned nimber.Case[] to be handed out again, the last first
---@field hands nimber.Hand[]
---@field idle integer[]
local Coordinator = {}
Coordinator.__index = Coordinator

---@param worker integer
function Coordinator:start(worker)
  self.hands[worker] = { cases = {}, next = 1, size = 1 }
  self.hub.start(worker)
  self.hub.send(worker, self.welcome)
end

---@param hand nimber.Hand
---@param kept integer
function Coordinator:take_back(hand, kept)
  while #hand.cases >= hand.next + kept do
    table.insert(self.returned, table.remove(hand.cases))
  end
end

function Coordinator:hand_out()
  while #self.idle > 0 do
    local worker, cases, keys = self.idle[#self.idle], {}, {}
    local hand = self.hands[worker]
    for index = 1, hand.size do
      local case = table.remove(self.returned) or self.next_missing()
      if not case then break end
      cases[index], keys[index] = case, case.arguments
    end
    if #cases == 0 then return end
    table.remove(self.idle)
    hand.cases, hand.next, hand.since = cases, 1, core.now()
    self.hub.send(worker, protocol.write(protocol.CASES, keys))
  end
end

---@param hand nimber.Hand
---@return nimber.Case
local function finished_case(hand)
  hand.next = hand.next + 1
  return hand.cases[hand.next - 1]
end

--- For each kind of message. They take the worker's hand, the fields and the worker.
---@type table<string, function>
local HANDLERS = {
  [protocol.READY] = function(self, hand, _, worker)
    local now, solved = core.now(), hand.next - 1
    local was_quick = hand.since and now - hand.since < QUICK_BATCH_SECONDS
    hand.size = math.max(1, math.min(was_quick and 2 * solved or solved * 3 // 4, LARGEST_BATCH))
    hand.since = now
    self:take_back(hand, 0)
    table.insert(self.idle, worker)
  end,
  [protocol.ANSWER] = function(self, hand, fields)
    self.results:answer(finished_case(hand), fields[1])
  end,
  [protocol.FAILURE] = function(self, hand, fields)
    self.results:fail(finished_case(hand), fields[1], fields[2])
  end,
  [protocol.GIVE_BACK] = function(self, hand)
    self:take_back(hand, 1)
  end,
  [protocol.LOAD] = function(self, _, fields, worker)
    local rules = fields[1]
    if fields[2] then rules = self.results:variant(rules, fields[2]) end
    local reply = rules and { self.results:load(rules), rules }
    self.hub.send(worker, protocol.write(protocol.FACTS, reply))
  end,
  [protocol.LOST] = function(self, _, fields, worker)
    self:lose(worker, fields[1])
  end,
  [protocol.SAVE] = function(self, _, fields)
    self.results:save(table.unpack(fields))
  end,
}

function Coordinator:hear(worker, message)
  local kind, fields = protocol.read(message)
  HANDLERS[kind](self, self.hands[worker], fields, worker)
end

--- The case that a worker was solving takes the blame, so that it cannot end one after another.
function Coordinator:lose(worker, reason)
  if core.processes.is_terminated() then return end
  local hand = self.hands[worker]
  if not hand.since then status.fail(status.FAILURE, "a worker could not start (%s)", reason) end
  if hand.cases[hand.next] then
    self.results:fail(finished_case(hand), "error", ("its worker ended (%s)"):format(reason))
  end
  self:take_back(hand, 0)
  for index = #self.idle, 1, -1 do
    if self.idle[index] == worker then table.remove(self.idle, index) end
  end
  self:start(worker)
end

--- Batch systems, and mpirun when it has lost a rank, send SIGTERM a little before SIGKILL.
function Coordinator:give_up()
  self.results:flush()
  local deadline = core.now() + LAST_WORDS_SECONDS
  while self.hub.poll(0, self) and core.now() < deadline do
    self.results:settle()
  end
  self.results:flush()
  status.fail(protocol.TERMINATED, "terminated; the book has every case that was finished")
end

---@param hub nimber.Hub
---@param results nimber.Results
---@param next_missing fun(): nimber.Case? may go on being called after it has given nil
---@param tick function called now and then
return function(hub, results, next_missing, tick)
  local first = next_missing()
  if not first then
    results:flush()
    return hub.finish()
  end
  local welcome = results:rules_with_facts()
  table.insert(welcome, 1, results.subject.text)
  local self = setmetatable({ hub = hub, results = results, hands = {}, idle = {} }, Coordinator)
  self.welcome = protocol.write(protocol.WELCOME, welcome)
  self.next_missing, self.returned = next_missing, { first }
  core.processes.catch_termination(true)
  for worker = 1, hub.size do
    self:start(worker)
  end
  while #self.idle < hub.size do
    hub.poll(POLL_SECONDS, self)
    if core.processes.is_terminated() then self:give_up() end
    self:hand_out()
    results:settle()
    tick()
  end
  results:flush()
  core.processes.catch_termination(false)
  hub.finish()
end
