--- Opening books, and attaching them to games.
local core = require "nimber.core"
local errors = require "nimber.errors"

local book = {}

--- Many games may use one book, and they share its connection while any of them lives.
---@type table<string, nimber.BookFile>
local by_path = setmetatable({}, { __mode = "v" })
---@type table<nimber.Game, nimber.BookFile>
local attached = setmetatable({}, { __mode = "k" })

---@param path any
---@param for_writing boolean whether it is made if it is missing, and refused if it is read-only
---@return nimber.BookFile
function book.open(path, for_writing)
  if type(path) ~= "string" or path == "" or path:find "\0" then
    errors.raise("argument", "a book is the path of a file, not %s", core.describe(path))
  end
  return require "nimber.optional"("nimber.sqlite", "a book", "SQLite").open(path, for_writing)
end

---@param game nimber.Game
---@param field string
---@return string
local function identity_field(game, field)
  local value = (core.definition(game) or {})[field]
  if value == nil then
    local example = 'as in nimber.game { id = "sticks", version = 1, ... }'
    local title = game.name or "this game"
    errors.raise("argument", "to use a book, %s needs an id and a version, %s", title, example)
  end
  if value == "" or type(value) ~= "string" and not math.tointeger(value) then
    errors.raise(
      "argument",
      "%s must be a string or an integer, not %s",
      field,
      core.describe(value)
    )
  end
  return core.format(value)
end

--- The text that stands for a game in a book, and whether it is only its author's word.
---@param game nimber.Game
---@return string rules
---@return boolean is_declared
function book.identify(game)
  local rules = core.identify(game)
  if rules ~= "" then return rules, false end
  return ("id %s version %s"):format(identity_field(game, "id"), identity_field(game, "version")),
    true
end

--- One line of valid UTF-8, with the escapes of Lua for any other bytes.
---@param text string
---@return string
function book.printable(text)
  return (
    text:gsub(utf8.len(text) and "%c" or "[%c\128-\255]", function(byte)
      return ("\\%03d"):format(byte:byte())
    end)
  )
end

--- The games of a position, one for each part.
---@param position nimber.Position
---@return nimber.Game[]
function book.games_of(position)
  local games = {}
  for index, part in ipairs(position.parts or { position }) do
    games[index] = part.game
  end
  return games
end

--- Does nothing if the game has that book already.
---@param game nimber.Game
---@param file nimber.BookFile
function book.attach(game, file)
  if attached[game] == file then return end
  local rules, is_declared = book.identify(game)
  core.set_store(game, file:shelf(rules, game.name or rules), is_declared)
  attached[game] = file
end

--- game:book(path), or game:book(false).
---@param game nimber.Game
---@param path string|false
function book.set(game, path)
  if core.type(game) ~= "game" then
    errors.raise("argument", "self must be a game (call methods with a colon)")
  end
  local previous = attached[game]
  if path == false then
    core.set_store(game)
    attached[game] = nil
  else
    book.identify(game)
    local file = by_path[path]
    if not file or not file:is_current() then file = book.open(path, true) end
    by_path[path] = file
    book.attach(game, file)
  end
  if previous and previous ~= attached[game] then previous:flush() end
end

return book
