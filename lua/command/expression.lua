-- Functions of a table's arguments that are typed on the command line: a guess, or --where.

local errors = require "nimber.errors"
local formula = require "nimber.workbench.discover.formula"
local script = require "nimber.command.script"
local status = require "nimber.command.status"
local unknown_name = require "nimber.command.names"

--- The text is first compiled alone, so that a complaint is about what the user typed.
---@param text string
---@param noun string
---@param names string[]
---@return function? chunk
---@return string? problem
local function load_expression(text, noun, names)
  local globals = formula.environment(_G)
  local chunk, problem = load("return " .. text, "=" .. noun, "t", globals)
  if not chunk then
    problem = tostring(problem):gsub("^%a+:1: ", ""):gsub("^<eof> expected", "unexpected text")
    return nil,
      (problem
        :gsub("^unexpected symbol near <eof>", "it is unfinished")
        :gsub("near <eof>", "after it"))
  end
  local is_function = text:find "^%s*function%s*%("
  problem = unknown_name(text, is_function and {} or names, globals)
  if problem then return nil, problem end
  if is_function then return chunk end
  local source = ("return function(%s) return %s\nend"):format(table.concat(names, ", "), text)
  return load(source, "=" .. noun, "t", globals)
end

---@param text string A Lua file, a function, or an expression in the arguments.
---@param noun string What messages call it.
---@param names string[] Of the arguments.
---@param options table
---@return function
return function(text, noun, names, options)
  local chunk, problem
  if script.has_extension(text) then
    chunk = script.load(text, options)
  else
    chunk, problem = load_expression(text, noun, names)
  end
  if not chunk then status.wrong_usage("cannot read the %s: %s", noun, problem) end
  local rule = script.call(assert(chunk))
  if type(rule) ~= "function" then
    status.fail(status.FAILURE, "%s must return a function, not %s", text, type(rule))
  end
  return function(...)
    local ok, result = pcall(rule, ...)
    if ok then return result end
    local hint = ("The %s gets the arguments %s."):format(noun, table.concat(names, ", "))
    local is_fault = type(result) == "string" and not errors.is_interrupt(result)
    error(is_fault and result .. "\n" .. hint or result, 0)
  end
end
