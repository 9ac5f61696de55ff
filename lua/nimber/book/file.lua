--- Opening a book, and the texts that go into it.
local core = require "nimber.core"
local errors = require "nimber.errors"

local book_file = {}

--- Before the text of a game, for a sweep's answers about its positions.
book_file.SWEEP_OF = "sweep of positions of "

---@param path any
---@param for_writing boolean whether it is made if it is missing, and refused if it is read-only
---@param seconds? number the longest wait for a lock, besides the limits in force
---@return nimber.BookFile
function book_file.open(path, for_writing, seconds)
  if type(path) ~= "string" or path == "" or path:find "\0" then
    errors.raise("argument", "a book is the path of a file, not %s", core.describe(path))
  end
  local sqlite = require "nimber.optional"("nimber.sqlite", "a book", "SQLite")
  return sqlite.open(path, for_writing, core.book_host(), seconds)
end

--- One line of valid UTF-8, with the escapes of Lua for any other bytes.
---@param text string
---@return string
function book_file.printable(text)
  return (core.printable(text):gsub("[\t\n]", { ["\t"] = "\\009", ["\n"] = "\\010" }))
end

return book_file
