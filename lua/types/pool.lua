---@meta _

---@class nimber.PoolDefinition
---@field items integer|integer[] n for 1..n, or positive integers
---@field target integer at least 1; the pick that reaches or passes it is the last
---@field copies? number of each item; math.huge lets picks repeat
---@field exact? boolean the total may not pass the target
---@field misere? boolean whoever makes the last pick loses
---@field name? string
---@field limits? nimber.Limits

---@class nimber.core
---@field pool fun(definition: nimber.PoolDefinition): nimber.Game
---@field can_i_win fun(max: integer, target: integer, limits?: nimber.Limits): boolean
