---@meta _

--- The functions of lua/system/files.c. One that fails returns nil and the reason.
---@class nimber.Files
---@field kind fun(path: string): ("missing"|"output"|"file"|"other")?, string?
---@field replace fun(path: string, lines: string[]): true?, string?
---@field make_private fun(path: string): true?, string?
---@field has_failed fun(file: file*): boolean
---@field own_path? string

---@class nimber.core
---@field files nimber.Files absent in a browser
--- Escapes control characters other than tabs and newlines, and bytes that are not UTF-8.
---@field printable fun(text: string): string
