--- p:certificate and p:verify.
local core = require "nimber.core"

return function()
  for _, name in ipairs { "certificate", "verify" } do
    core.position_methods[name] = function(...)
      return require("nimber.certificates")[name](...)
    end
  end
end
