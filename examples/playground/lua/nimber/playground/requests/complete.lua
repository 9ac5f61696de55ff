--- What the console's line could become, by completing its last name.
local complete = require "nimber.workbench.console.complete"
local console = require "nimber.playground.console"

local MOST_LINES = 200

---@param request nimber.playground.Request
---@return { lines: string[] }
return function(request)
  local lines = complete(request.text, 1, #request.text, console.environment(request))
  table.sort(lines)
  return { lines = table.move(lines, 1, math.min(#lines, MOST_LINES), 1, {}) }
end
