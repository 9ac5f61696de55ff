--- The grammars of rows and cells. Nothing else loads LPeg.
local errors = require "nimber.errors"
local graph6 = require "nimber.input.graph6"

local found, lpeg = pcall(require("nimber.installed").require, "lpeg")
if not found then
  errors.raise("unsupported", "reading a file needs the Lua library LPeg: `make setup` installs it")
end
local P, R, S, C, Cc, Cp, Cs, Ct =
  lpeg.P, lpeg.R, lpeg.S, lpeg.C, lpeg.Cc, lpeg.Cp, lpeg.Cs, lpeg.Ct

local grammar = {}

local NEVER, DIGIT, LETTER = P(false), R "09", R("az", "AZ")
local SPACE = P " " + "\u{A0}"
local BLANK, END = SPACE + "\t", P "\n" + -1
local REST = (1 - P "\n") ^ 0 * END
local DASH = P "-" + "\xE2\x80" * R "\x90\x94" + "−"
local ARROW = P "<->" + "-->" + "->" + "--" + "=>" + "→" + "↔" + "⟶" + "⟷"
local DELIMITER = S ",;|"

---@param mark string
---@param escaped any what stands for the mark inside
local function quoted(mark, escaped)
  local character = 1 - BLANK - mark + escaped
  return mark * BLANK ^ 0 * Cs((BLANK ^ 0 * character) ^ 0) * BLANK ^ 0 * mark
end

---@param mark string
local function lua_string(mark)
  return mark * ("\\" * P(1) + (1 - S(mark .. "\n"))) ^ 0 * mark
end

local QUOTED = quoted('"', P '""' / '"')
local BRACKET = S "()[]{}"
local UNBRACKETED = 1 - BRACKET - "\n"
local INSIDE = lua_string '"' + lua_string "'" + UNBRACKETED
local NESTED = P { S "([{" * (INSIDE + lpeg.V(1)) ^ 0 * S ")]}" }
local BRACKETED = C((LETTER + "_") ^ 0 * NESTED)
local GRAPH6 = lpeg.Cmt(-lpeg.B(R "?~") * R "?~" ^ 1, function(_, at, word)
  return graph6.fits(word) and at, word
end)
local WHOLE_GRAPH6 = GRAPH6 * #(S ",;" + BLANK + END)
local REMARK = P '"' ^ -1 * (P "#" ^ 1 * #(BLANK + END) + "sep=" * P(1) * P '"' ^ -1 * #END)
  + -GRAPH6 * "```"

--- How the rows of graphs differ from those of lists.
---@class nimber.Dialect
---@field separators string[] of two that split the same rows, the earlier is likelier
---@field whole any the cells that may hold a separator without double quotes
---@field opens any the brackets that may go round a row
---@field comment any begins a line that is one
---@field remark any begins a line that may be one
---@field arrow any
---@field built table<string, any[]> the patterns for rows that have been asked for

---@type nimber.Dialect
grammar.GRAPHS = {
  separators = { "tab", "semicolon", "bar", "comma", "arrow", "space", "hyphen" },
  whole = #lua_string "'" * quoted("'", NEVER) + BRACKETED,
  opens = S "([{",
  comment = REMARK + P '"' ^ -1 * P "%" ^ 1 * #(BLANK + END) + "//" + S "|:=+- " ^ 4 * #END,
  remark = S "#%",
  arrow = ARROW,
  built = {},
}

---@type nimber.Dialect
grammar.CASES = {
  separators = { "tab", "semicolon", "bar", "comma", "space" },
  whole = P ">>graph6<<" ^ -1 * WHOLE_GRAPH6 + BRACKETED,
  opens = S "([" - WHOLE_GRAPH6,
  comment = REMARK + (P "-" ^ 2 + P "/" ^ 2) * BLANK ^ 1 * LETTER + ">>graph6<<" * #END,
  remark = P "#" + "--" + "//" + '"#',
  arrow = NEVER,
  built = {},
}

-- For each separator its mark, and what shows that a row has another one.
local SEPARATORS = {
  tab = { P "\t", S ",;" * SPACE ^ 0 * "\t" },
  semicolon = { P ";", NEVER },
  bar = { P "|", NEVER },
  comma = { P ",", S "([{" * (UNBRACKETED - ",") ^ 0 * "," * UNBRACKETED ^ 0 * BRACKET },
  arrow = { ARROW, DELIMITER },
  hyphen = { DASH * -P "-", DELIMITER + S "<=>-" },
  space = { NEVER, DELIMITER - lpeg.B(DIGIT) * "," * DIGIT },
}

--- The cells of a row, and the same where there must be several. Brackets may go round them all.
---@param dialect nimber.Dialect
---@param name string of the separator
---@param reading nimber.Reading
local function cells(dialect, name, reading)
  local separator = SEPARATORS[name] or errors.raise("argument", "there is no separator %s", name)
  local mark, foreign = separator[1], separator[2] + (name == "space" and dialect.arrow or NEVER)
  local pad = name == "tab" and SPACE or BLANK
  local spaced_dash = dialect.arrow ~= NEVER and BLANK ^ 1 * DASH * #BLANK or NEVER
  local hash = reading.comments == "all" and P "#"
    or lpeg.B(S " \t") * "#" * #(BLANK * -DIGIT + END)
  local closing = (S ",;" - mark) * BLANK ^ 0 * #(hash + END)
  local finish = pad ^ 0 * closing ^ -1 * (hash * REST + END)
  local stop = mark + closing + "\n" + (reading.separator == name and NEVER or foreign)
  if reading.comments == "all" then stop = stop + "#" end

  local function row(gap, closer)
    local word = (1 - pad - stop - closer) ^ 1
    local function cell(comment)
      local bare = -comment * word * (-gap * pad ^ 1 * -comment * word) ^ 0
      if name == "bar" and dialect == grammar.CASES then bare = -WHOLE_GRAPH6 * bare end
      local whole = (QUOTED + dialect.whole) * #(gap + finish + pad ^ 0 * closer)
      return whole + -P '"' * C(name == "space" and -comment * word or bare ^ -1)
    end
    -- No comment begins in the first of several cells, as in `Room # A,Hall`.
    local first = cell(name == "space" and hash or NEVER)
    local several = first * (gap * cell(hash)) ^ 1
    return several, cell(hash)
  end

  local several, one = NEVER, NEVER
  local gaps = { pad ^ 0 * mark * pad ^ 0 + (name == "arrow" and spaced_dash * pad ^ 0 or NEVER) }
  -- Where a row has tabs, its spaces belong to the cells.
  if name == "space" then
    gaps = { -spaced_dash * SPACE ^ 1 * -finish, SPACE ^ 0 * "\t" * SPACE ^ 0 * -finish }
    if reading.separator == name then gaps = { BLANK ^ 1 * -finish } end
  end
  for _, gap in ipairs(gaps) do
    local inner, lone_inner = row(gap, S ")]}")
    local plain, lone = row(gap, NEVER)
    local function bracketed(middle)
      local closed = pad ^ 0 * middle * pad ^ 0 * S ")]}" ^ 1 * S ",;" ^ -1 * finish
      return dialect.opens * closed + dialect.opens * S "([" * closed
    end
    several = several + bracketed(inner) + plain * finish
    one = bracketed(lone_inner) + lone * finish
  end
  return pad ^ 0 * (several + one), pad ^ 0 * several
end

--- Gives the cells of the row at a place, or false if it has none; and where the next one begins.
--- A line that may be a comment gives "remark", and one that is no row gives "fault".
---@param dialect nimber.Dialect
---@param separator string "mixed" takes for each row the first that splits it
---@param reading nimber.Reading
---@return { line: any, row: any } # the second knows no comments
function grammar.rows(dialect, separator, reading)
  local key = ("%s %s %s"):format(separator, reading.separator, reading.comments)
  if dialect.built[key] then return dialect.built[key] end
  local row = NEVER
  for _, name in ipairs(separator == "mixed" and dialect.separators or {}) do
    local _, several = cells(dialect, name, reading)
    -- One semicolon at the end only closes the row.
    row = row + (name == "semicolon" and -((1 - S ";\n") ^ 0 * ";" * END) or P(true)) * several
  end
  row = Ct(row + cells(dialect, separator == "mixed" and "comma" or separator, reading)) * Cp()
  local comment = dialect.comment + (reading.comments == "all" and S "#%" or NEVER)
  local remark = reading.comments == "spaced" and NEVER or dialect.remark
  local nothing = (BLANK + S ",;" + '""' * -P '"') ^ 0 * END + BLANK ^ 0 * comment * REST
  local other = nothing * Cc(false) + BLANK ^ 0 * remark * REST * Cc "remark"
  dialect.built[key] = { line = other * Cp() + row + REST * Cc "fault" * Cp(), row = row }
  return dialect.built[key]
end

local HEAD = QUOTED + quoted("'", NEVER) + C((BLANK ^ 0 * (1 - BLANK - S ':,;|"()[]{}')) ^ 1)
--- The vertex before a colon, and the text after it.
grammar.COLON = BLANK ^ 0 * HEAD * BLANK ^ 0 * ":" * C(P(1) ^ 0)

local NUMBER = BLANK ^ 0 * (DIGIT ^ 1 / tonumber)
local DIMACS_COMMENT = BLANK ^ 0 * (S "cC" * -(LETTER + DIGIT) * REST + S "#%" * REST + END)
local PROBLEM = BLANK ^ 0 * S "pP" * BLANK ^ 1 * C(LETTER ^ 1) * NUMBER * NUMBER * BLANK ^ 0 * END
--- The problem's name, and the numbers of vertices and edges.
grammar.DIMACS_PROBLEM = PROBLEM
local STATEMENT = S "eEaA" ^ -1 * Cc "e" * NUMBER * NUMBER + S "nN" * Cc "n" * NUMBER
--- "e" and two ends, or "n" and a vertex, or "c".
grammar.DIMACS_LINE = DIMACS_COMMENT * Cc "c" + BLANK ^ 0 * STATEMENT * (BLANK + END)

---@param word string
local function keyword(word)
  local pattern = P(true)
  for letter in word:gmatch "." do
    pattern = pattern * S(letter .. letter:upper())
  end
  return pattern
end

local GAP = (BLANK + "\n" + (P "//" + "#") * (1 - P "\n") ^ 0 + "/*" * (1 - P "*/") ^ 0 * "*/") ^ 0
local ID = '"' * ("\\" * P(1) + (1 - P '"')) ^ 0 * '"' + (1 - BLANK - S "{\n,;") ^ 1
--- How DOT begins. Graphviz reads the rest.
grammar.DOT = GAP
  * (keyword "strict" * GAP) ^ -1
  * keyword "di" ^ -1
  * keyword "graph"
  * GAP
  * (ID * GAP) ^ -1
  * "{"
  * -(S "}'" * (1 - S "{\n") ^ 0 * "\n" * GAP * 1)

return grammar
