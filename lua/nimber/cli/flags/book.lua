-- --book FILE: every game that the command asks about reads and writes that book.

local status = require "nimber.cli.status"

---@type nimber.BookFile?
local file

---@type nimber.cli.Flag
return {
  configure = function(parser)
    local help = "Keep results in this file, and reuse those that it has."
    parser:option("--book", help):argname("FILE"):target "book_path"
  end,

  apply = function(options)
    if options.book_path and not options.game and options.command ~= "sweep" then
      status.wrong_usage "--book goes with a GAME; in Lua, call game:book(FILE)"
    end
  end,

  adopt = function(position, options)
    if not options.book_path then return end
    local book = require "nimber.book"
    for _, game in ipairs(book.games_of(position)) do
      status.blaming_usage(book.identify, game)
      file = file or status.blaming_usage(book.open, options.book_path, true)
      book.attach(game, file)
    end
  end,

  finish = function()
    if file then file:flush() end
  end,
}
