--- Finding modules by their folder, so that adding one means adding one file.
local core = require "nimber.core"

local modules = {}

--- The names of the modules directly in a folder such as "nimber.games", in alphabetical order.
---@param folder string
---@return string[]
function modules.names(folder)
  local names, prefix = {}, folder .. "."
  for _, module in ipairs(core.sources) do
    if module:sub(1, #prefix) == prefix then
      names[#names + 1] = module:match("^[^.]+$", #prefix + 1)
    end
  end
  return names
end

--- What each of those modules returns.
---@param folder string
---@return any[]
function modules.load(folder)
  local loaded = {}
  for index, name in ipairs(modules.names(folder)) do
    loaded[index] = require(folder .. "." .. name)
  end
  return loaded
end

return modules
