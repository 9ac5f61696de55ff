--- The titles and the heading above a list of edges, and the columns that hold the ends.
local advice = require "nimber.input.advice"
local cell = require "nimber.input.cell"
local columns = require "nimber.input.columns"

local heading = {}

local MOST_TITLES = 10

-- Of two pairs in a heading the earlier counts. The last may also head years or the like, so it
-- counts only in the first two columns.
local PAIRS = {
  { columns.set "source src", columns.set "target tgt dst dest destination" },
  { columns.set "from origin", columns.set "to dest destination" },
  { columns.set "1 a", columns.set "2 b", is_numbered = true },
  { columns.set "start tail parent u", columns.set "end head child v", is_loose = true },
}
local NOUNS = { "node", "vertex", "id", "name", "person", "city", "column" }
local TITLES = columns.set "graph network edges edge vertices nodes list example figure title"

---@param row string[]
---@return boolean
function heading.has_title_word(row)
  for word in table.concat(row, " "):lower():gmatch "%a+" do
    if TITLES[word] then return true end
  end
  return false
end

--- What `FromNodeId`, `node 1` or R's `V1` says of its end, and whether it has a noun.
---@param text string
---@return string
---@return boolean
local function role_of(text)
  local key = columns.key(text)
  local role = text:match "^[VX](%d)$" or key
  for _, noun in ipairs(NOUNS) do
    role = role:gsub(noun, "")
  end
  return role, role ~= key
end

--- The columns of the two ends, if the row has a listed pair of words for them.
---@param row string[]
---@return integer[]?
---@return boolean? is_numbered
---@return boolean? is_loose
function heading.ends(row)
  for _, pair in ipairs(PAIRS) do
    local ends, is_bare = {}, {}
    for index = 1, math.min(#row, not pair.is_loose and 100 or row[1] == "" and 3 or 2) do
      local role, has_noun = role_of(row[index])
      local side = (has_noun or #role > 1 or #row > 2 and pair.is_loose)
        and (pair[1][role] and 1 or pair[2][role] and 2)
      if side and not (is_bare[side] or ends[side] and has_noun) then
        ends[side], is_bare[side] = index, not has_noun
      end
    end
    if ends[1] and ends[2] then return ends, pair.is_numbered, pair.is_loose end
  end
end

--- Whether a row below the one at `top` has a cell that passes the test.
---@param sample nimber.Row[]
---@param top integer
---@param test fun(text: string): any
---@return boolean
local function occurs_below(sample, top, test)
  for index = top + 1, #sample do
    for _, text in ipairs(sample[index]) do
      if test(text) then return true end
    end
  end
  return false
end

---@param sample nimber.Row[]
---@param top integer
---@return boolean
local function is_heading(sample, top)
  local row, below = sample[top], sample[top + 1]
  local ends, is_numbered = heading.ends(row)
  if ends then
    -- node1,node2 is an edge among others such as node2,node3.
    local stem = row[ends[1]]:sub(1, -2)
    return not is_numbered
      or not occurs_below(sample, top, function(text)
        local begins_alike = #stem == 1 and text:find "^%a%d" or text:sub(1, #stem) == stem
        return begins_alike and text:find("^%w%d*$", #stem + 1)
      end)
  end
  if not below or #row < math.max(#below, 2) or row.width > below.width then return false end
  local is_listed, above_numbers = false, 0
  local is_indexed = row[1] == "" and #row > 2 and columns.has_numbers(sample, top, 1)
  for index, text in ipairs(row) do
    -- pandas numbers the columns that have no names.
    if cell.is_datum(text) then return is_indexed and row[2] == "0" and row[3] == "1" end
    is_listed = is_listed
      or role_of(text) == "" and text:find "%a"
      or index > 2 and columns.is_extra(text)
    if text ~= "" and not cell.is_missing(text) and columns.has_numbers(sample, top, index) then
      above_numbers = above_numbers + 1
    end
  end
  if #row > 2 then return is_indexed or is_listed or above_numbers > 0 end
  -- Any other two words may be an edge.
  return above_numbers > 0 and is_listed or above_numbers == 2 and #row[1] + #row[2] == 2
end

--- The ends under a heading that has no listed pair: the only two columns that are left, the only
--- two with names, or the first two of three letters such as i, j, w.
---@param sample nimber.Row[]
---@param top integer
---@return integer[]
local function ends_by_position(sample, top)
  local row, open, kinds = sample[top], {}, ""
  for index, text in ipairs(row) do
    if #row == 2 or not (columns.is_index(text) or columns.is_extra(text)) then
      table.insert(open, index)
      kinds = kinds .. (columns.has_numbers(sample, top, index) and "0" or "a")
    end
  end
  local u, v = open[1] or 1, open[2] or #row
  local is_lettered = #open == 3 and #row[u] + #row[v] == 2 and row[v]:byte() == row[u]:byte() + 1
  if #open == 2 or kinds:find "^aa0*$" or is_lettered then return { u, v } end
  local cause = "the heading does not say which two columns hold the ends of an edge"
  local other = open[3] and columns.advise({ v, open[3] }, row, "they")
  return advice.refuse(row, cause, columns.advise({ u, v }, row, "they"), other)
end

--- How many of the first rows are titles above edges of numbers. Two words may be an edge.
---@param sample nimber.Row[]
---@return integer
local function count_titles(sample)
  for top = 0, math.min(#sample - 1, MOST_TITLES) do
    local row = sample[top + 1]
    local is_edge = #row == 2 or #row > 2 and cell.is_number(row[2]) and cell.is_datum(row[#row])
    if
      #row == 1
      and not cell.is_number(row[1])
      and (row.text:find "^%s*%d" or row.text:find "[%s%d][->]+%s*%d%d?$")
    then
      return 0
    end
    if cell.is_number(row[1]) or is_edge and not heading.has_title_word(row) then
      local body = cell.is_number(row[1]) and top or top + 1
      return columns.has_numbers(sample, body, 1) and columns.has_numbers(sample, body, 2) and top
        or 0
    end
  end
  return 0
end

--- Refuses a row above the heading that looks like an edge.
---@param sample nimber.Row[]
---@param top integer
local function check_titles(sample, top)
  local row = sample[top]
  for index = 1, top - 1 do
    local title = sample[index]
    local is_edge = #title > 1 and cell.is_number(title[1])
      or occurs_below(sample, top, function(text)
        return text == title[1] or text == title[2]
      end)
    if is_edge and #title <= #row + 1 and not heading.has_title_word(title) then
      advice.refuse(
        title,
        ("this may be an edge, but line %d looks like a heading"):format(row.line),
        ("--skip %d if the graph begins with that heading"):format(row.line - 1),
        ("--omit %d if that heading is to be left out"):format(row.line),
        "--no-heading if both are edges"
      )
    end
  end
end

---@class nimber.EdgeLayout
---@field top integer how many rows of the sample come before the edges
---@field heading? nimber.Row
---@field ends? integer[]
---@field width? integer the most cells that a row has under the heading

---@param sample nimber.Row[]
---@param sketch nimber.Sketch
---@return nimber.EdgeLayout
function heading.find(sample, sketch)
  local reading = sketch.reading
  local top, picked = columns.find_heading(sample, reading, function(index)
    return is_heading(sample, index)
  end)
  if picked and #picked ~= 2 then advice.refuse(nil, "--columns takes the two ends of an edge") end
  if not top then
    return { top = reading.heading == false and 0 or count_titles(sample), ends = picked }
  end
  check_titles(sample, top)
  local row, below = sample[top], sample[top + 1]
  local named, _, is_loose = heading.ends(row)
  local ends, width = picked or named or ends_by_position(sample, top), row.width
  if sketch.kind == "directed" and not picked and is_loose and ends[1] > ends[2] then
    local role = "the start and the end"
    local back = columns.advise({ ends[2], ends[1] }, row, role)
    advice.refuse(row, "the edges may go either way", back, columns.advise(ends, row, role))
  end
  if columns.lacks_index(sample, top) and not (picked and reading.columns:find "^[%d,]*$") then
    ends, width = { ends[1] + 1, ends[2] + 1 }, below.width
  end
  return { top = top, heading = row, ends = ends, width = width }
end

return heading
