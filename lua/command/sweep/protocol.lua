--- What a sweep's coordinator and its workers say to each other. A message is a letter for its
--- kind, and then strings.
local frames = require "nimber.command.sweep.frames"

local protocol = {
  -- To a worker.
  WELCOME = "W", -- the text of GAME if it is a file, then the rules that the book has facts on
  CASES = "C", -- their encoded arguments
  FACTS = "F", -- in reply to LOAD: records, and the rules to save under; or nothing, to save none

  -- From a worker. ANSWER and FAILURE are about the first case that it has not reported yet.
  READY = "R", -- for more cases: it gives back any that it has not reported
  ANSWER = "A", -- the encoded answer
  FAILURE = "E", -- "limit" or "error", and the message
  GIVE_BACK = "B", -- all cases but the one that it is solving
  LOAD = "L", -- rules, and their fingerprint if they are in Lua
  SAVE = "S", -- rules, name and records

  -- From an MPI rank.
  LOST = "X", -- how its worker ended
}

--- The exit status after SIGTERM.
protocol.TERMINATED = 128 + 15

--- How a record's topic, key and value are packed; core.relay knows this too.
protocol.RECORD = "z" .. frames.FORMAT:rep(2)

---@param kind string
---@param fields string[]?
---@return string
function protocol.write(kind, fields)
  local pieces = { kind }
  for index, field in ipairs(fields or {}) do
    pieces[index + 1] = frames.wrap(field)
  end
  return table.concat(pieces)
end

---@param message string
---@return string kind
---@return string[] fields
function protocol.read(message)
  local fields, count, at = {}, 0, 2
  while at <= #message do
    count = count + 1
    fields[count], at = frames.FORMAT:unpack(message, at)
  end
  return message:sub(1, 1), fields
end

return protocol
