--- The catalog, from which the build makes the gallery.
local nimber = require "nimber.playground.library"

---@return nimber.CatalogEntry[]
return function()
  return setmetatable(nimber.list(), nil)
end
