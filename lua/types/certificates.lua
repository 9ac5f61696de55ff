---@meta

---@class nimber.Position
local Position = {}

--- Writes the strategy behind the outcome to a file, and returns the outcome.
---@param path string "-" is the standard output
---@param limits? nimber.Limits
---@return nimber.Outcome
function Position:certificate(path, limits) end

--- Checks a certificate against the rules alone, and returns the outcome that it proves.
---@param path string "-" is the standard input
---@param limits? nimber.Limits
---@return nimber.Outcome
function Position:verify(path, limits) end

---@class nimber.core
---@field result fun(position: nimber.Position, limits?: nimber.Limits): nimber.Outcome?
---@field limits_in_force fun(of: nimber.Position, limits?: nimber.Limits): number, number, number
