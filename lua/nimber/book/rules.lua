--- The fingerprint of each game's rules. It is taken before they first run and after each change,
--- with or without a book: any later, the rules' own cache would count.
local core = require "nimber.core"

local rules = {}

---@class nimber.book.Print
---@field fingerprint string
---@field gap? string what it does not cover

--- The catalog's rules go by their id and version, so that their facts outlive a release that only
--- rewords them.
---@type nimber.book.Print
local CATALOG = { fingerprint = "catalog" }
---@type nimber.book.Print
local UNREADABLE = { fingerprint = "none", gap = "code that only the debug library can read" }

---@type table<nimber.Game, nimber.book.Print>
local prints = setmetatable({}, { __mode = "k" })

---@param game nimber.Game
---@return boolean
local function is_from_catalog(game)
  local id, functions = (core.definition(game) or {}).id, core.rules_of(game) or {}
  if type(id) ~= "string" or not id:find "^nimber/" then return false end
  return not functions[1] or core.is_own_function(functions[1])
end

---@param game nimber.Game
---@return table
local function fields_of(game)
  local definition, functions = core.definition(game) or {}, core.rules_of(game)
  -- A subtraction game's definition lacks its rule.
  if functions and not (definition.moves or definition.allow or definition.result) then
    return { allows = functions[1] }
  end
  return not is_from_catalog(game) and definition or {}
end

---@param game nimber.Game
function rules.renew(game)
  if is_from_catalog(game) then
    prints[game] = CATALOG
  elseif debug and package and string.dump then
    prints[game] = require("nimber.book.fingerprint").of(game, fields_of)
  else
    prints[game] = UNREADABLE
  end
end

--- As of the latest query, or `core.look`.
---@param game nimber.Game
---@return nimber.book.Print
function rules.print(game)
  return prints[game] or UNREADABLE
end

--- What the first release would have called these rules, and whether that covers as much.
---@param game nimber.Game
---@return nimber.book.Print?
function rules.first_print(game)
  local print = rules.print(game)
  if print == CATALOG or print == UNREADABLE then return nil end
  return require "nimber.book.first_fingerprint"(game, fields_of)
end

return rules
