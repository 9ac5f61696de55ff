--- Runs a program of Graphviz on DOT.
local core = require "nimber.core"
local errors = require "nimber.errors"

local LONGEST_LOG = 1000
-- Takes the file for the output, a limit of processor time that may be empty, and the command.
local LIMITED = '[ -z "$1" ] || ulimit -t "$1"; shift; exec "$@" >"$0"'

--- Passes a result on, or raises the failure of an operation on a temporary file.
---@generic T
---@param result T?
---@param reason? string
---@return T
local function stored(result, reason)
  if result then return result end
  local message = "cannot use a temporary file: %s; TMPDIR says where they go"
  error(core.error("storage", message:format(reason)))
end

---@param path string
---@param amount integer|"a"
---@return string
local function read(path, amount)
  local file <close> = stored(io.open(path, "rb"))
  return file:read(amount) or ""
end

---@param program string
---@param argument string
---@param source string
---@param alternative string what the user can do without Graphviz
---@param seconds? integer
---@return string? output nil if the program has failed
---@return string log
return function(program, argument, source, alternative, seconds)
  -- No program must take the path for a flag.
  local parent = (os.getenv "TMPDIR" or ""):gsub("^$", "/tmp"):gsub("^%-", "./-")
  local work = stored(core.toolchain.temporary_directory(parent .. "/nimber-"))
  local input, output, log = work .. "/graph.dot", work .. "/output", work .. "/log"
  local _ <close> = setmetatable({}, {
    __close = function()
      for _, path in ipairs { input, output, log, work } do
        os.remove(path)
      end
    end,
  })
  if core.toolchain.run(log, program, "-V") == nil then
    local message = "the program %s is missing: install Graphviz (`make setup graphviz`), or %s"
    errors.raise("unsupported", message, program, alternative)
  end
  local file <close> = stored(io.open(input, "wb"))
  stored(file:write(source))
  stored(file:flush())
  local words =
    { "/bin/sh", "-c", LIMITED, output, tostring(seconds or ""), program, argument, input }
  local succeeded = core.toolchain.run(log, table.unpack(words))
  return succeeded and read(output, "a") or nil,
    (read(log, LONGEST_LOG):gsub("[^%s]*graph%.dot:? ?", ""))
end
