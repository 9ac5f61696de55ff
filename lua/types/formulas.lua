---@meta _

---@alias nimber.OptionsRule fun(state: any, move: nimber.MoveFunction, wanted: any): boolean?

--- A closed form answers for the position asked about, under the game's own convention. Where it
--- does not know, it returns nil for a value and false for moves, and the search takes over.
---@class nimber.Definition
---@field grundy? fun(state: any): integer? the Grundy value
---@field loses? fun(state: any): boolean? whether the player to move loses
---@field moves_to_value? nimber.OptionsRule the options that have a Grundy value
---@field moves_with_label? nimber.OptionsRule the options that have a label

---@class nimber.Game
local Game = {}

--- How many of the integer states from `first` to `last` have each Grundy value, indexed by value.
--- Where a period is proved, any range takes no time.
---   nimber.octal("0.77"):histogram(1, 1000000000000)
---@param first integer
---@param last integer
---@param limits? nimber.Limits
---@return nimber.Histogram
function Game:histogram(first, last, limits) end

---@class nimber
local nimber = {}

--- How many ordered sums of k parts have each Grundy value, where the parts are counted by one
--- histogram, or by an array with one for each part. Without `modulo` it refuses to overflow.
---   nimber.count_sums({ [0] = 2, 1 }, 3)
---@param histogram nimber.Histogram|nimber.Histogram[]
---@param k? integer
---@param modulo? integer
---@return nimber.Histogram
function nimber.count_sums(histogram, k, modulo) end

--- The least integer from 0 up that is not among the values.
---@param values integer[]
---@return integer
function nimber.mex(values) end

--- The product of two nimbers.
---@param a integer
---@param b integer
---@return integer
function nimber.nim_product(a, b) end

---@alias nimber.CoinTurns "mock_turtles"|"ruler"|nimber.Game|fun(head: integer, turn: function)

--- A game in which a move turns a head and some lower coins. The rule calls `turn(...)` with each
--- choice of the lower ones. Two rules give their product, whose coins are pairs.
---   nimber.coin_turning("mock_turtles", "ruler") { { 3, 4 }, { 5, 6 } }
---@param rule nimber.CoinTurns
---@param second? nimber.CoinTurns|{ fixed: boolean }
---@param options? { fixed: boolean } `fixed` promises that nothing which the rules read will change
---@return nimber.Game
function nimber.coin_turning(rule, second, options) end

---@class nimber.core
---@field tally fun(game: nimber.Game, first: integer, last: integer, counts: table, ...): integer
---@field proves_periods fun(game: nimber.Game): boolean
--- After k come the modulus, which may be nil, and the time at which the work began.
---@field count_sums fun(histograms: table[], bits: integer, k: integer, ...: number?): table?
---@field field_product fun(a: integer, b: integer): integer
---@field nim_product fun(a: integer, b: integer): integer
---@field fit_formula fun(problem: table, deadline: number): table, integer, integer?
