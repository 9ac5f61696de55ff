-- Files that the command line names.

local status = require "nimber.cli.status"

local files = {}

---Whether it can be read, and is no directory.
---@param path string
---@return boolean
function files.exists(path)
  local file <close> = io.open(path)
  return file ~= nil and select(2, file:read(0)) == nil
end

---The path "-" is standard input.
---@param path string
---@return string
function files.read(path)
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

return files
