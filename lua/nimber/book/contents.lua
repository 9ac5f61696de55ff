--- Whole books: what they hold, and whether it is intact.
local book_file = require "nimber.book.file"
local errors = require "nimber.errors"

local contents = {}

local PAGE_ROWS = 1000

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
  local file <close> = book_file.open(path, false)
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
  local file <close> = book_file.open(path, false)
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
  local file <close> = book_file.open(path, false)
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

return contents
