---@meta _

---@class nimber.core
---@field games_of fun(subject: nimber.Position|nimber.Match): nimber.Game[]
--- Raises at Ctrl-C, or if work that is no query, and began at that time, is past its limit.
---@field check_time fun(started: number)
