--- What the console's line could become, by completing its last name.
local console = require "nimber.playground.console"
local host = require "nimber.host"

local MOST_LINES = 200

---@param request nimber.playground.Request
---@return { lines: string[] }
return function(request)
  local lines = host.complete(request.text, console.environment(request))
  return { lines = table.move(lines, 1, math.min(#lines, MOST_LINES), 1, {}) }
end
