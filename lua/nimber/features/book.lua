--- game:book.
local core = require "nimber.core"

return function()
  ---@param game nimber.Game
  ---@param path string|false
  ---@return nimber.Game
  function core.game_methods.book(game, path)
    require("nimber.book").set(game, path)
    return game
  end
end
