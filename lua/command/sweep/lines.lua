--- The lines of a text file, however it was saved, in constant memory.
local saved_text = require "nimber.input.saved_text"
local status = require "nimber.command.status"

local CHUNK_BYTES, LONGEST_LINE = 1 << 16, 1 << 22

--- Gives the text piece by piece, as UTF-8 without a byte order mark.
---@param file file*
---@param name string
---@return fun(): string?
local function pieces_of(file, name)
  local decode = saved_text.decoder()
  return function()
    local bytes, reason = file:read(CHUNK_BYTES)
    if reason then status.wrong_usage("cannot read %s: %s", name, reason) end
    return bytes and decode(bytes)
  end
end

---@param file file*
---@param name string
---@param visit fun(text: string, number: integer)
return function(file, name, visit)
  local rest, number = "", 0
  local function visit_lines(text)
    for line in text:gsub("\r\n?", "\n"):gmatch "([^\n]*)\n" do
      number = number + 1
      visit(line, number)
    end
  end
  for piece in pieces_of(file, name) do
    if piece:find "%z" then status.wrong_usage("%s is not a text file", name) end
    -- A carriage return at the very end may yet be followed by a line feed.
    local text = rest .. piece
    local from, to = math.max(#rest, 1), text:sub(-1) == "\r" and -2 or -1
    local complete = #saved_text.trim_end(text:sub(from, to), "[\r\n]")
    local whole = complete > 0 and from + complete - 1 or 0
    visit_lines(text:sub(1, whole))
    rest = text:sub(whole + 1)
    if #rest > LONGEST_LINE then
      status.wrong_usage("%s, line %d: it is longer than the limit of 4 MiB", name, number + 1)
    end
  end
  visit_lines(rest:gsub("\x1A$", "") .. "\n")
end
