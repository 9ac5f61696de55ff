-- One entry of a console: how its text becomes a function, and its values become text.

local nimber = require "nimber"
local show = require "nimber.show"

local entry = {}

---An expression gives its values. A leading `local` is dropped, or the name would not outlive the
---entry.
---@param text string
---@param globals table
---@return function? chunk
---@return string? problem
---@return boolean? is_unfinished
function entry.compile(text, globals)
  local expression, expression_problem = load("return " .. text, "=input", "t", globals)
  if expression then return expression end
  local chunk, problem = load(text, "=input", "t", globals)
  if chunk then return load(text:gsub("^%s*local%s", ""), "=input", "t", globals) or chunk end
  return nil, problem, (problem .. "\n" .. expression_problem .. "\n"):find "<eof>\n" ~= nil
end

---One of the module's functions is shown by what it does.
---@param value any
---@param width integer?
---@return string
local function describe_value(value, width)
  local topics = type(value) == "function" and require "nimber.workbench.help.topics"
  local topic = topics and topics.find(topics.all(nimber), value)[1]
  if topics and topic then return topic.usage .. "\n" .. topics.summary(topic) end
  return show(value, width)
end

---Side by side, unless one of them takes several lines.
---@param width integer?
---@param ... any
---@return string
function entry.describe(width, ...)
  local values = table.pack(...)
  for index = 1, values.n do
    values[index] = describe_value(values[index], width):gsub("\n$", "")
  end
  local text = table.concat(values, "\t")
  return text:find "\n" and table.concat(values, "\n") or text
end

return entry
