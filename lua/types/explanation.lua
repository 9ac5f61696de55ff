---@meta _

--- A move, with what it is worth.
---@class nimber.AppraisedMove: nimber.Move
---@field outcome nimber.Outcome for the player who makes it
---@field grundy? integer of the position that it leads to
---@field remoteness? integer of that position, in a loopy game
---@field score? integer the mover's, with this move's points
---@field reason string such as "a loss for the opponent"

---@class nimber.Explanation
---@field outcome nimber.Outcome
---@field grundy? integer under normal play, if the game has Grundy values
---@field remoteness? integer in a loopy game, unless it is a draw or a sum
---@field score? integer in a scoring game
---@field moves nimber.AppraisedMove[] all that are legal, in the rule's order
---@field conclusion string the step from their values to the answer, a sentence on each line

---@class nimber.Position
local Position = {}

--- What `explain` says, as a table.
---@param limits? nimber.Limits
---@return nimber.Explanation
function Position:explanation(limits) end
