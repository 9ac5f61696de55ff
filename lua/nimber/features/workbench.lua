--- The functions for exploring games. Each loads when it is first called.
local MODULES = {
  help = "nimber.help",
  list = "nimber.help.list",
  show = "nimber.show",
  table = "nimber.tables",
}

---@param nimber table
return function(nimber)
  for name, module in pairs(MODULES) do
    nimber[name] = function(...)
      return require(module)(...)
    end
  end
end
