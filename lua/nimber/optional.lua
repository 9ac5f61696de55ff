--- The modules that are built only where a library is installed.
local errors = require "nimber.errors"

--- Loads one, or raises `unsupported` and says how to get it.
---@param name string
---@param purpose string what needs it, as the subject of a sentence
---@param library string
---@return any
return function(name, purpose, library)
  local loaded, module = pcall(require, name)
  if loaded then return module end
  local reason = tostring(module):match "error loading module.-:%s+(.*)"
  local cure = reason and "it does not load: " .. reason
    or ("it is not built. Install %s with its headers (`make setup`), and run `make`"):format(
      library
    )
  errors.raise("unsupported", "%s needs the module %s, and %s", purpose, name, cure)
end
