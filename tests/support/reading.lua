-- Following the advice of a refusal, for the tests of graph files and lists of cases.
local support = require "support"

local reading = {}

function reading.skip_without_lpeg()
  require("luaunit").skipIf(not pcall(require, "lpeg"), "this Lua has no LPeg")
end

--- A slash between spaces stands for a new line.
function reading.file(text)
  return text:find "[\r\n]" and text or text:gsub(" / ", "\n") .. "\n"
end

--- Flags as a shell would split them, read by the command's own parser.
function reading.flags(line)
  local parser, words = require "argparse"(), {}
  require("nimber.command.reading").configure(parser)
  local hidden = line:gsub("'(.-)'", function(inside)
    return "\1" .. inside:gsub(" ", "\2")
  end)
  for word in hidden:gmatch "%S+" do
    table.insert(words, (word:gsub("\1", ""):gsub("\2", " ")))
  end
  return select(2, assert(parser:pparse(words))).reading or {}
end

--- `case` is the text, a part of the cause, and under each piece of advice what comes of it: the
--- result, or a further case. No piece may be left out. `read(text, reading)` gives a result.
function reading.follow(read, case, text, flags)
  local own = not text and case[1]
  text, flags = text or reading.file(own), flags or ""
  local ok, problem = pcall(read, text, reading.flags(flags))
  local context = ("%q with %q: %s"):format(
    text,
    flags,
    ok and problem or problem.message or problem
  )
  assert(not ok and problem.code == "argument", context)
  assert(problem.message:match("[^\n]*"):find(case[own and 2 or 1], 1, true), context)
  local followed = {}
  for advice in problem.message:gmatch "\n  (%-%-[^\n]-) if " do
    local expected, all = case[advice], flags .. " " .. advice
    assert(expected, "no test follows " .. advice .. " for " .. context)
    followed[advice] = true
    if type(expected) == "table" then
      reading.follow(read, expected, text, all)
    else
      local _, result = pcall(read, text, reading.flags(all))
      support.assert_same(tostring(result), expected, ("%q with %q"):format(text, all))
    end
  end
  for advice in pairs(case) do
    assert(math.type(advice) or followed[advice], advice .. " is not advised for " .. context)
  end
end

return reading
