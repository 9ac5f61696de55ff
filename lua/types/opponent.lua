---@meta

---@class nimber.ChooseOptions: nimber.Limits
---@field strength? number from 0, which plays at random, to 1, the default
---@field seed? integer with a limit in `positions`, it makes play repeatable

---@class nimber.Position
local Position = {}

--- A move within the time, a second by default, and the outcome if that was proved. The move is nil
--- only when the game is over.
---@param options? nimber.ChooseOptions
---@return nimber.Move?
---@return nimber.Outcome?
function Position:choose(options) end

--- The same as `choose`, to be advanced with `step`.
---@param options? nimber.ChooseOptions
---@return nimber.Thinker
function Position:think(options) end

--- The position as one line of text, for `nimber.load`.
---@return string
function Position:save() end

---@class nimber.Thinker
---@field step fun(self: nimber.Thinker, seconds: number): boolean true when more would not help
---@field move fun(self: nimber.Thinker): nimber.Move?, nimber.Outcome? what it would choose now
---@field close fun(self: nimber.Thinker) frees its memory

---@class nimber
local nimber = {}

--- The position or the match that `save` wrote. Games that you wrote in Lua must follow the text.
---@param text string
---@param ... nimber.Game
---@return nimber.Position|nimber.Match
function nimber.load(text, ...) end

---@class nimber.core
---@field thinker_methods table<string, function>
---@field save fun(subject: nimber.Position|nimber.Match, notes: string[]): string
---@field saved_games fun(text: string): [string, integer, string][]
---@field signature fun(game: nimber.Game): integer
---@field load fun(text: string, games: nimber.Game[]): nimber.Position|nimber.Match
