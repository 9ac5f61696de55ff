---@meta _

--- Answers indexed by their arguments, as `t[n]` or `t[a][b]`. It prints as a grid.
---@class nimber.Table
---@field format fun(self: nimber.Table, style?: string|nimber.TableStyle): string
---@field [integer] any
