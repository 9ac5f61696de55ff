---@meta

--- Gives what is wrong at a position, in words, given the same state under the plain rules.
---@alias nimber.Comparison fun(plain: nimber.Position, other: nimber.Position, limits?: nimber.Limits): string?

---@class nimber.core
---@field judge nimber.Comparison about normalize, split and the closed forms
---@field compare_answers nimber.Comparison about the values that queries give
