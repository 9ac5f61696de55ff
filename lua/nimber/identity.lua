--- Positions as strings that are equal exactly when the positions are.
local core = require "nimber.core"

--- The string stands for the position only while its games live.
---@param position nimber.Position
---@return string
return function(position)
  local texts = {}
  for index, part in ipairs(position.parts or { position }) do
    texts[index] = ("%p %s"):format(part.game, core.format(part.state))
  end
  return table.concat(texts, "\n")
end
