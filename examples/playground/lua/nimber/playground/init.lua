--- The playground's side in Lua. A request is the text of a Lua table, whose `kind` names a file in
--- requests/. A reply is JSON: `{ result = ... }` or `{ failure = ... }`.
local failure = require "nimber.playground.failure"
local host = require "nimber.host"
local limits = require "nimber.playground.limits"

--- What a view is about. The page's side of these types is engine/protocol.ts.
---@class nimber.playground.Request
---@field kind string
---@field arguments string[] as they were typed
---@field misere boolean
---@field path integer[] the moves made from the start, by their places in the rule's order
---@field [string] any

---@param text string
---@return table result
local function answer(text)
  local request = assert(load("return " .. text, "=request", "t", {}))()
  limits.begin()
  return require("nimber.playground.requests." .. request.kind)(request)
end

---@param report nimber.playground.Report
---@param now fun(): number seconds on a monotonic clock
---@param lua_bytes integer the limit on Lua's own memory
---@return fun(request: string): string
return function(report, now, lua_bytes)
  io.stdout:setvbuf "line"
  limits.open(report, now, lua_bytes)
  return function(request)
    local ok, result = xpcall(answer, failure.locate, request)
    io.stdout:flush()
    return host.json(ok and { result = result } or { failure = failure.describe(result) })
  end
end
