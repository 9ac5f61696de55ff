---@meta _

--- Answers indexed by their arguments, as `t[n]` or `t[a][b]`. It prints as a grid.
---@class nimber.Table
---@field format fun(self: nimber.Table, style?: string|nimber.TableStyle): string
---@field [integer] any

---@class nimber.TableOptions
---@field value? nimber.Question "outcome" (the default), "grundy", "remoteness" or "score"
---@field misere? boolean a player without a move wins
---@field limits? nimber.Limits `seconds` cover all the queries together

---@class nimber
local nimber = {}

--- Describes a function, a method, a catalog game, a position or a game, or the one with this name.
--- With no subject, it lists them all.
---@param subject? any
---@return string
function nimber.help(subject) end

--- The catalog, which prints as each game's rules in a line.
---@return nimber.CatalogEntry[]
function nimber.list() end

--- Any value as readable text, as the REPL prints it.
---@param value any
---@return string
function nimber.show(value) end

--- Answers over ranges, indexed as `t[n]` or `t[a][b]`. It prints as a grid, and `t:format "csv"`
--- gives CSV; the other formats are "list", "json" and "bfile".
---   nimber.table("wythoff", "0..9", "0..9", { value = "grundy" })
---@param source nimber.Source a game, a catalog name, or a function that gives a position
---@param ... string|integer|nimber.TableOptions ranges such as "1..20" or { 1, 20 }, then options
---@return nimber.Table
function nimber.table(source, ...) end
