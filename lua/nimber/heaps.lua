--- game:period.
local budget = require "nimber.budget"
local core = require "nimber.core"
local errors = require "nimber.errors"

local heaps = {}

--- A query's own options may share one table with the limits, or have one before them.
---@param query string
---@param fields string[]
---@param first? table
---@param second? table
---@return table options
---@return nimber.Limits
function heaps.read_options(query, fields, first, second)
  local own, limits = {}, {}
  for _, options in ipairs { first or {}, second or {} } do
    if type(options) ~= "table" then
      local message = "%s takes a table such as { %s = 1000 }, not a %s"
      errors.raise("argument", message, query, fields[1], type(options))
    end
    for name, value in pairs(budget.from_options(options, fields) or {}) do
      limits[name] = value
    end
    for _, name in ipairs(fields) do
      if options[name] ~= nil then own[name] = options[name] end
    end
  end
  return own, limits
end

---@param game nimber.Game
---@param first? nimber.PeriodOptions
---@param second? nimber.Limits
---@return nimber.Period? period
---@return integer heaps
function heaps.period(game, first, second)
  local options, limits = heaps.read_options("period", { "heaps", "arithmetic" }, first, second)
  return core.period(game, options.heaps, limits, options.arithmetic)
end

return heaps
