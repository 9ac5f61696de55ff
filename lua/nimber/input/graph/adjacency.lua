--- Adjacency lists, in which a row has a vertex and then all its neighbours.
local advice = require "nimber.input.advice"
local cell = require "nimber.input.cell"
local grammar = require "nimber.input.grammar"
local heading = require "nimber.input.graph.heading"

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
    advice.refuse(nil, "this is networkx's multi-line adjacency list, which is not read")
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
---@param heads table<string, boolean>
---@return string[]
local function split_at_colon(row, rows, sketch, heads)
  local head, tail = grammar.COLON:match(row.text)
  if not head then advice.refuse(row, "the other lines have a colon", advice.omit(row)) end
  local separator = sketch.reading.separator or "mixed"
  local whole = rows:split(tail, "comma")
  local cells = whole and #whole == 1 and heads[whole[1]] and whole or rows:split(tail, separator)
  if not cells then advice.refuse(row, "a quote is not closed", advice.omit(row)) end
  local is_spaced = whole and #cells > #whole and not tail:find '[;|\t"]'
  if is_spaced and #cells > 1 and not whole[1]:find " " then cells = whole end
  for _, name in ipairs(cells) do
    if name ~= "" and not heads[name] and not tail:find('"' .. name .. '"', 1, true) then
      if heads.has_spaces and is_spaced and not sketch.reading.separator then
        local one, many =
          "--separator comma if it is one name", "--separator space if it is several"
        advice.refuse(row, "a name may have a space in it", one, many)
      elseif
        name:find "[][(){}:=]"
        or name:find " %d"
        or cell.is_number(name) ~= cell.is_number(head)
      then
        sketch:doubt(
          row,
          advice.show(name) .. " may hold a weight; only neighbours follow the colon"
        )
      end
    end
  end
  return table.move(cells, 1, #cells, 2, { head })
end

---@param rows nimber.Rows
---@param sketch nimber.Sketch
---@param has_colons boolean
function adjacency.read(rows, sketch, has_colons)
  local heads, first = {}, rows.sample[1]
  for row in has_colons and rows:each() or function() end do
    local head = grammar.COLON:match(row.text) or ""
    heads[head], heads.has_spaces = true, heads.has_spaces or head:find " " ~= nil
  end
  if
    has_colons
    and heading.has_title_word { grammar.COLON:match(first.text) }
    and sketch.reading.heading == nil
  then
    local skip = ("--skip %d if it is a title"):format(first.line)
    advice.refuse(first, "this may be a title or a vertex", skip, "--no-heading if it is a vertex")
  end
  for row in rows:each() do
    if row.kind ~= "remark" and not (sketch.reading.heading and row.line == first.line) then
      -- Among vertices such as (0, 1), those brackets are not round a row.
      local is_pair = first.text:find "^%b()." and row.text:find "^%b()$"
      if not (has_colons or is_pair) then rows:check(row) end
      local cells = has_colons and split_at_colon(row, rows, sketch, heads)
        or is_pair and { row.text }
        or row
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
