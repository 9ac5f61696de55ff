-- The ARGS of a command line.

local read = require("nimber.input.literal").read
local status = require "nimber.command.status"

local literal = {}

---@param word string
---@return integer|table|string
function literal.read(word)
  return status.blaming_usage(read, word)
end

---Puzzle sites write an array as [2,7,9]. It stays a string, which a rule may really want.
---@param word string
function literal.note_brackets(word)
  if not (word:find "^%[[][%d%s,+-]*%]$" and word:find "%d") then return end
  local braced = word:gsub("[][]", { ["["] = "{", ["]"] = "}" })
  io.stderr:write(("nimber: %s is read as a string; an array is written %s\n"):format(word, braced))
end

---@param words string[]
---@return any[]
function literal.read_all(words)
  local values = {}
  for index, word in ipairs(words) do
    literal.note_brackets(word)
    values[index] = literal.read(word)
  end
  return values
end

return literal
