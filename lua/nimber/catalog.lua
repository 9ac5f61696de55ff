--- nimber.games: every module under nimber.games, loaded when first used.
local names = require("nimber.modules").names "nimber.games"

---@type table<string, boolean>
local exists = {}
for _, name in ipairs(names) do
  exists[name] = true
end

local metatable = {}

---@param name any
---@return (fun(...): nimber.Position)?
function metatable.__index(_, name)
  if exists[name] then return (require("nimber.games." .. name)) end
end

--- In alphabetical order.
---@param catalog table
---@return fun(): string?, function?
function metatable.__pairs(catalog)
  local index = 0
  return function()
    index = index + 1
    if names[index] then return names[index], catalog[names[index]] end
  end
end

---@type table<string, fun(...): nimber.Position>
return setmetatable({}, metatable)
