--- One line of a list of cases, as its cells, and a cell as an argument.
local cell_text = require "nimber.input.cell"
local delimited = require "nimber.input.delimited"
local graph6 = require "nimber.input.graph6"
local literal = require "nimber.command.literal"
local saved_text = require "nimber.input.saved_text"
local status = require "nimber.command.status"

local cells = {}

local COMMENTS = { "^#", '^"#+%s', "^%-%-+%s+%a", "^//+%s+%a", "^```", '^"?sep=.?"?$' }
-- These begin a comment among numbers, but a word may begin with them too.
local POSSIBLE_COMMENTS = { "^%s*%-%-", "^%s*//", '^%s*"#' }

---@type nimber.Dialect
local CASES = {
  has_tables = true,
  is_whole = graph6.fits,
  rewrite = function(text)
    return text:match "^%s*[[(](.*)[])][%s,;]*$" or text
  end,
}

---@param text string
---@param patterns string[]
---@return boolean
local function matches_any(text, patterns)
  for _, pattern in ipairs(patterns) do
    if text:find(pattern) then return true end
  end
  return false
end

---@param line string
---@return boolean
function cells.may_be_comment(line)
  return matches_any(line, POSSIBLE_COMMENTS)
end

--- Empty cells at the end are left out, so a blank line or a comment has none.
---@param line string
---@return string[]
function cells.split(line)
  local text = line:gsub("^%s*>>graph6<<", "")
  local plain = saved_text.trim(saved_text.narrow(text))
  if plain:find "^%w+$" or graph6.fits(plain) then return { plain } end
  local is_comment = matches_any(plain, COMMENTS) and not graph6.fits(plain:match "^[^,;%s]*")
  local row = is_comment and { (plain:match "^[^,;\t]*") } or delimited.split(text, CASES).cells
  for _, cell in ipairs(row) do
    if saved_text.is_spreadsheet_error(cell) then
      status.wrong_usage "a spreadsheet left an error here"
    end
  end
  return is_comment and {} or row
end

--- The argument that a cell stands for.
---@param cell string
---@param previous string? the cell before it
---@return any
function cells.argument(cell, previous)
  if cell == "" then status.wrong_usage "a cell is empty" end
  if not cell_text.is_datum(cell) then return cell_text.string_of(cell) or cell end
  if cell:find "^{" then return literal.read(cell) end
  local number = cell_text.plain_number(cell)
  if not number:find "^[+-]?%d+$" then
    local fix = "a string is written between apostrophes"
    status.wrong_usage("%s is not an integer written in plain digits; %s", cell, fix)
  end
  if number:find "^0%d%d$" and previous and previous:find "^%-?%d%d?%d?$" then
    status.wrong_usage("%s and %s may be one number: write it without a separator", previous, cell)
  end
  return literal.read(number)
end

return cells
