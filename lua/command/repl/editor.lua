-- Reads the REPL's lines: through lua-readline on a terminal, and plainly anywhere else.

local complete = require "nimber.workbench.console.complete"
local files = require("nimber.core").files
local installed = require "nimber.installed"
local terminal = require "nimber.command.terminal"
local text = require "nimber.input.text"

local editor = {}

---Gives a line, nil at the end of the input, or false after Ctrl-C.
---@alias nimber.command.ReadLine fun(prompt: string): string|false|nil

local KEPT_LINES = 1000

---@return string path Empty for none.
local function history_path()
  local home = os.getenv "HOME"
  return os.getenv "NIMBER_HISTORY" or home and home .. "/.nimber_history" or ""
end

---The last lines of the history. The file is cut to them once it is twice as long.
---@param path string
---@return string[]
local function load_history(path)
  local lines = {}
  local file <close> = io.open(path)
  for line in (file and file:read "a" or ""):gmatch "[^\r\n]+" do
    lines[#lines + 1] = line
  end
  local kept = table.move(lines, math.max(1, #lines - KEPT_LINES + 1), #lines, 1, {})
  if file then files.make_private(path) end
  if #lines > 2 * KEPT_LINES and files.kind(path) == "file" then files.replace(path, kept) end
  return kept
end

---Returns a function that adds a line to the history. It saves each at once, so that a crash loses
---none and REPLs that run side by side keep each other's. Only its owner may read the file.
---@param readline table
---@return fun(line: string)
local function open_history(readline)
  local path, previous = history_path(), nil
  readline.set_options { histfile = "" }
  for _, line in ipairs(load_history(path)) do
    readline.add_history(line)
    previous = line
  end
  return function(line)
    if line == previous or not line:find "%S" then return end
    previous = line
    readline.add_history(line)
    local file <close> = files.make_private(path) and io.open(path, "a")
    if file then file:write(line, "\n") end
  end
end

---Uses readline's callback interface, since its plain one cannot be left at Ctrl-C.
---@param readline table
---@return nimber.command.ReadLine
local function editing(readline)
  local remember = open_history(readline)
  readline.set_readline_name "nimber"
  readline.set_complete_function(function(line, first, last)
    readline.set_completion_append_character ""
    return complete(line, first, last)
  end)
  return function(prompt)
    local is_done, line = false, nil
    readline.handler_install(prompt, function(typed)
      is_done, line = true, typed
      readline.handler_remove()
    end)
    while not is_done and terminal.await_input() do
      readline.read_char()
    end
    if line then remember(line) end
    if is_done then return line end
    terminal.abandon_line(package.searchpath("C-readline", installed.cpath()) or "")
    readline.handler_remove()
    io.stderr:write "^C"
    return false
  end
end

---@param is_interactive boolean
---@return nimber.command.ReadLine
local function plain(is_interactive)
  return function(prompt)
    if is_interactive then io.stderr:write(prompt) end
    local line
    local was_interrupted = terminal.interruptible(function()
      line = io.stdin:read "l"
    end)
    if was_interrupted then return false end
    return line and (text.decode(line):gsub("\r$", ""))
  end
end

---@param is_interactive boolean
---@return nimber.command.ReadLine
function editor.open(is_interactive)
  if not is_interactive then return plain(false) end
  local found, readline = pcall(installed.require, "readline")
  if found then return editing(readline) end
  io.stderr:write "Install lua-readline (`make setup readline`) for line editing and history.\n"
  return plain(true)
end

return editor
