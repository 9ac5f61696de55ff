local book = require "nimber.book"
local core = require "nimber.core"
local json = require "nimber.json"
local status = require "nimber.command.status"
local tables = require "nimber.command.tables"

local SHOWN_RULES = 60

local printable = book.printable

---Takes rows one at a time, and prints them as CSV or as a JSON array.
---@param format "csv"|"json"
---@param names string[]
---@return fun(row: table?) add Nil ends the rows.
local function row_writer(format, names)
  if format == "json" then
    local before = "[\n"
    return function(row)
      tables.write(row and before .. json.encode(row) or before == ",\n" and "\n]\n" or "[]\n")
      before = ",\n"
    end
  end
  local layout =
    { ranges = {}, names = table.move(names, 1, #names - 1, 1, {}), value = names[#names] }
  local writer = tables.writer(layout, { format = "csv" })
  return function(row)
    if not row then return writer.finish() end
    local cells = {}
    for index, name in ipairs(names) do
      local cell = row[name]
      local is_text = type(cell) == "string" or type(cell) == "table"
      cells[index] = is_text and printable(type(cell) == "string" and cell or core.format(cell))
        or cell
    end
    local last = table.remove(cells)
    writer.row(cells, last)
  end
end

---@type table<string, fun(contents: table, path: string, options: table)>
local ACTIONS = {}

function ACTIONS.list(contents, path, options)
  local games = contents.list(path)
  if options.format then
    local add = row_writer(options.format, { "name", "rules", "facts", "failures" })
    for index = 1, #games + 1 do
      add(games[index])
    end
    return
  end
  local width = #"name"
  for _, game in ipairs(games) do
    width = math.max(width, #printable(game.name))
  end
  table.insert(games, 1, { facts = "facts", failures = "failures", name = "name", rules = "rules" })
  for _, game in ipairs(games) do
    local name, rules = printable(game.name), game.rules
    if #rules > SHOWN_RULES then rules = rules:sub(1, SHOWN_RULES - 3) .. "..." end
    name = name .. (" "):rep(width - #name)
    tables.write(("%9s %9s  %s  %s\n"):format(game.facts, game.failures, name, printable(rules)))
  end
end

function ACTIONS.export(contents, path, options)
  local add = row_writer(options.format or "csv", { "name", "rules", "topic", "key", "value" })
  contents.each(path, function(fact)
    local key, value = core.decode(fact.key), core.decode(fact.value)
    add { name = fact.name, rules = fact.rules, topic = fact.topic, key = key, value = value }
  end)
  add()
end

function ACTIONS.check(contents, path)
  tables.write(("%s: %d facts, all intact\n"):format(path, contents.check(path)))
end

function ACTIONS.merge(_, path, options)
  require("nimber.book.merging").merge(path, options.sources, function(source, facts, added)
    tables.write(("%s: %d facts, %d of them new\n"):format(source, facts, added))
  end)
end

---@type nimber.command.Command
return {
  summary = "List, export, check or merge books of results.",
  description = "`list` shows a book's games, `export` prints its facts, `check` looks for damage, "
    .. "and `merge` adds the SOURCE books to FILE, unless they disagree with it.",
  examples = {
    "nimber book list results.book",
    "nimber book export results.book --json",
    "nimber book merge all.book monday.book tuesday.book",
  },

  configure = function(parser)
    local action = parser:argument("action", "One of list, export, check and merge.")
    action:argname("ACTION"):choices { "list", "export", "check", "merge" }
    parser:argument("file", "The book."):argname "FILE"
    parser:argument("sources", "For merge: the books to add."):args("*"):argname "SOURCE"
    tables.choice(parser, "format", {
      { "csv", "Print a header, then one row for each game or fact." },
      { "json", "Print an array with one object for each game or fact." },
    })
  end,

  run = function(options)
    if options.action == "merge" and #options.sources == 0 then
      status.wrong_usage "merge takes the book to add to, and then the books to add"
    elseif options.action ~= "merge" and #options.sources > 0 then
      status.wrong_usage("%s takes one book", options.action)
    end
    local contents = require "nimber.book.contents"
    status.blaming_usage(ACTIONS[options.action], contents, options.file, options)
  end,
}
