--- What is made anew from a game's rules: before its first query, and whenever the binding finds
--- that something which they can reach has changed. The game has been cleared by then.
local core = require "nimber.core"

local renewal = {}

---@type table<nimber.Game, fun(game: nimber.Game)>
local actions = setmetatable({}, { __mode = "k" })

---@param game nimber.Game
---@param action fun(game: nimber.Game) runs again before the next query if it raises
function renewal.on_change(game, action)
  actions[game] = action
end

---@param game nimber.Game
local function renew(game)
  if actions[game] then actions[game](game) end
  -- A game without an id can have no book.
  if core.definition(game).id ~= nil then require("nimber.book.rules").renew(game) end
end

core.on_renewal(renew)

return renewal
