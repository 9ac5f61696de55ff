---@meta

--- Failures are returned as nil and a message.
---@class nimber.core.Toolchain
---@field private_directory fun(path: string): boolean?, string?
---@field temporary_directory fun(prefix: string): string?, string?
---@field run fun(log: string, program: string, ...: string): boolean?, string?
---@field start fun(log: string, ...: string): (fun(order: string): boolean?)?, string?
---@field architecture fun(): string

---@class nimber.core
---@field toolchain nimber.core.Toolchain
---@field compiled_prelude fun(): string, string
---@field standard_functions fun(): table<string, function>
---@field use_build fun(game: nimber.Game, path: string, data: table, hooks: table)
