--- A list of strings in a temporary file, so that memory does not grow with a sweep.
local core = require "nimber.core"
local frames = require "nimber.command.sweep.frames"
local status = require "nimber.command.status"

---@class nimber.Spool
---@field file file*
---@field count integer
local Spool = {}
Spool.__index = Spool

---@generic T
---@param result T?
---@param reason string?
---@return T
local function check(result, reason)
  return result or status.fail(status.FAILURE, "cannot use a temporary file: %s", reason)
end

---@param text string
function Spool:add(text)
  check(self.file:write(frames.wrap(text)))
  self.count = self.count + 1
end

--- Goes through the strings from the first. Nothing may be added any more.
---@return fun(): string?
function Spool:each()
  local file = self.file
  check(file:flush())
  check(file:seek "set")
  return function()
    local head = file:read(frames.HEAD_BYTES)
    return head and file:read(frames.size(head))
  end
end

--- io.tmpfile ignores TMPDIR. The file loses its name at once, so no ending leaves it behind.
---@return file*
local function temporary_file()
  local root = (os.getenv "TMPDIR" or ""):match ".+" or "/tmp"
  local directory = check(core.toolchain.temporary_directory(root .. "/nimber-"))
  local file, reason = io.open(directory .. "/spool", "w+b")
  os.remove(directory .. "/spool")
  os.remove(directory)
  return check(file, reason)
end

---@return nimber.Spool
return function()
  return setmetatable({ file = temporary_file(), count = 0 }, Spool)
end
