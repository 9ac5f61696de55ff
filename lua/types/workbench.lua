---@meta _

--- Answers indexed by their arguments, as `t[n]` or `t[a][b]`. It prints as a grid.
---@class nimber.Table
---@field format fun(self: nimber.Table, style?: string|nimber.TableStyle): string
---@field grid fun(self: nimber.Table): nimber.TableGrid the cells that it prints, as strings
---@field picture fun(self: nimber.Table): nimber.TablePicture what nimber.draw makes of it
---@field [integer] any

---@class nimber.TableGrid
---@field corner string
---@field headings string[]
---@field rows { label: string, cells: string[] }[]
---@field marked? string the cell that stands out: a loss, or the value 0
---@field legend string

---@class nimber.TablePicture
---@field svg string
---@field area nimber.ChartArea where the answers lie in it
---@field colours table<"ink"|"blank"|"rule"|"win", string> those that a dark theme should change

---@class nimber.TableOptions: nimber.Limits
---@field value? nimber.Question "outcome" (the default), "grundy", "remoteness" or "score"
---@field misere? boolean a player without a move wins
---@field limits? nimber.Limits `seconds` cover all the queries together

---@class nimber.WhereOptions: nimber.TableOptions
---@field where? fun(...): any gets the arguments, and picks the cases
---@field losing? boolean for a table, only an array of the losing cases, each an array of arguments
---@field count? boolean for a table, how many cases have each answer, or with `losing` one number
---@field on_answer? fun(arguments: any[], answer: any) for a table, gets each answer as it is found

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
---@param ... string|integer|table|nimber.WhereOptions ranges such as "1..20", then options
---@return nimber.Table|table|integer
function nimber.table(source, ...) end

---@class nimber.PatternPeriod
---@field start integer where it begins
---@field length integer the least period
---@field saltus integer what the values gain with each period; 0 unless it is arithmetic
---@field values any[] one period of them, from `start`
---@field proved boolean by a theorem
---@field last integer how far it was seen

---@class nimber.PatternLosses
---@field positions integer[] every loss up to `last`
---@field last integer
---@field start? integer from here on, n loses exactly when n % modulus is among the residues
---@field modulus? integer
---@field residues? integer[]
---@field proved boolean

---@class nimber.Pattern
---@field name string of the argument that varies
---@field value nimber.Question
---@field first integer
---@field last integer how far it looked
---@field period? nimber.PatternPeriod start, length, saltus, values, proved and last
---@field losing? nimber.PatternLosses positions, start, modulus, residues, proved and last

--- Looks along one argument for a period, an arithmetic period, and residue classes of losing
--- positions. The result prints as what is proved, and what was only seen.
---   nimber.period "kayles"
---@param source nimber.Source a game, a catalog name, or a function that gives a position
---@param ... string|integer|nimber.TableOptions fixed arguments and at most one range, then options
---@return nimber.Pattern
function nimber.period(source, ...) end

---@class nimber.GuessOptions: nimber.TableOptions
---@field losing? boolean true from the guess means a loss
---@field where? fun(...): any gets the arguments, and picks the cases

---@class nimber.GuessVerdict
---@field message string
---@field tested integer
---@field arguments? any[] of the first counterexample
---@field position? nimber.Position
---@field guessed? any
---@field actual? any

--- Tests a guess over ranges, and gives the first counterexample. The guess gets the arguments, and
--- returns whether the player to move wins, or the outcome, or the Grundy value.
---   nimber.guess("nim", "0..9", "0..9", function(a, b) return a ~ b end)
---@param source nimber.Source a game, a catalog name, or a function that gives a position
---@param ... string|integer|function|nimber.GuessOptions ranges, the guess, then options
---@return boolean holds
---@return nimber.GuessVerdict
function nimber.guess(source, ...) end

---@class nimber.Discovery
---@field formula string in Lua: the value, or for outcomes whether the player to move loses
---@field guess function gives the value or the outcome for some arguments, as nimber.guess takes it
---@field checked integer the cases on which it holds
---@field larger integer how many of those lie past the ranges
---@field names string[] of the arguments in the formula
---@field value nimber.Question
---@field message string what it prints as

--- Searches for a short formula that gives the answers of a table, and checks it on larger cases.
--- That is no proof. It takes up to 10 seconds unless `seconds` says otherwise.
---   nimber.discover("laskers_nim", "0..100", { value = "grundy" })
---@param source nimber.Source a game, a catalog name, or a function that gives a position
---@param ... string|integer|nimber.WhereOptions ranges, then options
---@return nimber.Discovery? found
---@return string? message why there is none
function nimber.discover(source, ...) end

---@class nimber.DrawOptions: nimber.TableOptions
---@field title? string
---@field format? "svg"|"dot" for a game graph
---@field view? "board"|"graph"|"thermograph" of one position, which by itself gives its board
---@field file? string where to write the picture; the result is then this path
---@field levels? integer the depth at which a game graph is cut

--- A picture as SVG. One range gives a plot, two a map, and a position its board.
---   nimber.draw("wythoff", "0..40", "0..40")
---@param source nimber.Source a position, a game, a catalog name, or a function that gives one
---@param ... string|integer|nimber.DrawOptions ranges, then options
---@return string
function nimber.draw(source, ...) end

---@class nimber.PlayOptions: nimber.Limits
---@field second? boolean the engine moves first
---@field strength? number from 0 to 1, the default
---@field seed? integer
---@field limits? nimber.Limits for each of its moves

--- Plays against you, on standard input and output. Returns your outcome, or nil if you quit.
---@param position nimber.Position|nimber.Game
---@param options? nimber.PlayOptions
---@return nimber.Outcome?
function nimber.play(position, options) end

---@class nimber.CheckOptions: nimber.Limits
---@field states? integer how many positions to look at; 3000 by default
---@field limits? nimber.Limits

---@class nimber.CheckReport
---@field faults { kind: string, state: any, message: string }[] the smallest of each kind
---@field tested table<string, boolean> the kinds of fault that were looked for
---@field states integer
---@field is_complete boolean those were all that can be reached
---@field is_partial? boolean some values were too costly to compare

--- Looks for mistakes in a game's rules. On small positions it tests that they are pure, that
--- labels are distinct, that play ends and keeps within bounds, that normalize and split keep
--- values, and that closed forms agree with the search.
---@param source nimber.Source a position, a game, a catalog name, or a function that gives one
---@param ... string|integer|nimber.CheckOptions ranges to start from, then options
---@return boolean passed
---@return nimber.CheckReport
function nimber.check(source, ...) end
