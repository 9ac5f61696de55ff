local json = require "nimber.json"
local limits = require "nimber.command.limits"
local nimber = require "nimber"
local progress = require "nimber.command.progress"
local status = require "nimber.command.status"

---@param value nimber.Value
---@return table<string, any>
local function facts_of(value)
  local left, right = value:stops()
  return {
    value = tostring(value),
    outcome_class = value:outcome_class(),
    left_stop = tostring(left),
    right_stop = tostring(right),
    mean = tostring(value:mean()),
    temperature = tostring(value:temperature()),
    birthday = value:birthday(),
    reduced = tostring(value:reduced()),
    atomic_weight = value:is_all_small() and tostring(value:atomic_weight()) or nil,
  }
end

local ORDER = [[value outcome_class left_stop right_stop mean temperature birthday reduced
  atomic_weight]]

---@param value nimber.Value
---@param options table
---@return string
local function answer(value, options)
  if options.thermograph then return nimber.draw(value) end
  if options.json then return json.encode(facts_of(value)) .. "\n" end
  if not options.all then return tostring(value) .. "\n" end
  local facts, lines = facts_of(value), {}
  for name in ORDER:gmatch "%S+" do
    lines[#lines + 1] = facts[name] and ("%-15s%s\n"):format(name:gsub("_", " "), facts[name])
  end
  return table.concat(lines)
end

---@type nimber.command.Command
return {
  summary = "Simplify a partisan value.",
  description = "Prints the canonical form of a sum of values. Put -- before one that begins "
    .. "with a minus.",
  examples = {
    "nimber value '{3||2|1} + ^^* - 1/2'",
    "nimber value '{2|-1/2}' --all",
    "nimber value '{6|2||1}' --thermograph > hot.svg",
  },

  configure = function(parser)
    parser:argument("expression", "Values, joined by + and -."):args("+"):argname "EXPRESSION"
    parser:mutex(
      parser:flag("--all", "Also print its outcome class, stops, mean, temperature and more."),
      parser:flag("--json", "Print all that as one JSON object."),
      parser:flag("--thermograph", "Write its thermograph, as SVG.")
    )
    limits.configure(parser, limits.OF_A_GAME)
  end,

  run = function(options)
    limits.apply(options)
    local value = status.blaming_usage(nimber.value, table.concat(options.expression, " "))
    local text = answer(value, options)
    progress.clear()
    io.stdout:write(text)
  end,
}
