---@meta _

---@class nimber.core
---@field run_sandboxed fun(name: string, text: string, ...: string): any
---@field run_for_verifying fun(name: string, text: string, ...: string): any
---@field pattern_fits fun(text: string, pattern: string, ...: integer|boolean): boolean?
