--- The lines of a text file, however it was saved, in constant memory.
local status = require "nimber.cli.status"

local CHUNK_BYTES, LONGEST_LINE = 1 << 16, 1 << 22
local UTF16_UNITS = { ["\xFF\xFE"] = "<I2", ["\xFE\xFF"] = ">I2" }

--- Gives the text piece by piece, as UTF-8 without a byte order mark.
---@param file file*
---@param name string
---@return fun(): string?
local function pieces_of(file, name)
  local is_first, unit = true, nil
  return function()
    local bytes, reason = file:read(CHUNK_BYTES)
    if reason then status.wrong_usage("cannot read %s: %s", name, reason) end
    if bytes and is_first then
      is_first, unit = false, UTF16_UNITS[bytes:sub(1, 2)]
      bytes = unit and bytes:sub(3) or bytes:gsub("^\xEF\xBB\xBF", "")
    end
    if not bytes or not unit then return bytes end
    return (bytes:gsub("..", function(pair)
      return utf8.char((unit:unpack(pair)))
    end))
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
    local last_break = text:reverse():find("[\r\n]", text:sub(-1) == "\r" and 2 or 1)
    local whole = last_break and #text - last_break + 1 or 0
    visit_lines(text:sub(1, whole))
    rest = text:sub(whole + 1)
    if #rest > LONGEST_LINE then
      status.wrong_usage("%s, line %d: it is longer than the limit of 4 MiB", name, number + 1)
    end
  end
  visit_lines(rest:gsub("\x1A$", "") .. "\n")
end
