--- Runs the rule, and says which arguments it takes.
local nimber = require "nimber.playground.library"
local rule = require "nimber.playground.rule"

---@param request { text: string }
---@return table
return function(request)
  rule.run(request.text)
  local origin = rule.origin
  local kind = origin == nil and "nothing" or nimber.type(origin) or "function"
  if kind == "game" then
    return { kind = kind, names = {}, is_variadic = true, has_start = (pcall(origin)) }
  end
  if kind ~= "function" then return { kind = kind, names = {}, is_variadic = false } end
  local info, names = debug.getinfo(origin, "u"), {}
  for index = 1, info.nparams do
    names[index] = debug.getlocal(origin, index)
  end
  return { kind = kind, names = names, is_variadic = info.isvararg }
end
