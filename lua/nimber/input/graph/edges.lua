--- Lists of edges, in which a row has the two ends of an edge, or one vertex.
local advice = require "nimber.input.advice"
local cell = require "nimber.input.cell"
local columns = require "nimber.input.graph.columns"
local doubts = require "nimber.input.graph.doubts"

---@class nimber.EdgeList
---@field rows nimber.Rows
---@field sketch nimber.Sketch
---@field ends integer[]
---@field width number
---@field first nimber.Row
---@field listed integer the rows that are edges
---@field uses integer[] how many of them have each vertex
---@field lines integer[] where each vertex first occurs
---@field remarks nimber.Row[] the rows that were taken for comments
---@field has_attributes? boolean whether networkx has written them, in braces
---@field unfilled? nimber.Row the first that lacks its second end

--- A row without both ends adds at most a vertex.
---@param list nimber.EdgeList
---@param row nimber.Row
local function check_short(list, row)
  local sketch, from, to = list.sketch, row[list.ends[1]] or "", row[list.ends[2]]
  if row.width == 1 then
    local is_odd = row[1]:find "[^%w%s_.'\128-\255-]" or row[1]:find "\xE2[\x86-\x9F]"
    if is_odd and not row.text:find '^%s*"' and not sketch.reading.separator then
      sketch:doubt(row, "this is not understood as an edge", advice.omit(row))
    end
  elseif sketch.missing[""] or sketch.missing[from] or sketch.missing[to or ""] then
    return
  elseif from == "" or to == "" and not list.rows.heading then
    local flag = "--missing '' if such a row has at most a vertex"
    advice.refuse(row, "an end of the edge is empty", flag, advice.omit(row))
  else
    list.unfilled = list.unfilled or row
  end
end

---@param list nimber.EdgeList
---@param row nimber.Row
---@param from string?
---@param to string?
local function add_edge(list, row, from, to)
  local sketch, uses, lines = list.sketch, list.uses, list.lines
  local u, v = sketch:vertex(from, row), sketch:vertex(to, row)
  for vertex = #uses + 1, sketch.graph.vertices do
    uses[vertex], lines[vertex] = 0, row.line
  end
  if not (u and v) then return check_short(list, row) end
  if sketch.kind == "directed" then
    local text = row.text
    local is_two_way = text:find("Undirected", 1, true)
      or text:find("<->", 1, true)
      or text:find "↔"
    if is_two_way then sketch:check_direction(row) end
  end
  sketch:join(u, v)
  u, v = sketch.graph.numbers[u], sketch.graph.numbers[v]
  uses[u], uses[v], list.listed = uses[u] + 1, uses[v] + 1, list.listed + 1
end

--- Arrows may go on, as in a -> b -> c. A row that is too wide is refused last, since counts at the
--- top could explain it.
---@param list nimber.EdgeList
local function add_rows(list)
  local header, too_wide = list.rows.heading, nil
  local from, to = list.ends[1], list.ends[2]
  local has_paths = list.rows.separator == "arrow" and list.width == 2 and not header
  for row in list.rows:body(list.remarks) do
    list.first = list.first or row
    if not header and #row > 1 and row[#row]:find "^{%s*['\"}]" then
      if #row == 2 then advice.refuse(row, doubts.MULTILINE) end
      row[#row], list.has_attributes = nil, true
    end
    too_wide = too_wide or #row > list.width and not has_paths and row
    if too_wide and (header or #list.first > 2 or not cell.integer(list.first[1])) then break end
    add_edge(list, row, row[row.width == 1 and 1 or from], row[to])
    for index = 3, has_paths and #row or 0 do
      add_edge(list, row, row[index - 1], row[index])
    end
  end
  if not too_wide then return end
  if too_wide[list.width + 1]:find "^#" and not list.rows.reading.comments then
    advice.refuse(too_wide, "the # may begin a comment", "--comments all if it does")
  end
  if not header and #list.first <= 2 then doubts.check_counts(list, " --columns 1,2") end
  local cause = "no heading says what its %d cells are, and they are no row of a square matrix"
  advice.refuse(
    too_wide,
    header and "it has more cells than the heading" or cause:format(#too_wide),
    advice.columns(list.ends, too_wide, "the ends of its edge"),
    advice.columns({ list.ends[1] + 1, list.ends[2] + 1 }, too_wide, "they"),
    header and advice.omit(too_wide) or "--format adjacency if it is a vertex and its neighbours"
  )
end

--- A file from a contest opens with the numbers of vertices and perhaps of edges, on one line or
--- two. Its vertices are numbered from 1, unless there is a vertex 0.
---@param list nimber.EdgeList
local function add_counted(list)
  local rows, sketch, graph = list.rows, list.sketch, list.sketch.graph
  local row, second = table.unpack(rows.sample, rows.top + 1, rows.top + 2)
  local last = #row == 1 and second and #second == 1 and second or row
  local edges = cell.integer(last == row and (row[2] or "") or last[1])
  local vertices, title = doubts.count_in_titles(rows)
  if title then
    row, last, edges = title, title, nil
  else
    vertices = cell.integer(row[1]) or advice.refuse(row, "this is not a number of vertices")
    rows.top = rows.top + (last == row and 1 or 2)
  end
  list.width = math.huge
  add_rows(list)
  if edges then sketch:check_count(row, edges, list.listed) end
  local lowest = graph.numbers[0] and 0 or 1
  if graph.vertices < vertices then sketch:add_range(lowest, lowest + (vertices - 1.0), row) end
  if graph.vertices ~= vertices then
    local skip = ("--skip %d if the edges have all the vertices"):format(last.line)
    advice.refuse(row, ("the vertices are not %d..%d"):format(lowest, lowest + vertices - 1), skip)
  end
end

---@param rows nimber.Rows
---@param sketch nimber.Sketch
return function(rows, sketch)
  local list = { rows = rows, sketch = sketch, listed = 0, uses = {}, lines = {}, remarks = {} }
  list.ends, list.width = columns.find(rows, sketch.kind == "directed")
  if rows.reading.format == "contest" and rows.sample[rows.top + 1] then
    return add_counted(list)
  end
  add_rows(list)
  doubts.check(list)
  if rows.top > 0 and not (rows.heading and columns.named(rows.heading)) then
    sketch.note(("the edges are taken to start after line %d"):format(rows.sample[rows.top].line))
  end
  if list.unfilled then
    local message = "line %d has an empty cell; each such line is read as a vertex, not as an edge"
    sketch.note(message:format(list.unfilled.line))
  end
end
