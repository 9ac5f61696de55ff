-- The command: reads the command line, runs one of command/subcommands, and reports how it ended.

local core = require "nimber.core"
local deadline = require "nimber.command.deadline"
local flags = require "nimber.command.flags"
local parser = require "nimber.command.parser"
local progress = require "nimber.command.progress"
local status = require "nimber.command.status"
local terminal = require "nimber.command.terminal"

local command_line = {}

---@param command nimber.command.Command
---@param options table
---@return integer status
local function run(command, options)
  flags("apply", options)
  local _ <close> = setmetatable({}, {
    __close = function()
      flags("finish", options)
    end,
  })
  local result
  local function action()
    result = deadline.run(command.run, options)
  end
  if command.handles_interrupts then
    action()
    if result == status.INTERRUPTED then terminal.exit_by_interrupt() end
  elseif terminal.interruptible(action, true) then
    terminal.exit_by_interrupt()
    progress.erase_line()
    status.fail(status.INTERRUPTED, "interrupted")
  end
  return result or status.ANSWER
end

---The books that a script has opened would be written at exit, but out of reach of Ctrl-C.
---@return boolean is_saved
local function flush_books()
  local sqlite, is_saved = package.loaded["nimber.sqlite"], true
  local function flush()
    is_saved = sqlite.flush_all()
  end
  if sqlite and terminal.interruptible(flush, true) then
    terminal.exit_by_interrupt()
    return false
  end
  return is_saved
end

---@return string? problem
local function flush_output()
  local written, reason = io.stdout:flush()
  if written and not core.files.has_failed(io.stdout) then return nil end
  return "cannot write the output" .. (reason and ": " .. reason or "")
end

---@param words string[] As in Lua's `arg`.
---@return integer status
function command_line.main(words)
  terminal.end_at_closed_pipe()
  local seconds
  local ok, result = pcall(function()
    local command, options = parser.parse(words)
    seconds = options.game and options.seconds
    return run(command, options)
  end)
  progress.clear()
  local output_problem = flush_output()
  if not ok or output_problem then
    local failure = status.of(ok and output_problem or result, seconds)
    io.stderr:write("nimber: ", core.printable(failure.message), "\n")
    result = failure.status
  end
  return flush_books() and result or math.max(result, status.FAILURE)
end

return command_line
