--- Undoes what editors and spreadsheets do to text, in time that is linear in its length.
local saved_text = {}

local UTF16_UNITS = { ["\xFF\xFE"] = "<I2", ["\xFE\xFF"] = ">I2" }

--- Turns the pieces of one file, in order, into UTF-8 without a byte order mark. Every piece but
--- the last must have an even length.
---@return fun(bytes: string): string
function saved_text.decoder()
  local is_first, unit, high = true, nil, nil
  local function character(pair)
    local code, before = string.unpack(unit --[[@as string]], pair), high
    high = code & 0xFC00 == 0xD800 and code or nil
    if high then return "" end
    local is_pair = before and code & 0xFC00 == 0xDC00
    return utf8.char(is_pair and 0x10000 + (before - 0xD800 << 10) + code - 0xDC00 or code)
  end
  return function(bytes)
    if is_first then
      is_first, unit = false, UTF16_UNITS[bytes:sub(1, 2)]
      bytes = unit and bytes:sub(3) or bytes:gsub("^\xEF\xBB\xBF", "")
    end
    return unit and bytes:gsub("..", character) or bytes
  end
end

--- Lua tries a pattern such as " +$" from every place in a run, so this looks from the end.
---@param text string
---@param kept string a class of the characters that may end the result
---@return string
function saved_text.trim_end(text, kept)
  return text:match("^.*" .. kept) or ""
end

---@param text string
---@return string
function saved_text.trim(text)
  local first = text:find "%S"
  return first and text:match("^.*%S", first) or ""
end

--- Makes no-break spaces, and full-width digits and letters, plain.
---@param text string
---@return string
function saved_text.narrow(text)
  if not text:find "[\xC2\xEF]" then return text end
  return (
    text:gsub("\xC2\xA0", " "):gsub("\xEF[\xBC\xBD][\x80-\xBF]", function(wide)
      local code = utf8.codepoint(wide) - 0xFEE0
      return code < 0x7F and string.char(code):match "%w"
    end)
  )
end

--- Whether a cell of the line is #N/A, #DIV/0! or the like, which would pass for a comment.
---@param line string
---@return boolean
function saved_text.has_spreadsheet_error(line)
  if not line:find("#", 1, true) then return false end
  for cell in line:gmatch '[^,;\t"]+' do
    if cell == "#N/A" or cell == "#NAME?" or cell:find "^#%u[%u/0]+!$" then return true end
  end
  return false
end

return saved_text
