---@meta _

---@class nimber
---@field graphs nimber.Graphs path, cycle, complete, grid, kings, queens, petersen and the like.
