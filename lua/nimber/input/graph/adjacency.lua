--- Adjacency lists, in which a row has a vertex and then all its neighbours.
local advice = require "nimber.input.advice"
local cell = require "nimber.input.cell"
local doubts = require "nimber.input.graph.doubts"
local grammar = require "nimber.input.grammar"
local heading = require "nimber.input.heading"

local adjacency = {}

--- Whether the rows are such as `a: b c`, and not edges such as `chr1:5 chr2:7`.
---@param sample nimber.Row[]
---@return boolean
function adjacency.has_colons(sample)
  local heads, firsts, is_clear = {}, {}, false
  for _, row in ipairs(sample) do
    local head, tail = grammar.COLON:match(row.text)
    if not head then return false end
    is_clear = is_clear or not tail:find "^%S" or not row.text:find "[%s,;|]"
    heads[head], firsts[tail:match "^[[({]?([^%s,;|]*)"] = true, true
  end
  for first in pairs(is_clear and {} or firsts) do
    if not heads[first] then return false end
  end
  return true
end

--- Whether each vertex begins exactly one row, as networkx writes them. Rows of one width may also
--- be edges with weights or numbers, so they must list each edge at both ends, and have no third
--- cell as their last.
---@param rows nimber.Rows
---@return boolean
function adjacency.is_list(rows)
  local is_from_networkx, sample = rows.text:find "^#[^\n]*\n# GMT %a+ %a+" ~= nil, rows.sample
  local is_wide, has_no_degree = false, true
  for _, row in ipairs(sample) do
    is_wide, has_no_degree = is_wide or #row > 2, has_no_degree and row[2] == "0" and #row == 2
  end
  if is_from_networkx and (has_no_degree or rows.text:find "[%s,]{['}]") then
    advice.refuse(nil, doubts.MULTILINE)
  end
  if is_from_networkx or not is_wide or sample.is_even and sample[1].width == 3 then
    return is_from_networkx
  end
  local is_head, one_way = {}, {}
  for row in rows:each() do
    for index, text in ipairs(row.kind == "remark" and {} or row) do
      if index == 1 and is_head[text] then return false end
      is_head[text] = index == 1 or is_head[text] or false
      local pair = sample.is_even
        and text ~= row[1]
        and (text < row[1] and text .. "\0" .. row[1] or row[1] .. "\0" .. text)
      if pair then one_way[pair] = not one_way[pair] or nil end
    end
  end
  for _, has_row in pairs(is_head) do
    if not has_row then return false end
  end
  return not next(one_way)
end

--- The vertex before the colon, and those after it. A neighbour without a row of its own must
--- look like one vertex.
---@param row nimber.Row
---@param rows nimber.Rows
---@param heads table<string, boolean>
---@return string[]
local function split_at_colon(row, rows, heads)
  local head, tail = grammar.COLON:match(row.text)
  local separator = rows.reading.separator or heads[" "] and "comma" or "mixed"
  local cells = head and rows:split(tail, separator)
    or advice.refuse(row, "this is not a vertex, a colon and its neighbours", advice.omit(row))
  for _, name in ipairs(cells) do
    local is_odd = name:find "[][(){}:= ]" or cell.is_number(name) ~= cell.is_number(head)
    if is_odd and name ~= "" and not heads[name] and not tail:find('"' .. name .. '"', 1, true) then
      advice.doubt(rows.reading, row, advice.show(name) .. " may be more than a vertex")
    end
  end
  return table.move(cells, 1, #cells, 2, { head })
end

---@param rows nimber.Rows
---@param sketch nimber.Sketch
---@param has_colons boolean
function adjacency.read(rows, sketch, has_colons)
  local heads, first = {}, rows.sample[1]
  rows.top = rows.reading.heading and 1 or 0
  if has_colons then
    for row in rows:each() do
      local head = grammar.COLON:match(row.text) or ""
      heads[head], heads[" "] = true, heads[" "] or head:find " " ~= nil
    end
    if
      rows.reading.heading == nil and heading.has_title_word { (grammar.COLON:match(first.text)) }
    then
      local skip = ("--skip %d if it is a title"):format(first.line)
      advice.refuse(
        first,
        "this may be a title or a vertex",
        skip,
        "--no-heading if it is a vertex"
      )
    end
  elseif first.text:find "^%b()." then
    advice.refuse(first, "in an adjacency list, names such as (0, 1) need quotes")
  end
  for row in has_colons and rows:each() or rows:body {} do
    if row.kind ~= "remark" and (rows.top == 0 or row.line > first.line) then
      local cells = has_colons and split_at_colon(row, rows, heads) or row
      local from = sketch:vertex(cells[1], row)
        or advice.refuse(row, "its first cell is empty", advice.omit(row))
      for index = 2, #cells do
        local to = sketch:vertex(cells[index], row)
        if to then sketch:join_once(from, to) end
      end
    end
  end
end

return adjacency
