---@meta

--- Gives what is wrong at position b, in words, where a is the same state under the plain rules.
---@alias nimber.Comparison fun(a: nimber.Position, b: nimber.Position, limits?: table): string?

---@class nimber.core
---@field judge nimber.Comparison about normalize, split and the closed forms
---@field compare_answers nimber.Comparison about the values that queries give
