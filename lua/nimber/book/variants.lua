--- The variants of a game: the different rules that a book has seen under one id and version, which
--- together are its title. Each variant is a row of `games`. The first has the title as its text,
--- and the table `fingerprints` says which row a fingerprint uses.
local errors = require "nimber.errors"

local variants = {}

---@class nimber.book.Entry
---@field title string
---@field fingerprint string
---@field rules string the variant's text

--- Oldest first. A book that has never had a fingerprint lacks the table.
---@param file nimber.BookFile
---@param schema string
---@param title? string
---@return nimber.book.Entry[]
function variants.entries(file, schema, title)
  local tables = "SELECT 1 FROM %s.sqlite_master WHERE name = 'fingerprints'"
  if #file:sql(tables:format(schema)) == 0 then return {} end
  local query = "SELECT title, fingerprint, rules FROM %s.fingerprints %s ORDER BY rowid"
  return file:sql(query:format(schema, title and "WHERE title = ?" or ""), title)
end

--- Inside a transaction. A fingerprint that has a variant keeps it.
---@param file nimber.BookFile
---@param title string
---@param fingerprint string
---@param rules string
function variants.add(file, title, fingerprint, rules)
  file:sql [[
    CREATE TABLE IF NOT EXISTS main.fingerprints (
      title TEXT NOT NULL,
      fingerprint TEXT NOT NULL,
      rules TEXT NOT NULL,
      UNIQUE (title, fingerprint)
    )]]
  file:sql("INSERT OR IGNORE INTO main.fingerprints VALUES (?, ?, ?)", title, fingerprint, rules)
end

---@param entries nimber.book.Entry[]
---@param fingerprint any
---@return string? rules
function variants.find(entries, fingerprint)
  for _, entry in ipairs(entries) do
    if entry.fingerprint == fingerprint then return entry.rules end
  end
  return nil
end

--- The text for a fingerprint that the book does not know. Facts that have no fingerprint are under
--- the title, and so go to the first that comes.
---@param entries nimber.book.Entry[] of that title
---@param title string
---@param fingerprint string
---@return string
function variants.new_text(entries, title, fingerprint)
  for _, entry in ipairs(entries) do
    if entry.rules == title then return ("%s fingerprint %s"):format(title, fingerprint) end
  end
  return title
end

--- The variant that the user says these rules are the same as, if that is still to be recorded.
---@param entries nimber.book.Entry[]
---@param own? string the variant that the rules have
---@param same_rules string|boolean|nil
---@return string?
local function declared(entries, own, same_rules)
  if not same_rules or #entries == 0 then return nil end
  if same_rules ~= true then
    local named = variants.find(entries, same_rules)
    if named or own then return named ~= own and named or nil end
  end
  local others, seen, own_count = {}, {}, 0
  for _, entry in ipairs(entries) do
    own_count = own_count + (entry.rules == own and 1 or 0)
    if entry.rules ~= own and not seen[entry.rules] then table.insert(others, entry.fingerprint) end
    seen[entry.rules] = true
  end
  -- A declaration that is repeated must not go on to join a further variant.
  if own_count > 1 or #others == 0 then return nil end
  if same_rules == true and #others == 1 then return variants.find(entries, others[1]) end
  errors.raise(
    "storage",
    "name the earlier rules of %s that these are the same as, with --same-rules-as or same_rules. "
      .. "Their fingerprints are, from the oldest: %s",
    entries[1].title,
    table.concat(others, ", ")
  )
end

--- The variant whose probes the rules must pass, and whether the book has them down for it already.
---@param file nimber.BookFile
---@param title string
---@param fingerprint string
---@param same_rules string|boolean|nil
---@return string rules
---@return boolean is_recorded
function variants.propose(file, title, fingerprint, same_rules)
  local entries = variants.entries(file, "main", title)
  local own = variants.find(entries, fingerprint)
  local rules = declared(entries, own, same_rules) or own
  return rules or variants.new_text(entries, title, fingerprint), rules ~= nil and rules == own
end

--- Records that the rules have passed the probes of the proposed variant.
---@param file nimber.BookFile
---@param title string
---@param fingerprint string
---@param same_rules string|boolean|nil
---@param join? fun(file: nimber.BookFile, from: string, to: string) needed with `same_rules`
---@return string rules the variant to use, which is another if some process has come first
---@return boolean is_afresh whether the rules are new, and the book has others
function variants.record(file, title, fingerprint, same_rules, join)
  local rules, is_afresh = title, false
  if same_rules then file:flush() end
  file:write(function()
    local entries = variants.entries(file, "main", title)
    local own = variants.find(entries, fingerprint)
    local same = declared(entries, own, same_rules)
    rules = same or own or variants.new_text(entries, title, fingerprint)
    is_afresh = not (same or own) and #entries > 0
    if own and same then
      -- The title's own variant stays, or its facts would look as if they had no fingerprint.
      rules = own == title and own or same
      assert(join)(file, rules == own and same or own, rules)
    end
    variants.add(file, title, fingerprint, rules)
  end)
  return rules, is_afresh
end

return variants
