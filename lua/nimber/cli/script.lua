-- Loads and runs a user's Lua file.

local core = require "nimber.core"
local status = require "nimber.cli.status"

local script = { is_sandboxed = false }

---@param path string
---@return string
function script.read(path)
  local file, reason = io.stdin, nil
  if path ~= "-" then
    file, reason = io.open(path, "rb") --[[@as file*]]
  end
  if not file then status.wrong_usage("cannot open %s", reason) end
  local text, failure = file:read "a"
  if file ~= io.stdin then file:close() end
  if not text then status.wrong_usage("cannot read %s: %s", path, failure) end
  return text
end

---Accepts a byte-order mark, CRLF and a #! line. The path "-" is standard input.
---@param path string
---@param text? string The file's text, if it has been read already.
---@return function chunk
function script.load(path, text)
  text = text or script.read(path)
  if script.is_sandboxed then
    return function(...)
      return core.run_sandboxed(path == "-" and "stdin" or path, text, ...)
    end
  end
  if text:find "^\xFF\xFE" or text:find "^\xFE\xFF" then
    status.fail(status.FAILURE, "%s is saved as UTF-16; save it as UTF-8", path)
  end
  text = text:gsub("^\xEF\xBB\xBF", ""):gsub("^#[^\r\n]*", "")
  local chunk, problem = load(text, path == "-" and "=stdin" or "@" .. path, "t")
  if not chunk then status.fail(status.FAILURE, "%s", problem) end
  return chunk --[[@as function]]
end

---A message handler that adds the user's part of the stack to a plain Lua error.
---@param problem any
---@return any
local function with_traceback(problem)
  if type(problem) ~= "string" then return problem end
  local trace = debug.traceback("", 2):gsub("\n\t%[C%]: in function 'xpcall'\n\tnimber/cli/.*", "")
  return problem .. trace
end

---@param action function
---@param ... any
---@return any result The first one.
function script.call(action, ...)
  local ok, result = xpcall(action, with_traceback, ...)
  if not ok then error(result, 0) end
  return result
end

return script
