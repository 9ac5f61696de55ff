---@meta

---@class nimber.PlayedMove: nimber.Move
---@field player integer who made it, 1 or 2
---@field from nimber.Position where it was made

--- A game in progress between the players 1 and 2.
---@class nimber.Match
---@field position nimber.Position where it stands
---@field turn integer the player to move, 1 or 2
---@field points [integer, integer] each player's, so far
---@field history nimber.PlayedMove[] the moves that have been made
---@field is_over boolean
---@field winner? integer 1 or 2; nil in a draw, and while play goes on
local Match = {}

--- Makes the move, or the one with this label, and gives it.
---@param label any
---@param part? integer which part of a sum to move in
---@param limits? nimber.Limits
---@return nimber.PlayedMove
---@overload fun(self: nimber.Match, move: any, limits: nimber.Limits?): nimber.PlayedMove
function Match:play(label, part, limits) end

--- Takes back the last move, and gives it; nil if there is none.
---@return nimber.PlayedMove?
function Match:undo() end

--- For the player to move, counting the points already won.
---@param limits? nimber.Limits
---@return nimber.Outcome
function Match:outcome(limits) end

--- What each move is worth, counting the points already won.
---@param limits? nimber.Limits
---@return string
function Match:explain(limits) end

--- As a position's `choose`, counting the points already won. It does not make the move.
---@param options? nimber.ChooseOptions
---@return nimber.Move?
---@return nimber.Outcome?
function Match:choose(options) end

--- The same as `choose`, to be advanced with `step`.
---@param options? nimber.ChooseOptions
---@return nimber.Thinker
function Match:think(options) end

--- The match with its history as one line of text, for `nimber.load`.
---@return string
function Match:save() end

---@class nimber.Position
local Position = {}

--- A game in progress from here, with player 1 to move.
---@param limits? nimber.Limits
---@return nimber.Match
function Position:match(limits) end

---@class nimber.core
---@field match_methods table<string, function>
