---@meta _

---@class nimber
---@field version string Such as "1.0.0".
---@field games table<string, fun(...): nimber.Position> The catalog. nimber.list() shows it.
---@field over nimber.Sum A position without moves, for a rule to move to.
local nimber = {}

--- A game from its rules. `moves(state, move)` calls `move(next, label)` for each option, and a
--- player without one loses. `game(state)` is a position.
---@param rules nimber.Definition|nimber.MovesRule
---@return nimber.Game
function nimber.game(rules) end

--- For a rule to move to: independent parts, each a state of the same game.
---@param ... any
---@return nimber.Sum
function nimber.sum(...) end

--- For a rule to move to: the same player moves again from this state. The game must be `scoring`
--- or `partisan`, or have `result`.
---@param state any
---@return nimber.Sum
function nimber.again(state) end

--- Can the first player reach the target, when both pick from 1..max, each number once?
---@param max integer
---@param target integer
---@param limits? nimber.Limits
---@return boolean
function nimber.can_i_win(max, target, limits) end

--- A game in which the players add items from a shared pool to one total. `game()` is its start.
---@param definition nimber.PoolDefinition
---@return nimber.Game
function nimber.pool(definition) end

--- Sets the default limits of every query.
---@param limits? nimber.Limits
function nimber.limits(limits) end

--- How many cores this process may use.
---@return integer
function nimber.processors() end

--- Which of the module's objects a value is, or nil.
---@param value any
---@return ("game"|"position"|"move"|"match"|"value"|"search"|"error")?
function nimber.type(value) end

--- A state or a label as a Lua literal.
---@param state any
---@return string
function nimber.format(state) end
