-- Tells lua-language-server that the modules nimber.command.* lie in lua/command.

---@param workspace string the checkout, as a URI
---@param module string
---@return string[]?
function ResolveRequire(workspace, module) -- luacheck: ignore 111
  local rest = module:match "^nimber%.command%f[.\0](.*)"
  if not rest then return nil end
  local stem = workspace .. "/lua/command" .. rest:gsub("%.", "/")
  return { stem .. ".lua", stem .. "/init.lua" }
end
