--- The table as `nimber table --csv` writes it.
local answers = require "nimber.playground.answers"

---@param request nimber.playground.Request
---@return { text: string }
return function(request)
  return { text = answers(request).table:format "csv" }
end
