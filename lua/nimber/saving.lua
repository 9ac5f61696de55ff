--- `save` and nimber.load. The text has a note on each game, which says how to make it again or,
--- for a game that is written in Lua, how to recognise it.
local catalog = require "nimber.catalog"
local core = require "nimber.core"
local errors = require "nimber.errors"
local made_from = require "nimber.made_from"

local saving = {}

local MOST_ARGUMENTS = 8

-- The catalog entries whose games have other names, by those names.
local ENTRIES = { ["0.007"] = "treblecross" }

---@class nimber.GameNote
---@field arguments? any[] that give it from the catalog
---@field family? string with `rule` and `options`, for any other native game
---@field rule? any
---@field options? table
---@field is_endless? boolean a pool's `copies` is math.huge, which no state can hold
---@field graph? string the digest of a graph that is too large for a note
---@field id? string
---@field turn_of? string a saved position, for the game that a turn makes of it
---@field sides_of? string the same, for the game that it is in without its turn

---@type table<string, fun(note: nimber.GameNote): nimber.Game>
local FAMILIES = {
  octal = function(note)
    return core.octal(note.rule, note.options)
  end,
  subtraction = function(note)
    return core.subtraction(note.rule, note.options)
  end,
  pool = function(note)
    if note.is_endless and type(note.options) == "table" then note.options.copies = math.huge end
    return core.pool(note.options)
  end,
  placement = function(note)
    return core.placement(note.options)
  end,
}

--- Text may come from anywhere, so a string is never given for a graph, where it might name a file.
---@param name string?
---@param arguments any
---@return nimber.Game?
local function from_catalog(name, arguments)
  local entry = catalog[ENTRIES[name] or name]
  if not entry or type(arguments) ~= "table" or #arguments > MOST_ARGUMENTS then return nil end
  if type(arguments[1]) == "string" then return nil end
  local made, position = pcall(entry, table.unpack(arguments))
  if not made and (errors.has_code(position, "cancelled") or errors.is_interrupt(position)) then
    error(position, 0)
  end
  return made and (position.parts or { position })[1].game or nil
end

--- The graph of a game such as `tokens`, and the rest of its arguments.
---@param game nimber.Game
---@return nimber.Multigraph?
---@return any
local function graph_of(game)
  local graph, rest = table.unpack(made_from[game] or {})
  if type(graph) == "table" and graph.from then return graph, rest end
end

---@param game nimber.Game
---@return string?
local function graph_digest(game)
  local graph, rest = graph_of(game)
  -- Tokens on one graph differ only in being loopy, which the signature tells.
  return graph and core.digest(graph.key .. (type(rest) == "table" and "" or core.encode(rest)))
end

---@param value any
---@return boolean
local function is_plain_state(value)
  return pcall(core.encode, value) and not core.has_object(value)
end

---@param game nimber.Game
---@return nimber.GameNote?
local function note_on_graph(game)
  local graph, rest = graph_of(game)
  if not graph then return nil end
  local edges = {}
  for edge, from in ipairs(graph.from) do
    edges[edge] = { from, graph.to[edge] }
  end
  local note = { arguments = { { names = graph.names, edges = edges }, rest } }
  return is_plain_state(note) and note or { graph = graph_digest(game) }
end

--- An entry with one game gives it for any arguments, and the others record theirs. Those may
--- need a heap after them.
---@param game nimber.Game
---@return any[]?
local function catalog_arguments(game)
  local recorded = made_from[game]
  local with_heap = { table.unpack(recorded or {}) }
  table.insert(with_heap, 1)
  for _, arguments in ipairs { recorded or { 1, 1 }, { 0, 0 }, { 1 }, with_heap } do
    if from_catalog(game.name, arguments) == game then return arguments end
  end
end

--- A copy of the definition as a state, or nil if it has a function.
---@param definition table
---@return table?
local function options_of(definition)
  local options = {}
  for field, value in pairs(definition) do
    if field ~= "limits" then options[field] = value end
  end
  if options.copies == math.huge then options.copies = nil end
  return is_plain_state(options) and options or nil
end

---@param game nimber.Game
---@return nimber.GameNote
local function note_on(game)
  local origin = made_from[game] or {}
  if origin.turn_of then return { turn_of = origin.turn_of:save() } end
  if origin.sides_of then return { sides_of = origin.sides_of:save() } end
  local on_graph = note_on_graph(game)
  if on_graph then return on_graph end
  local arguments = catalog_arguments(game)
  if arguments then return { arguments = arguments } end
  local definition = core.definition(game) or {}
  local family, rule = core.identify(game):match "^(%l+) ?(.*)"
  local options = FAMILIES[family] and options_of(definition)
  if not options then return { id = definition.id } end
  if family == "subtraction" then
    local amounts = {}
    for amount in rule:gmatch "%d+" do
      table.insert(amounts, tonumber(amount))
    end
    rule = amounts
  end
  local is_heap = family == "octal" or family == "subtraction"
  local is_endless = definition.copies == math.huge or nil
  return {
    family = family,
    rule = is_heap and rule or nil,
    options = options,
    is_endless = is_endless,
  }
end

---@param subject nimber.Position|nimber.Match
---@return string
function saving.save(subject)
  local started, notes = core.now(), {}
  for index, game in ipairs(core.games_of(subject)) do
    notes[index] = core.encode(note_on(game))
    core.check_time(started)
  end
  return core.save(subject, notes)
end

--- Text that a C program saved has no notes.
---@param encoded string
---@return nimber.GameNote
local function read_note(encoded)
  local is_state, note = pcall(core.decode, encoded)
  return is_state and type(note) == "table" and note or {}
end

--- The given games, by all that a saved game can ask of one. Each is taken once, in order.
---@class nimber.GivenGames
---@field queues table<string, { next: integer, [integer]: nimber.Game }>
---@field is_taken table<nimber.Game, boolean>
local Given = {}
Given.__index = Given

---@param name string
---@param signature integer
---@param mark string what else must agree
---@return string
local function key_of(name, signature, mark)
  return ("s4js4"):pack(name, signature, mark)
end

---@param id any
---@return string
local function mark_of_id(id)
  return "id " .. (pcall(core.encode, id) and core.encode(id) or tostring(id))
end

--- Whether only its arguments tell it from the other games of its catalog entry.
---@param game nimber.Game
---@return boolean
local function is_known_by_arguments(game)
  return made_from[game] ~= nil and core.identify(game) == ""
end

---@param game nimber.Game
function Given:add(game)
  local id, digest = (core.definition(game) or {}).id, graph_digest(game)
  local marks = { "any", id ~= nil and mark_of_id(id) or nil }
  marks[#marks + 1] = digest and "graph " .. digest
  if not is_known_by_arguments(game) then marks[#marks + 1] = "any arguments" end
  local name, signature = game.name or "", core.signature(game)
  for _, mark in ipairs(marks) do
    local key = key_of(name, signature, mark)
    self.queues[key] = self.queues[key] or { next = 1 }
    table.insert(self.queues[key], game)
  end
end

---@param saved nimber.SavedGame
---@param mark string
---@return nimber.Game?
function Given:take(saved, mark)
  local queue = self.queues[key_of(saved.name, saved.signature, mark)]
  while queue and self.is_taken[queue[queue.next]] do
    queue.next = queue.next + 1
  end
  local game = queue and queue[queue.next]
  if game then self.is_taken[game] = true end
  return game
end

---@class nimber.SavedGame
---@field name string
---@field signature integer
---@field note nimber.GameNote

--- For a game that its note cannot make again.
---@param saved nimber.SavedGame
---@param given nimber.GivenGames
---@return nimber.Game?
local function find_game(saved, given)
  local id, graph = saved.note.id, saved.note.graph
  local game = given:take(
    saved,
    id ~= nil and mark_of_id(id) or graph and "graph " .. tostring(graph) or "any"
  )
  if not game and id ~= nil then
    local message = "the position was saved from the game with the id %s, which was not given"
    errors.raise("argument", message, core.format(id))
  elseif not game and graph then
    local message =
      "the position was saved from %s on a graph too large to save, which was not given"
    errors.raise("argument", message, saved.name)
  end
  return game
end

--- A given game is still preferred, since it may have a memo or a book.
---@param saved nimber.SavedGame
---@param given nimber.GivenGames
---@return nimber.Game?
local function make_game(saved, given)
  local note = saved.note
  if FAMILIES[note.family] then return given:take(saved, "any") or FAMILIES[note.family](note) end
  local made = from_catalog(saved.name, note.arguments or { 1, 1 })
  if made and given.is_taken[made] == false then
    given.is_taken[made] = true
    return made
  end
  return given:take(saved, "any arguments") or made
end

--- A game that was given in vain, in the place of one with other arguments, is a mistake.
---@param spare nimber.Game[]
---@param games nimber.Game[] of the position
---@param given nimber.GivenGames
local function check_spare(spare, games, given)
  local was_made = {}
  for _, game in ipairs(games) do
    if not given.is_taken[game] then was_made[game.name or ""] = true end
  end
  for _, game in ipairs(spare) do
    if was_made[game.name] and is_known_by_arguments(game) then
      local message = "the position was saved from the game %s, but with %s than the game that was "
        .. "given. It loads without one"
      errors.raise(
        "argument",
        message,
        game.name,
        graph_of(game) and "another graph" or "other arguments"
      )
    end
  end
end

---@param note nimber.GameNote
---@param ... nimber.Game
---@return nimber.Game?
local function derived_game(note, ...)
  local text = note.turn_of or note.sides_of
  if type(text) ~= "string" then return nil end
  local turns, origin = require "nimber.partisan.turns", saving.load(text, ...) --[[@as any]]
  return (note.turn_of and turns.with(origin, "left") or turns.without(origin)).game
end

---@param text string
---@param ... nimber.Game
---@return nimber.Position|nimber.Match
function saving.load(text, ...)
  local started, entries, offered = core.now(), core.saved_games(text), table.pack(...)
  local given = setmetatable({ queues = {}, is_taken = {} }, Given)
  for index = 1, offered.n do
    local game = offered[index]
    if core.type(game) ~= "game" then
      errors.raise("argument", "load takes games after the text, not %s", core.describe(game))
    end
    if given.is_taken[game] == nil then given:add(game) end
    given.is_taken[game] = false
    core.check_time(started)
  end

  -- The games that cannot be made again have the first choice.
  local saved, found, games, spare = {}, {}, {}, {}
  for index, entry in ipairs(entries) do
    local note = read_note(entry[3])
    saved[index] = { name = entry[1], signature = entry[2], note = note }
    found[index] = derived_game(note, ...)
      or not (note.family or note.arguments) and find_game(saved[index], given)
    core.check_time(started)
  end
  for index, entry in ipairs(entries) do
    -- A game without any note may yet be one of the catalog.
    local may_make = found[index] == false or entry[3] == ""
    games[#games + 1] = found[index] or may_make and make_game(saved[index], given) or nil
    core.check_time(started)
  end
  for _, game in ipairs(offered) do
    if not given.is_taken[game] then table.insert(spare, game) end
  end
  check_spare(spare, games, given)
  -- With the games that were left over, the core can say which one is missing or differs.
  return core.load(text, table.move(spare, 1, #spare, #games + 1, games))
end

return saving
