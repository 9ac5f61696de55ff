---@meta _

--- Who wins: Left, Right, the next player or the previous one.
---@alias nimber.OutcomeClass "L"|"R"|"N"|"P"
---@alias nimber.ValueForm nimber.Value|number|string|{ left: any[]?, right: any[]? }

--- The corners of each wall, from the temperature 0 up. Above the last a wall is vertical.
---@class nimber.Thermograph
---@field left { temperature: nimber.Value, value: nimber.Value }[]
---@field right { temperature: nimber.Value, value: nimber.Value }[]
---@field mean nimber.Value
---@field temperature nimber.Value

--- A partisan value in canonical form. Values add, negate and compare with Lua's operators.
---@class nimber.Value
---@field id integer
---@field store nimber.partisan.Store
---@operator add(nimber.ValueForm): nimber.Value
---@operator sub(nimber.ValueForm): nimber.Value
---@operator mul(integer): nimber.Value
---@operator unm: nimber.Value
---@field compare fun(self: nimber.Value, other: nimber.ValueForm): "<"|">"|"="|"||"
---@field left fun(self: nimber.Value): nimber.Value[]
---@field right fun(self: nimber.Value): nimber.Value[]
---@field birthday fun(self: nimber.Value): integer
---@field outcome_class fun(self: nimber.Value): nimber.OutcomeClass
---@field is_number fun(self: nimber.Value): boolean
---@field is_all_small fun(self: nimber.Value): boolean
---@field stops fun(self: nimber.Value): nimber.Value, nimber.Value
---@field mean fun(self: nimber.Value): nimber.Value
---@field temperature fun(self: nimber.Value): nimber.Value
---@field thermograph fun(self: nimber.Value): nimber.Thermograph
---@field cool fun(self: nimber.Value, by: nimber.ValueForm): nimber.Value
---@field heat fun(self: nimber.Value, by: nimber.ValueForm): nimber.Value
---@field atomic_weight fun(self: nimber.Value): nimber.Value
---@field reduced fun(self: nimber.Value): nimber.Value
---@field ordinal_sum fun(self: nimber.Value, branch: nimber.ValueForm): nimber.Value
---@field position fun(self: nimber.Value): nimber.Position

---@class nimber.Definition
---@field left? nimber.MovesRule Left's moves; with `right`, in the place of `moves`
---@field right? nimber.MovesRule

---@class nimber.Game
---@field has_sides boolean it has `left` and `right`

---@class nimber.Move
---@field player? "left"|"right" in a game with `left` and `right`

---@class nimber.Position
local Position = {}

--- Conway's value, in canonical form. An impartial position gives a nimber.
---   nimber.games.domineering(2, 3):value()
---@param limits? nimber.Limits
---@return nimber.Value
function Position:value(limits) end

--- Who wins: "L" or "R" whoever starts, "N" the player who starts, and "P" the other.
---@param limits? nimber.Limits
---@return nimber.OutcomeClass
function Position:outcome_class(limits) end

--- An ordinary position in which this player is to move.
---   nimber.games.toads_and_frogs("TT..F"):turn("left"):winning_move()
---@param player "left"|"right"
---@return nimber.Position
function Position:turn(player) end

---@class nimber
local nimber = {}

--- A partisan value from text, a number, or a table of options.
---   nimber.value "{3||2*|1} + ^"
---@param given nimber.ValueForm
---@return nimber.Value
function nimber.value(given) end

---@class nimber.core
---@field value_table fun(): userdata
---@field value_type table
---@field has_sides fun(position: nimber.Position): boolean
---@field turns fun(position: nimber.Position): nimber.Game
---@field with_turn fun(game: nimber.Game, position: nimber.Position, is_rights: boolean): any
---@field without_turn fun(position: nimber.Position): nimber.Position, boolean
---@field views_without_turn table<nimber.Game, fun(position: nimber.Position): nimber.Position>
