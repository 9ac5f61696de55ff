--- The modules that are built only where a library is installed.
local errors = require "nimber.errors"
local installed = require "nimber.installed"

-- Each module has a goal of its own name in the Makefile.
local ADVICE = "it is not built. In nimber's source folder, `make setup %s` installs %s and "
  .. "builds it; an installed nimber then needs `make install` again"

--- Loads one, or raises `unsupported` and says how to get it.
---@param name string
---@param purpose string what needs it, as the subject of a sentence
---@param library string
---@return any
return function(name, purpose, library)
  local loaded, module = pcall(installed.require, name)
  if loaded then return module end
  local reason = tostring(module):match "error loading module.-:%s+(.*)"
  local cure = reason and "it does not load: " .. reason
    or ADVICE:format(name:match "%w+$", library)
  errors.raise("unsupported", "%s needs the module %s, and %s", purpose, name, cure)
end
