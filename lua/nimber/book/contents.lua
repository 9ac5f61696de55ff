--- Whole books: what they hold, whether it is intact, and merging them.
local book = require "nimber.book"
local errors = require "nimber.errors"

local contents = {}

local PAGE_ROWS, SHOWN_CONFLICTS = 1000, 20

local INTACT = "checksum IS nimber_checksum(rules, topic, key, value, key_text, value_text)"

---@param path string
---@param count integer
local function refuse_damage(path, count)
  local facts = count == 1 and "a fact does not match its checksum"
    or count .. " facts do not match their checksums"
  errors.raise("storage", "the book %s is damaged: %s", path, facts)
end

--- Raises unless the file's structure and every checksum are right.
---@param path string
---@return integer facts
function contents.check(path)
  local file <close> = book.open(path, false)
  file:check()
  local counts = file:sql(([[
    SELECT count(*) AS facts, count(*) FILTER (WHERE NOT (%s)) AS damaged
    FROM facts LEFT JOIN games ON id = game]]):format(INTACT))[1]
  if counts.damaged > 0 then refuse_damage(path, counts.damaged) end
  return counts.facts
end

--- One row for each game, with its name, rules, and numbers of facts and of failed cases.
---@param path string
---@return table[]
function contents.list(path)
  local file <close> = book.open(path, false)
  return file:sql [[
    SELECT name, rules, (SELECT count(*) FROM facts WHERE game = id) AS facts,
           (SELECT count(*) FROM failures WHERE game = id) AS failures
    FROM games ORDER BY name, id]]
end

--- Visits every fact in the order in which they were saved. They are read a page at a time, so
--- that a slow visitor does not keep others from writing.
---@param path string
---@param visit fun(fact: table<string, string>) gets its name, rules, topic, key and value
function contents.each(path, visit)
  local file <close> = book.open(path, false)
  local query = ([[
    SELECT facts.rowid AS place, name, rules, topic, key, value, %s AS intact
    FROM facts LEFT JOIN games ON id = game WHERE place > ? ORDER BY place LIMIT %d]]):format(
    INTACT,
    PAGE_ROWS
  )
  local page = { { place = math.mininteger } }
  repeat
    page = file:sql(query, page[#page].place)
    for _, fact in ipairs(page) do
      if fact.intact ~= 1 then refuse_damage(path, 1) end
      visit(fact)
    end
  until #page < PAGE_ROWS
end

--- Removes the failures of cases that have an answer by now. Inside a transaction.
---@param file nimber.BookFile
function contents.forget_solved_failures(file)
  file:sql [[
    DELETE FROM main.failures WHERE EXISTS (SELECT 1 FROM main.facts AS f
      WHERE (f.game, f.topic, f.key) = (failures.game, failures.topic, failures.key))]]
end

-- Each row of a table of the other book, as `theirs`, with its game in this one, as `here`.
local ACROSS = [[
  FROM other.%s AS theirs CROSS JOIN other.games AS there ON there.id = theirs.game
  CROSS JOIN main.games AS here ON here.rules = there.rules]]

local CONFLICTS = ([[
  SELECT here.rules, ours.topic, ours.key_text, ours.value_text AS our_value,
         theirs.value_text AS their_value, count(*) OVER () AS count
  %s CROSS JOIN main.facts AS ours
    ON (ours.game, ours.topic, ours.key) = (here.id, theirs.topic, theirs.key)
  WHERE ours.value != theirs.value ORDER BY ours.topic = 'probe' LIMIT ?]]):format(
  ACROSS:format "facts"
)

---@param file nimber.BookFile
---@param target string
---@param source string
local function refuse_conflicts(file, target, source)
  local conflicts = file:sql(CONFLICTS, SHOWN_CONFLICTS)
  if #conflicts == 0 then return end
  local count = conflicts[1].count
  local lines = {
    ("%s was not merged: it and %s disagree on %d fact%s"):format(
      source,
      target,
      count,
      count == 1 and "" or "s"
    ),
  }
  for _, row in ipairs(conflicts) do
    local subject = ("%.80s: the %s of %s"):format(row.rules, row.topic, row.key_text)
    local form = "  %s is %s in %s, but %s in %s"
    lines[#lines + 1] = form:format(subject, row.our_value, target, row.their_value, source)
  end
  if count > #conflicts then lines[#lines + 1] = ("  and %d more"):format(count - #conflicts) end
  errors.raise("storage", "%s", table.concat(lines, "\n"))
end

---@param file nimber.BookFile
---@param name string of a table
---@param columns string all but `game`
---@return integer copied
local function copy_rows(file, name, columns)
  local form = "INSERT OR IGNORE INTO main.%s (game, %s) SELECT here.id, %s " .. ACROSS
  file:sql(form:format(name, columns, columns, name))
  return file:sql("SELECT changes() AS count")[1].count
end

---@param file nimber.BookFile
---@param target string
---@param source string
---@return integer added
local function merge_one(file, target, source)
  local added = 0
  file:sql("ATTACH ? AS other", source:find "^/" and source or "./" .. source)
  file:write(function()
    file:sql "INSERT OR IGNORE INTO main.games (rules, name) SELECT rules, name FROM other.games"
    refuse_conflicts(file, target, source)
    added = copy_rows(file, "facts", "topic, key_text, value_text, checksum, key, value")
    copy_rows(file, "failures", "topic, key_text, kind, message, limits, key")
    contents.forget_solved_failures(file)
  end)
  file:sql "DETACH other"
  return added
end

--- Adds each source to the target, wholly or not at all.
---@param target string
---@param sources string[]
---@param report fun(source: string, facts: integer, added: integer)
function contents.merge(target, sources, report)
  local counts = {}
  for index, source in ipairs(sources) do
    counts[index] = contents.check(source)
  end
  local file <close> = book.open(target, true)
  contents.check(target)
  for index, source in ipairs(sources) do
    local is_new = #contents.list(source) > 0 and not file:is_file(source)
    report(source, counts[index], is_new and merge_one(file, target, source) or 0)
  end
end

return contents
