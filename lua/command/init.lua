-- The command: reads the command line, runs one of command/subcommands, and reports how it ended.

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
    result = command.run(options)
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
  local written, reason = io.stdout:flush()
  if ok and written then return result end
  local failure = status.of(ok and "cannot write the output: " .. reason or result, seconds)
  io.stderr:write("nimber: ", failure.message, "\n")
  return failure.status
end

return command_line
