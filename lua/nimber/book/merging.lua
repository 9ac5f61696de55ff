--- Copying facts: from another book, or from one variant of a game to another.
local book_file = require "nimber.book.file"
local contents = require "nimber.book.contents"
local core = require "nimber.core"
local errors = require "nimber.errors"
local variants = require "nimber.book.variants"

local merging = {}

local PAGE_ROWS, SHOWN_CONFLICTS = 1000, 20

-- The games to copy are in temp.moved, with the text that each has here. A sweep's key that names
-- a variant by another text is in temp.rekeyed.
local FROM = [[
  FROM temp.moved CROSS JOIN %s.%s AS theirs ON theirs.game = moved.id
  CROSS JOIN main.games AS here ON here.rules = moved.new]]
local REKEYED = " LEFT JOIN temp.rekeyed ON place = theirs.rowid"
local KEY, KEY_TEXT = "coalesce(new_key, theirs.key)", "coalesce(new_text, theirs.key_text)"

---@param file nimber.BookFile
---@param schema string
---@param texts table<string, string>
local function rekey_sums(file, schema, texts)
  local query = ([[
    SELECT rowid AS place, key FROM %s.facts NOT INDEXED
    WHERE place > ? AND topic LIKE 'parts %%' AND game IN (SELECT id FROM temp.moved)
    ORDER BY place LIMIT %d]]):format(schema, PAGE_ROWS)
  local page = { { place = math.mininteger } }
  repeat
    page = file:sql(query, page[#page].place)
    for _, fact in ipairs(page) do
      local parts = core.decode(fact.key)
      for _, part in ipairs(parts) do
        part[1] = texts[part[1]] or part[1]
      end
      local key, text = core.encode(parts), book_file.printable(core.format(parts))
      file:sql("INSERT INTO temp.rekeyed VALUES (?, ?, ?)", fact.place, { blob = key }, text)
    end
  until #page < PAGE_ROWS
end

--- Fills the temporary tables. From this book itself, only the games that change their text count.
---@param file nimber.BookFile
---@param schema string
---@param texts table<string, string> for the variants that change their text
local function plan(file, schema, texts)
  file:sql "CREATE TEMP TABLE moved (id INTEGER PRIMARY KEY, old TEXT UNIQUE, new TEXT, name TEXT)"
  file:sql "CREATE TEMP TABLE rekeyed (place INTEGER PRIMARY KEY, new_key BLOB, new_text TEXT)"
  local games = ("INTO temp.moved SELECT id, rules, %%s, name FROM %s.games"):format(schema)
  if schema ~= "main" then file:sql("INSERT " .. games:format "rules") end
  for old, new in pairs(texts) do
    for _, prefix in ipairs { "", book_file.SWEEP_OF } do
      file:sql("REPLACE " .. games:format "?" .. " WHERE rules = ?", prefix .. new, prefix .. old)
    end
  end
  if next(texts) then rekey_sums(file, schema, texts) end
  file:sql "INSERT OR IGNORE INTO main.games (rules, name) SELECT new, name FROM moved ORDER BY id"
end

---@param file nimber.BookFile
---@param schema string
---@param words { refusal: string, ours: string, theirs: string }
local function refuse_conflicts(file, schema, words)
  local query = ([[
    SELECT here.rules, ours.topic, ours.key_text, ours.value_text AS our_value,
           theirs.value_text AS their_value, count(*) OVER () AS count
    %s CROSS JOIN main.facts AS ours
      ON (ours.game, ours.topic, ours.key) = (here.id, theirs.topic, %s)
    WHERE ours.value != theirs.value ORDER BY ours.topic = 'probe' LIMIT ?]]):format(
    FROM:format(schema, "facts") .. REKEYED,
    KEY
  )
  local conflicts = file:sql(query, SHOWN_CONFLICTS)
  if #conflicts == 0 then return end
  local count = conflicts[1].count
  local lines = { ("%s on %d fact%s"):format(words.refusal, count, count == 1 and "" or "s") }
  for _, row in ipairs(conflicts) do
    local subject = ("%.80s: the %s of %s"):format(row.rules, row.topic, row.key_text)
    local form = "  %s is %s in %s, but %s in %s"
    table.insert(
      lines,
      form:format(subject, row.our_value, words.ours, row.their_value, words.theirs)
    )
  end
  if count > #conflicts then lines[#lines + 1] = ("  and %d more"):format(count - #conflicts) end
  errors.raise("storage", "%s", table.concat(lines, "\n"))
end

-- A checksum covers the text of the rules. One that was wrong stays wrong.
local COPY_FACTS = ([[
  INSERT OR IGNORE INTO main.facts (game, topic, key, value, key_text, value_text, checksum)
  SELECT here.id, topic, KEY, value, TEXT, value_text,
    CASE WHEN (old != new OR place IS NOT NULL)
      AND checksum IS nimber_checksum(old, topic, key, value, key_text, value_text)
    THEN nimber_checksum(new, topic, KEY, value, TEXT, value_text) ELSE checksum END ]]):gsub(
  "%u+",
  { KEY = KEY, TEXT = KEY_TEXT }
)
local COPY_FAILURES = [[
  INSERT OR IGNORE INTO main.failures (game, topic, key_text, kind, message, limits, key)
  SELECT here.id, topic, key_text, kind, message, limits, key ]]

--- Inside a transaction.
---@param file nimber.BookFile
---@param schema string
---@param texts table<string, string>
---@param words { refusal: string, ours: string, theirs: string }
---@return integer added
local function copy(file, schema, texts, words)
  plan(file, schema, texts)
  refuse_conflicts(file, schema, words)
  file:sql(COPY_FACTS .. FROM:format(schema, "facts") .. REKEYED .. " ORDER BY theirs.rowid")
  local added = file:sql("SELECT changes() AS count")[1].count
  local unless_rekeyed = next(texts) and " WHERE topic NOT LIKE 'parts %'" or ""
  file:sql(COPY_FAILURES .. FROM:format(schema, "failures") .. unless_rekeyed)
  contents.forget_solved_failures(file)
  file:sql "DROP TABLE temp.moved"
  file:sql "DROP TABLE temp.rekeyed"
  return added
end

--- Moves all that the book has on one variant to another. Inside a transaction.
---@param file nimber.BookFile
---@param from string
---@param to string
function merging.join(file, from, to)
  local refusal = "the rules are not the same as before: their facts disagree"
  copy(file, "main", { [from] = to }, { refusal = refusal, ours = "one", theirs = "the other" })
  local games = " IN (SELECT id FROM games WHERE rules IN (?, ?))"
  for _, rows in ipairs { "facts WHERE game", "failures WHERE game", "games WHERE id" } do
    file:sql("DELETE FROM " .. rows .. games, from, book_file.SWEEP_OF .. from)
  end
  file:sql("UPDATE fingerprints SET rules = ? WHERE rules = ?", to, from)
end

--- Gives each of the other book's variants its place in this one, by its fingerprints.
---@param file nimber.BookFile
---@return table<string, string> texts of those whose text changes
local function place_variants(file)
  local theirs, places, texts = variants.entries(file, "other"), {}, {}
  for _, entry in ipairs(theirs) do
    local ours = variants.entries(file, "main", entry.title)
    places[entry.rules] = places[entry.rules] or variants.find(ours, entry.fingerprint)
  end
  for _, entry in ipairs(theirs) do
    local title, rules = entry.title, entry.rules
    places[rules] = places[rules]
      or rules ~= title and rules
      or variants.new_text(variants.entries(file, "main", title), title, entry.fingerprint)
    variants.add(file, title, entry.fingerprint, places[rules])
    texts[rules] = places[rules] ~= rules and places[rules] or nil
  end
  return texts
end

---@param file nimber.BookFile
---@param target string
---@param source string
---@return integer added
local function merge_one(file, target, source)
  local added, refusal = 0, ("%s was not merged: it and %s disagree"):format(source, target)
  file:sql("ATTACH ? AS other", source:find "^/" and source or "./" .. source)
  file:write(function()
    local words = { refusal = refusal, ours = target, theirs = source }
    added = copy(file, "other", place_variants(file), words)
  end)
  file:sql "DETACH other"
  return added
end

--- Adds each source to the target, wholly or not at all.
---@param target string
---@param sources string[]
---@param report fun(source: string, facts: integer, added: integer)
function merging.merge(target, sources, report)
  local counts = {}
  for index, source in ipairs(sources) do
    counts[index] = contents.check(source)
  end
  local file <close> = book_file.open(target, true)
  contents.check(target)
  for index, source in ipairs(sources) do
    local is_new = #contents.list(source) > 0 and not file:is_file(source)
    report(source, counts[index], is_new and merge_one(file, target, source) or 0)
  end
end

return merging
