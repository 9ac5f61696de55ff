---@meta _

--- Gives the text, the bytes that it did not take, and whether those are the start of a character.
---@alias nimber.Converter fun(bytes: string): string, string, boolean

---@class nimber.core
---@field iconv? fun(encoding: string): nimber.Converter? to UTF-8; nil for an unknown encoding
