-- --json-strings: JSON for readers that would round integers past 2^53.

local json = require "nimber.json"
local status = require "nimber.command.status"

---@param parser table An argparse command.
---@param name string
---@return boolean
local function has_flag(parser, name)
  for _, option in ipairs(parser._options) do
    if option._aliases[1] == name then return true end
  end
  return false
end

---@type nimber.command.Flag
return {
  configure = function(parser)
    if has_flag(parser, "--json") and not has_flag(parser, "--json-strings") then
      parser:flag("--json-strings", "As --json, with integers past 2^53 as strings.")
    end
  end,

  apply = function(options)
    json.quotes_large = options.json_strings or false
    if not options.json_strings then return end
    if options.format and options.format ~= "json" then
      status.wrong_usage("--json-strings and --%s ask for different forms", options.format)
    end
    options.json, options.format = true, "json"
  end,
}
