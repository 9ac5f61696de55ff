--- Which columns of a list of edges hold the two ends.
local advice = require "nimber.input.advice"
local cell = require "nimber.input.cell"
local heading = require "nimber.input.heading"

local columns = {}

-- Of two pairs in a heading the earlier counts. The last may also head years or the like, so it
-- counts only in the first two columns.
local PAIRS = {
  { cell.set "source src", cell.set "target tgt dst dest destination" },
  { cell.set "from origin", cell.set "to dest destination" },
  { cell.set "1 a", cell.set "2 b", is_numbered = true },
  { cell.set "start tail parent", cell.set "end head child", is_loose = true },
}
local NOUNS = { "node", "vertex", "id", "name", "person", "city", "column" }

--- What `FromNodeId`, `node 1` or R's `V1` says of its end.
---@param text string
---@return string
local function role_of(text)
  local role = text:match "^[VX](%d)$" or cell.key(text)
  for _, noun in ipairs(NOUNS) do
    role = role:gsub(noun, "")
  end
  return role
end

--- The columns that a listed pair of words heads, and that pair. The shorter heading wins.
---@param row string[]
---@return integer[]?
---@return table
function columns.named(row)
  for _, pair in ipairs(PAIRS) do
    local ends = {}
    for index = math.min(#row, not pair.is_loose and 100 or row[1] == "" and 3 or 2), 1, -1 do
      local role = #row[index] > 1 and role_of(row[index])
      local side = pair[1][role] and 1 or pair[2][role] and 2
      if side and #row[index] <= #(row[ends[side]] or row[index]) then ends[side] = index end
    end
    if ends[1] and ends[2] then return ends, pair end
  end
  return nil, {}
end

--- Any two words may be an edge, even above numbers, unless they are listed or single letters.
---@param rows nimber.Rows
---@param top integer
---@param above_data integer
---@return any
local function is_heading(rows, top, above_data)
  local row = rows.sample[top]
  local ends, pair = columns.named(row)
  if ends then
    -- node1,node2 is an edge among others such as node2,node3.
    local stem = row[ends[1]]:sub(1, -2)
    return not pair.is_numbered
      or not rows:has_below(top, function(text)
        return text:sub(1, #stem) == stem and #text <= #stem + 2 and text:find("^%w%d?$", #stem + 1)
      end)
  end
  if #row > 2 then return above_data > 0 or row[3] ~= "" and heading.is_extra(row[3]) end
  local is_listed = #row == 2 and (role_of(row[1]) == "" or role_of(row[2]) == "")
  return above_data == 2 and (is_listed or #row[1] + #row[2] == 2)
end

--- Under other words the ends are the only two columns that are left, the first two if only they
--- hold names, or the first two of three letters such as u, v, w.
---@param rows nimber.Rows
---@return integer[]
local function by_position(rows)
  local row, open, kinds = rows.sample[rows.top], {}, ""
  for index, text in ipairs(row) do
    if #row == 2 or not heading.is_extra(text) or #open == 1 then
      open[#open + 1], kinds = index, kinds .. (rows:has_data(rows.top, index) and "0" or "a")
    end
  end
  local names_rows = rows:has_below(rows.top, function(text, column)
    return column == 1
      and #row > 2
      and not cell.is_number(text)
      and (text == row[2] or text == row[3])
  end)
  if names_rows then
    advice.refuse(row, "this may head a matrix, but no square of numbers follows")
  end
  local u, v = open[1] or 1, open[2] or #row
  local is_lettered = #open == 3 and #row[u] == 1 and row[v] == string.char(row[u]:byte() + 1 & 255)
  if #open == 2 or kinds:find "^aa0*$" or is_lettered then return { u, v } end
  local cause = "the heading does not say which two columns hold the ends of an edge"
  local other = open[3] and advice.columns({ v, open[3] }, row, "they")
  return advice.refuse(row, cause, advice.columns({ u, v }, row, "they"), other)
end

--- Without a heading the ends are the first two columns that hold anything. A third is ignored if
--- it holds fractions, or numbers beside names.
---@param rows nimber.Rows
---@return integer[] ends
---@return integer width
local function without_heading(rows)
  local function holds(column, pattern)
    return rows:has_below(rows.top, function(text, place)
      return place == column and text:find(pattern)
    end)
  end
  local u = holds(1, ".") and 1 or 2
  local v = (holds(u + 1, ".") or not holds(u + 2, ".")) and u + 1 or u + 2
  local has_names = not holds(u, "^[%d.]+$") and not holds(v, "^[%d.]+$")
  local has_fraction = holds(v + 1, "[.,]%d*[1-9]") or holds(v + 1, "%.") and not holds(u, "%.")
  local has_weights = (has_names or has_fraction) and rows:has_data(rows.top, v + 1)
  return { u, v }, has_weights and v + 1 or v
end

---@param rows nimber.Rows
---@param is_directed boolean
---@return integer[] ends
---@return number width the most cells that a row may have
function columns.find(rows, is_directed)
  heading.find(rows, function(top, above_data)
    return is_heading(rows, top, above_data)
  end)
  local row, picked = rows.heading, rows.picked
  if picked and #picked ~= 2 then advice.refuse(nil, "--columns takes the two ends of an edge") end
  if picked then return picked, math.huge end
  if not row then return without_heading(rows) end
  local ends, pair = columns.named(row)
  if ends and is_directed and pair.is_loose and ends[1] > ends[2] then
    local role = "the start and the end"
    local back = advice.columns({ ends[2], ends[1] }, row, role)
    advice.refuse(row, "the edges may go either way", back, advice.columns(ends, row, role))
  end
  -- Under node1,node2,node3 the third column holds vertices too.
  local third = ends and pair.is_numbered and ends[2] + 1
  local is_triple = third
    and role_of(row[third] or "") == "3"
    and not rows:has_data(rows.top, third)
  return not is_triple and ends or by_position(rows), row.width
end

return columns
