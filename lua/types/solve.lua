---@meta _

---@class nimber.SolveOptions: nimber.Limits
---@field all? boolean find every winning move, however long that takes
---@field outcome? boolean find no move and no score
---@field grundy? boolean also find the Grundy value
---@field genus? boolean also find the genus
---@field value? boolean also find the partisan value
---@field limits? nimber.Limits `seconds` cover all the queries together

---@class nimber.Choice
---@field label any
---@field part? integer

---@class nimber.Solution
---@field outcome? nimber.Outcome unless no one is to move
---@field value? string
---@field outcome_class? nimber.OutcomeClass
---@field grundy? integer
---@field genus? string
---@field score? integer in a scoring game
---@field best_move? nimber.Choice in a scoring game
---@field winning_moves? nimber.Choice[] in any other
---@field all_winning_moves? boolean false if there may be more
---@field [string] any

---@class nimber
local nimber = {}

--- Who wins, and with which moves, as `nimber solve` finds it. The result prints as a sentence.
--- Where listing every winning move would take far longer than the outcome, it gives one.
---   nimber.solve(nimber.games.can_i_win(10, 25))
---@param position nimber.Position|nimber.Game
---@param options? nimber.SolveOptions
---@return nimber.Solution
function nimber.solve(position, options) end
