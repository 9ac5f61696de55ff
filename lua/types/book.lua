---@meta _

---@class nimber.Game
local Game = {}

---@class nimber.BookOptions
--- Declares that an edit to the rules changed no answer, so that the earlier facts are used. Where
--- the book has several earlier rules, it is the fingerprint of one.
---@field same_rules? boolean|string
--- Takes rules that fetch data as they run, so that no fingerprint covers them. Each change to that
--- data then needs a new `version`.
---@field trust_version? boolean

--- Keeps the game's results in an SQLite file, and reuses those that it has. A Lua game needs an
--- `id` and a `version`, and is solved afresh if its rules have changed.
--- `false` writes what is pending and lets the book go.
---@param path string|false
---@param options? nimber.BookOptions
---@return nimber.Game self
function Game:book(path, options) end

--- One game's records somewhere, until a game takes it.
---@class nimber.Store

--- An open book, from the module nimber.sqlite. Keys and values are encoded states. Every method
--- raises a `storage` error when it fails, or `limit` or `cancelled` when it stops waiting.
---@class nimber.BookFile
---@field store_for fun(self: nimber.BookFile, rules: string, name: string): nimber.Store
--- Takes a topic, a key and a value after the name.
---@field save fun(self: nimber.BookFile, rules: string, name: string, ...: string)
--- The topic, key and value of each record that fits, in one flat array.
---@field read fun(self: nimber.BookFile, rules: string, topic?: string, key?: string): string[]
--- Runs one statement and gives its rows. Strings are bound as text, `{ blob = ... }` as bytes.
---@field sql fun(self: nimber.BookFile, statement: string, ...: string|integer|table|nil): table[]
---@field write fun(self: nimber.BookFile, work: function) calls `work` inside one transaction
---@field flush fun(self: nimber.BookFile) writes the saved records
---@field settle fun(self: nimber.BookFile) the same, unless that has lately taken much time
---@field check fun(self: nimber.BookFile) looks through the file's structure
---@field close fun(self: nimber.BookFile)
---@field is_current fun(self: nimber.BookFile): boolean nothing else has touched the file
---@field is_file fun(self: nimber.BookFile, path: string): boolean

---@class nimber.core
---@field identify fun(game: nimber.Game): string
---@field set_store fun(game: nimber.Game, store?: nimber.Store, spot_check?: boolean)
---@field chosen_store fun(choose: fun(topic: string?): nimber.Store?): nimber.Store
---@field book_host fun(): userdata
---@field spot_check fun(position: nimber.Position, limits?: nimber.Limits)
