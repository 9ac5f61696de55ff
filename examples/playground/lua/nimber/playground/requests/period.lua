--- What `nimber period` says.
local brief = require "nimber.playground.brief"
local nimber = require "nimber.playground.library"
local rule = require "nimber.playground.rule"

---@param request nimber.playground.Request
---@return { text: string }
return function(request)
  local pattern = rule.over_ranges(nimber.period, request, { value = request.question })
  return { text = brief.text(tostring(pattern)) }
end
