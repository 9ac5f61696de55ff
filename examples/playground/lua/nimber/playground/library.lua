--- The module as it was loaded. A rule can change the one that it is given.
---@type any
local library = {}
for name, value in pairs(require "nimber") do
  library[name] = value
end

return library --[[@as nimber]]
