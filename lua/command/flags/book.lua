-- --book FILE: every game that the command asks about reads and writes that book.

local progress = require "nimber.command.progress"
local status = require "nimber.command.status"
local terminal = require "nimber.command.terminal"

---@type nimber.BookFile?
local file
local has_told = false

---@param title string
local function tell_of_new_rules(title)
  if has_told then return end
  has_told = true
  progress.erase_line()
  local form = "nimber: the rules of %s have changed, so they are solved afresh. If the edit "
    .. "changes no answer, run once with --same-rules.\n"
  io.stderr:write(form:format(require("nimber.book").printable(title)))
end

---@type nimber.command.Flag
return {
  configure = function(parser)
    local help = "Keep results in this file, and reuse those that it has."
    parser:option("--book", help):argname("FILE"):target "book_path"
    parser:flag("--same-rules", "Reuse them after an edit that changes no answer.")
    help = "The same, where the book has several earlier rules."
    parser:option("--same-rules-as", help):argname "DIGEST"
    parser:flag("--trust-version", "Go by the game's version where a change cannot be seen.")
  end,

  apply = function(options)
    if options.book_path and not options.game and options.command ~= "sweep" then
      status.wrong_usage "--book goes with a GAME; in Lua, call game:book(FILE)"
    end
    local same_rules = options.same_rules_as or options.same_rules
    if same_rules and not options.book_path then
      status.wrong_usage "--same-rules goes with --book"
    end
    if options.trust_version and not options.book_path then
      status.wrong_usage "--trust-version goes with --book"
    end
    options.book_options = {
      same_rules = same_rules,
      trust_version = options.trust_version,
      on_new_rules = tell_of_new_rules,
    }
  end,

  adopt = function(position, options)
    if not options.book_path then return end
    local book = require "nimber.book"
    for _, game in ipairs(book.games_of(position)) do
      status.blaming_usage(book.identify, game)
      file = file or status.blaming_usage(book.open, options.book_path, true)
      book.attach(game, file, options.book_options)
    end
  end,

  finish = function()
    local function close()
      if file then file:close() end
    end
    if file and terminal.interruptible(close, true) then
      status.fail(status.INTERRUPTED, "interrupted")
    end
  end,
}
