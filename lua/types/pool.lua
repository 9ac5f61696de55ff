---@meta _

---`total` and `picks` count this pick. `last` is the one before it, or nil at the start.
---@alias nimber.Allow fun(total: integer, picks: integer, pick: integer, last?: integer): boolean
---`last` is the pick that was just made, or nil at the start.
---@alias nimber.PoolEnd fun(total: integer, picks: integer, last?: integer): nimber.Outcome|false?

---@class nimber.PoolDefinition
---@field items integer|integer[] n for 1..n, or positive integers
---@field target? integer the pick that reaches or passes it is the last; optional with a rule
---@field allow? nimber.Allow may this pick be made?
---@field result? nimber.PoolEnd for the player to move
---@field copies? number of each item; math.huge lets picks repeat
---@field own? boolean each player has all the items to themselves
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
