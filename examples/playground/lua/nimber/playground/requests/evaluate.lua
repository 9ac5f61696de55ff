--- Runs one entry of the console.
local brief = require "nimber.playground.brief"
local console = require "nimber.playground.console"
local host = require "nimber.host"
local rule = require "nimber.playground.rule"

---@param request nimber.playground.Request
---@return { text: string?, is_unfinished: boolean? }
return function(request)
  local environment = console.environment(request)
  local chunk, problem, is_unfinished = host.compile_entry(request.text, environment)
  if is_unfinished then return { is_unfinished = true } end
  if not chunk then error(problem, 0) end
  -- The entry may change what the rule reads, even if it then fails.
  rule.revision = rule.revision + 1
  local values = table.pack(chunk())
  if values.n == 0 then return { is_unfinished = false } end
  environment._ = values[1]
  return { text = brief.text(host.show_results(request.width, table.unpack(values, 1, values.n))) }
end
