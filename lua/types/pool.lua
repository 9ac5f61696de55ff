---@meta _

---@class nimber.PoolDefinition
---@field items integer|integer[] n for 1..n, or positive integers
---@field target? integer the pick that reaches or passes it is the last; optional with a rule
---@field allow? fun(total: integer, picks: integer): boolean may a pick bring the total here?
---@field result? fun(total: integer, picks: integer): nimber.Outcome|false? for the player to move
---@field copies? number of each item; math.huge lets picks repeat
---@field exact? boolean the total may not pass the target
---@field misere? boolean whoever makes the last pick loses
---@field name? string
---@field id? string with `version`, names a pool that has rules in a book
---@field version? integer
---@field fixed? boolean promises that nothing which the rules read will change, to save looking
---@field limits? nimber.Limits

---@class nimber.core
---@field pool fun(definition: nimber.PoolDefinition): nimber.Game
---@field can_i_win fun(max: integer, target: integer, limits?: nimber.Limits): boolean
