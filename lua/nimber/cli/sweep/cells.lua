--- One line of a list of cases, as its cells.
local literal = require "nimber.cli.literal"
local saved_text = require "nimber.saved_text"
local status = require "nimber.cli.status"

local cells = {}

local DELIMITERS = "[,;|\t]"
local LEAST_ROUNDED = 1000
local NO_CASES = { '^"?#', "^%-%-", "^//", "^```", '^"?sep=.?"?$' }

local trim = saved_text.trim

--- Whether the text is a graph in graph6, with the length that its first character calls for.
---@param text string
---@return boolean
function cells.is_graph6(text)
  if not text:find "^[?-~]+$" then return false end
  local order = text:byte() - 63
  return order == 63 or #text == 1 + (order * (order - 1) // 2 + 5) // 6
end

---@param text string
---@param at integer of an opening brace
---@return integer last
local function end_of_table(text, at)
  local depth, quote = 0, nil
  while at <= #text do
    local character = text:sub(at, at)
    if quote then
      quote = character ~= quote and quote or nil
      at = at + (character == "\\" and 1 or 0)
    elseif character == '"' or character == "'" then
      quote = character
    elseif character == "{" or character == "}" then
      depth = depth + (character == "{" and 1 or -1)
      if depth == 0 then break end
    end
    at = at + 1
  end
  return at
end

--- Replaces each quoted cell and each table with a mark that holds no separator.
---@param text string
---@return string marked
---@return string[] kept
local function set_aside(text)
  local pieces, kept, at = {}, {}, 1
  for first in
    function()
      return text:find('["{]', at)
    end
  do
    local last = first
    local cell
    if text:sub(first, first) == "{" then
      last = end_of_table(text, first)
      cell = text:sub(first, last)
    else
      repeat
        last = text:match('^"[^"]*"()', last) or status.wrong_usage "a quotation mark is not closed"
      until text:sub(last, last) ~= '"'
      last = last - 1
      cell = text:sub(first + 1, last - 1):gsub('""', '"')
    end
    table.insert(kept, cell)
    table.insert(pieces, text:sub(at, first - 1) .. "\0" .. #kept .. "\0")
    at = last + 1
  end
  return table.concat(pieces) .. text:sub(at), kept
end

--- Cells are set apart by commas, semicolons, bars or tabs, or else by spaces. Empty ones at the
--- end are left out, so a blank line or a comment has none.
---@param line string
---@return string[]
function cells.split(line)
  local text = saved_text.narrow(line):gsub("^%s*>>graph6<<", "")
  local word = trim(text)
  if word:find "^%w+$" or cells.is_graph6(word) then return { word } end
  if saved_text.has_spreadsheet_error(word) then
    status.wrong_usage "a spreadsheet left an error here"
  end
  for _, pattern in ipairs(NO_CASES) do
    if word:find(pattern) then return {} end
  end
  local marked, kept = set_aside(text)
  marked = marked:gsub("%s#.*", "")
  marked = marked:match "^%s*[[(](.*)[])][%s,;]*$" or marked
  local is_delimited = saved_text.trim_end(trim(marked), "[^,;|\t ]"):find(DELIMITERS)
  local list, filled = {}, 0
  for cell in marked:gmatch(is_delimited and "[^,;|\t]*" or "[^,;|%s]+") do
    cell = cell:gsub("%z(%d+)%z", function(index)
      return kept[tonumber(index)]
    end)
    table.insert(list, trim(cell))
    if list[#list] ~= "" then filled = #list end
  end
  return table.move(list, 1, filled, 1, {})
end

--- A spreadsheet may write the integer 20 as 20.0 or 2E+1, and guard -3 with an apostrophe.
---@param cell string
---@return string
local function plain_number(cell)
  local number = cell:gsub("\xE2\x88\x92", "-"):gsub("^'", "")
  if number:find "^[+-]?[%d.]+[Ee]%+?%d+$" then
    -- A spreadsheet rounds longer numbers when it writes them so.
    local value = math.tointeger(tonumber(number))
    if value and math.abs(value) < LEAST_ROUNDED then return tostring(value) end
  end
  return number:match "^([+-]?%d+)[.,]00?$" or number:find "^[+-]?[%d.]*%d" and number or cell
end

--- Whether a cell holds something other than a word: a number, a table or a graph.
---@param cell string
---@return boolean
function cells.is_datum(cell)
  local digits, rest = plain_number(cell):match "^[+-]?([%d.,' ]*)(.*)"
  return digits:sub(-1):find "%d" ~= nil and not rest:find "[^%dEe+]" or cell:find "^{" ~= nil
end

--- The argument that a cell stands for.
---@param cell string
---@param previous string? the cell before it
---@return any
function cells.argument(cell, previous)
  if cell == "" then status.wrong_usage "a cell is empty" end
  if not cells.is_datum(cell) or cell:find "^{" then return literal.read(cell) end
  local number = plain_number(cell)
  if not number:find "^[+-]?%d+$" then
    status.wrong_usage("%s is not an integer written in plain digits", cell)
  end
  if number:find "^0%d%d$" and previous and previous:find "^%-?%d%d?%d?$" then
    status.wrong_usage("%s and %s may be one number: write it without a separator", previous, cell)
  end
  return literal.read(number)
end

return cells
