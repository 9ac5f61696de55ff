-- The REPL: reads an entry, runs it, prints its values, and outlives errors and Ctrl-C.

local colour = require "nimber.colour"
local core = require "nimber.core"
local editor = require "nimber.command.repl.editor"
local entry = require "nimber.workbench.console.entry"
local nimber = require "nimber"
local progress = require "nimber.command.progress"
local show = require "nimber.show"
local status = require "nimber.command.status"
local terminal = require "nimber.command.terminal"

local repl = {}

local PROMPT, CONTINUATION = "nimber> ", "   ...> "

---Reads lines until they make a whole entry.
---@param read_line nimber.command.ReadLine
---@return function|false|nil chunk False after Ctrl-C, and nil at the end of the input.
local function read_entry(read_line)
  local text = read_line(PROMPT)
  while text do
    local chunk, problem, is_unfinished = entry.compile(text, _G)
    if chunk then return chunk end
    local more = nil
    if is_unfinished then more = read_line(CONTINUATION) end
    if more == nil then
      return function()
        error(problem, 0)
      end
    end
    text = more and text .. "\n" .. more
  end
  return text
end

---@param ... any
local function print_values(...)
  if select("#", ...) == 0 then return end
  rawset(_G, "_", (...))
  local text = entry.describe(terminal.width(io.stdout), ...)
  progress.clear()
  io.stdout:write(core.printable(text), "\n")
end

---@param message string
local function complain(message)
  io.stdout:flush()
  io.stderr:write(colour.paint(core.printable(message), "red", colour.is_wanted(io.stderr)), "\n")
end

---@param chunk function
---@return integer status
local function evaluate(chunk)
  local ok, problem = true, nil
  local was_interrupted = terminal.interruptible(function()
    ok, problem = pcall(function()
      print_values(chunk())
    end)
  end)
  progress.clear()
  if was_interrupted then
    progress.erase_line()
    complain "interrupted"
    return status.INTERRUPTED
  end
  if not ok then complain("error: " .. (select(2, pcall(show, problem)))) end
  io.stdout:flush()
  return ok and status.ANSWER or status.FAILURE
end

local function define_globals()
  local globals = { nimber = nimber, games = nimber.games, help = nimber.help }
  globals.reload = require "nimber.command.repl.reload"()
  for _, names in ipairs { nimber.games, globals } do
    for name, value in pairs(names) do
      rawset(_G, name, value)
    end
  end
end

---Piped input has no one watching: Ctrl-C ends it, and an error shows in the exit status.
---@param read_line nimber.command.ReadLine
---@return integer status
local function run_piped(read_line)
  local worst = status.ANSWER
  while worst ~= status.INTERRUPTED do
    local chunk = read_entry(read_line)
    if chunk == nil then break end
    worst = math.max(worst, chunk and evaluate(chunk) or status.INTERRUPTED)
  end
  return worst
end

---@return integer status
function repl.run()
  define_globals()
  if not terminal.is_terminal(io.stdin) then return run_piped(editor.open(false)) end
  io.stderr:write(("nimber %s. help() shows the way, and Ctrl-D leaves.\n"):format(nimber.version))
  local read_line = editor.open(true)
  repeat
    local chunk = read_entry(read_line)
    if chunk then
      evaluate(chunk)
    else
      io.stderr:write "\n"
    end
  until chunk == nil
  return status.ANSWER
end

return repl
