---@meta _

---@class nimber.core
---@field run_sandboxed fun(name: string, text: string, ...: string): any
