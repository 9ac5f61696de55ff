--- Attaching books to games.
local book_file = require "nimber.book.file"
local core = require "nimber.core"
local errors = require "nimber.errors"
local merging = require "nimber.book.merging"
local rules_of_games = require "nimber.book.rules"
local variants = require "nimber.book.variants"

local book =
  { open = book_file.open, printable = book_file.printable, SWEEP_OF = book_file.SWEEP_OF }

---@class nimber.book.Options
---@field same_rules? string|boolean
---@field trust_version? boolean
---@field on_new_rules? fun(title: string) called when the book has facts only from other rules

---@class nimber.book.Attachment
---@field file nimber.BookFile
---@field choose? function which the game's store needs alive
---@field rules? string the text under which its facts are kept, once that is certain

--- Many games may use one book, and they share its connection while any of them lives.
---@type table<string, nimber.BookFile>
local by_path = setmetatable({}, { __mode = "v" })
---@type table<nimber.Game, nimber.book.Attachment>
local attached = setmetatable({}, { __mode = "k" })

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

--- The fingerprint of the rules as of their latest query. Raises if a change could get past it.
---@param game nimber.Game
---@param options nimber.book.Options
---@return string
local function trusted_fingerprint(game, options)
  local print = rules_of_games.print(game)
  if print.gap and not options.trust_version then
    errors.raise(
      "storage",
      "a book cannot tell when the rules of %s change, because they use %s. Fetch such data "
        .. "outside the rules; or give trust_version = true or --trust-version, and a new version "
        .. "at each change",
      game.name or book.identify(game),
      print.gap
    )
  end
  return print.fingerprint
end

--- Raises unless the game can have a book.
---@param game nimber.Game
---@param options nimber.book.Options
local function check_game(game, options)
  if not select(2, book.identify(game)) then return end
  core.look(game, true)
  trusted_fingerprint(game, options)
end

--- Gives the rules the facts that the book has under their fingerprint of the first release.
---@param game nimber.Game
---@param file nimber.BookFile
---@param title string
---@param options nimber.book.Options
local function migrate(game, file, title, options)
  local fingerprint = rules_of_games.print(game).fingerprint
  local entries = variants.entries(file, "main", title)
  if #entries == 0 or variants.find(entries, fingerprint) then return end
  local first = rules_of_games.first_print(game)
  if not first or first.gap and not options.trust_version then return end
  local rules = variants.find(entries, first.fingerprint)
  if not rules then return end
  file:write(function()
    variants.add(file, title, fingerprint, rules)
  end)
end

--- A game loads its probes first, and all its facts only once the rules have passed those.
---@param game nimber.Game
---@param title string
---@param attachment nimber.book.Attachment
---@param options nimber.book.Options
---@return fun(topic: string?): nimber.Store?
local function chooser(game, title, attachment, options)
  local file, name, same_rules = attachment.file, game.name or title, options.same_rules
  local fingerprint
  return function(topic)
    if topic then
      attachment.rules = nil
      fingerprint = trusted_fingerprint(game, options)
      migrate(game, file, title, options)
    end
    local rules, is_recorded = variants.propose(file, title, fingerprint, same_rules)
    if not topic and not is_recorded then
      local is_afresh
      rules, is_afresh = variants.record(file, title, fingerprint, same_rules, merging.join)
      if is_afresh and options.on_new_rules then options.on_new_rules(title) end
    end
    -- The declaration is about the rules as they are now, and not about their next change.
    if not topic then
      attachment.rules, same_rules = rules, nil
    end
    return file:store_for(rules, name)
  end
end

--- Does nothing if the game has that book already.
---@param game nimber.Game
---@param file nimber.BookFile
---@param options nimber.book.Options
function book.attach(game, file, options)
  if attached[game] and attached[game].file == file then return end
  check_game(game, options)
  local rules, is_declared = book.identify(game)
  local attachment = { file = file }
  if is_declared then
    attachment.choose = chooser(game, rules, attachment, options)
    core.set_store(game, core.chosen_store(attachment.choose), true)
  else
    core.set_store(game, file:store_for(rules, game.name or rules))
  end
  attached[game] = attachment
end

--- The text under which the facts of a game with rules in Lua are kept, once it has loaded them.
---@param game nimber.Game
---@return string?
function book.variant(game)
  return attached[game] and attached[game].rules
end

---@param options any
---@return nimber.book.Options
local function read_options(options)
  if options == nil then return {} end
  if type(options) ~= "table" then
    errors.raise("argument", "the options must be a table, not %s", core.describe(options))
  end
  core.check_fields(options, "the options", { "same_rules", "trust_version" })
  local trust = options.trust_version
  if trust ~= nil and type(trust) ~= "boolean" then
    errors.raise("argument", "trust_version must be true or false, not %s", core.describe(trust))
  end
  local same = options.same_rules
  if same and same ~= true and type(same) ~= "string" then
    errors.raise(
      "argument",
      "same_rules must be true or a fingerprint, not %s",
      core.describe(same)
    )
  end
  return { same_rules = same, trust_version = trust }
end

--- game:book(path [, options]), or game:book(false).
---@param game nimber.Game
---@param path string|false
---@param options? nimber.BookOptions
function book.set(game, path, options)
  if core.type(game) ~= "game" then
    errors.raise("argument", "self must be a game (call methods with a colon)")
  end
  local given, previous, file = read_options(options), attached[game], nil
  if path ~= false then
    check_game(game, given)
    file = by_path[path]
    if not file or not file:is_current() then file = book.open(path, true) end
    by_path[path] = file
  end
  if not file or given.same_rules or given.trust_version ~= nil then
    core.set_store(game)
    attached[game] = nil
  end
  if file then book.attach(game, file, given) end
  if previous and previous.file ~= file then previous.file:flush() end
end

return book
