---@meta _

---@class nimber.HeapOptions
---@field misere? boolean whoever makes the last move loses
---@field name? string
---@field start? integer
---@field limits? nimber.Limits
---@field id? string names a predicate's game in a store
---@field version? integer of that predicate
---@field fixed? boolean promises that nothing which the predicate reads will change

---@class nimber.PeriodOptions: nimber.Limits
---@field heaps? number the largest heap to look at
---@field arithmetic? boolean also look for a period after which the values are larger

---@class nimber.Period
---@field start integer the first heap from which the values repeat
---@field length integer the least period
---@field saltus? integer what an arithmetic period adds to each value
---@field proved boolean by a theorem; otherwise it is a pattern that may yet break

---@alias nimber.Amounts integer[]|fun(amount: integer): boolean?

---@class nimber.Game
local Game = {}

--- How the Grundy values of the heaps 0, 1, 2, ... repeat, or nil if they have not so far.
---@param options? nimber.PeriodOptions
---@param limits? nimber.Limits
---@return nimber.Period? period
---@return integer heaps the largest heap that was looked at
function Game:period(options, limits) end

---@class nimber
local nimber = {}

--- A take-and-break game, from a code such as "0.77" or "0.3F".
---@param code string
---@param options? nimber.HeapOptions
---@return nimber.Game
function nimber.octal(code, options) end

--- A game of taking from a heap the amounts that are in a set, or that a predicate allows.
---@param amounts nimber.Amounts
---@param options? nimber.HeapOptions
---@return nimber.Game
function nimber.subtraction(amounts, options) end

---@class nimber.core
---@field octal fun(code: string, options?: nimber.HeapOptions): nimber.Game
---@field subtraction fun(amounts: nimber.Amounts, options?: nimber.HeapOptions): nimber.Game
---@field grundys_game fun(): nimber.Game
---@field laskers_nim fun(): nimber.Game
---@field period fun(game: any, heaps: any, limits: any, arithmetic: any): nimber.Period?, integer
---@field pattern fun(terms: integer[]): nimber.Period?
