--- How strings follow one another in a message, on a link and in a temporary file: each after its
--- size in four bytes.
local frames = { FORMAT = "<s4", HEAD_BYTES = 4 }

---@param text string
---@return string
function frames.wrap(text)
  return frames.FORMAT:pack(text)
end

--- The size of the string whose frame starts at `at`.
---@param bytes string
---@param at? integer
---@return integer
function frames.size(bytes, at)
  return (("<I4"):unpack(bytes, at))
end

return frames
