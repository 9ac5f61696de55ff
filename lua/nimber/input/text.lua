--- The one place where bytes become text. A byte order mark or the caller names the encoding, and
--- otherwise the bytes stay as they are.
local core = require "nimber.core"
local errors = require "nimber.errors"

local text = {}

-- The mark of UTF-32LE begins with that of UTF-16LE.
local MARKS = {
  { "\xEF\xBB\xBF" },
  { "\xFF\xFE\0\0", "UTF-32LE" },
  { "\0\0\xFE\xFF", "UTF-32BE" },
  { "\xFF\xFE", "UTF-16LE" },
  { "\xFE\xFF", "UTF-16BE" },
}

--- Returns a function from each piece of one file, in order, to its text. Nil marks the end.
---@param encoding? string as iconv names it
---@return fun(bytes: string?): string
function text.decoder(encoding)
  local convert, rest ---@type nimber.Converter?, string?
  return function(bytes)
    for _, mark in ipairs(not rest and bytes and MARKS or {}) do
      if bytes and bytes:sub(1, #mark[1]) == mark[1] then
        bytes, encoding = bytes:sub(#mark[1] + 1), mark[2]
        break
      end
    end
    rest = rest or ""
    if not encoding then return bytes or "" end
    convert = convert or core.iconv and core.iconv(encoding)
    if not convert then error(core.error("argument", "there is no encoding " .. encoding)) end
    local converted, left, is_valid = convert(rest .. (bytes or ""))
    if not is_valid or not bytes and left ~= "" then
      errors.raise("argument", "the text is not valid %s", encoding)
    end
    rest = left
    return converted
  end
end

---@param bytes string a whole file
---@param encoding? string
---@return string
function text.decode(bytes, encoding)
  local decode = text.decoder(encoding)
  return decode(bytes) .. decode(nil)
end

return text
