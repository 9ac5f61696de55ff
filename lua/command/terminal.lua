-- The functions of lua/system/terminal.c.

---@class nimber.command.Terminal
---@field is_terminal fun(file: file*): boolean
---@field width fun(file: file*): integer?
---@field await_input fun(): boolean Waits until standard input can be read. False after Ctrl-C.
---@field abandon_line fun(library: string) Lets readline, loaded from this file, leave mid-line.
---@field end_at_closed_pipe fun() Lets SIGPIPE end the process, whatever its parent had set.
---@field exit_by_interrupt fun() Makes the process die by SIGINT when it comes to exit.
---Calls `action` and tells whether Ctrl-C stopped it; any other error passes through. With `fatal`,
---the process dies by SIGINT if it is still there 0.7 s after Ctrl-C. From the first call
---on, Ctrl-C does nothing outside such calls.
---@field interruptible fun(action: function, fatal: boolean?): boolean
---Calls `action` and gives true and its first result, or false if it had to be stopped after so
---many seconds. What cannot be stopped ends the process 1.2 s on, with `last_words` and status 3.
---@field within fun(seconds: number, last_words: string, action: function, ...): boolean, any

---@type nimber.command.Terminal
local terminal = rawget(require "nimber.core", "terminal")

return terminal
