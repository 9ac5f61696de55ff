---@meta nimber.documentation

--- scripts/embed.lua writes this module from the comments of the sources.
---@class nimber.Documentation
---@field types string the definitions in lua/types
---@field games table<string, string> the head comment of each catalog file
local documentation = {}

return documentation
