--- What `nimber discover` says.
local brief = require "nimber.playground.brief"
local nimber = require "nimber.playground.library"
local rule = require "nimber.playground.rule"

---@param request nimber.playground.Request
---@return { text: string }
return function(request)
  local found, message = rule.over_ranges(nimber.discover, request, { value = request.question })
  return { text = brief.text(tostring(found or message)) }
end
