--- Positions as strings that are equal exactly when the positions are.
local core = require "nimber.core"

--- The string stands for the position only while its games live.
---@param position nimber.Position
---@return string
local function identity(position)
  local parts = position.parts
  if parts then
    local texts = {}
    for index, part in ipairs(parts) do
      texts[index] = identity(part)
    end
    return table.concat(texts, "+")
  end
  local state = position.state
  return ("%p %s"):format(position.game, state == core.over and "over" or core.format(state))
end

return identity
