--- nimber.period: periods and residue classes along one argument.
local find = require "nimber.patterns.find"
local survey = require "nimber.tables.survey"

---@param given nimber.Source
---@param ... any
---@return nimber.Pattern
return function(given, ...)
  return find((survey.read(given, { ... }, {})))
end
