--- Lists of edges, in which a row has the two ends of an edge, or one vertex.
local advice = require "nimber.input.advice"
local cell = require "nimber.input.cell"
local columns = require "nimber.input.columns"
local doubts = require "nimber.input.graph.doubts"
local heading = require "nimber.input.graph.heading"

---@class nimber.EdgeList: nimber.EdgeLayout
---@field rows nimber.Rows
---@field sketch nimber.Sketch
---@field ends integer[]
---@field first? nimber.Row
---@field last? nimber.Row
---@field listed integer the rows that are edges
---@field remarks nimber.Row[] those that were taken for comments
---@field unfilled integer[] the lines that lack a second end
---@field has_attributes? boolean whether networkx has written them

--- Without a heading the ends are the first two columns that hold anything. A third is ignored if
--- it holds fractions, or numbers beside names.
---@param list nimber.EdgeList
local function settle_columns(list)
  local sample, used, places = list.rows.sample, {}, {}
  for index = list.top + 1, #sample do
    for place, text in ipairs(sample[index]) do
      used[place] = used[place] or text ~= ""
    end
  end
  for place = 1, #used + 3 do
    places[#places + 1] = used[place] ~= false and place or nil
  end
  local has_fraction, has_names = false, true
  for index = list.top + 1, #sample do
    local row = sample[index]
    local u, v, weight = row[places[1]] or "", row[places[2]] or "", row[places[3]] or ""
    has_fraction = has_fraction or weight:find "[.,]" and not (cell.integer(weight) and u:find "%.")
    has_names = has_names and not cell.is_number(u) and not cell.is_number(v)
  end
  local has_weights = (has_fraction or has_names)
    and columns.has_numbers(sample, list.top, places[3])
  list.ends = list.ends or { places[1], places[2] }
  list.width = list.width or places[has_weights and 3 or 2]
end

--- networkx writes the attributes of an edge after it, in braces.
---@param list nimber.EdgeList
---@param row nimber.Row
---@return boolean
local function is_too_wide(list, row)
  if list.heading then return #row > list.width end
  if #row > 1 and row[#row]:find "^{%s*['\"}]" then
    if #row == 2 then
      advice.refuse(row, "this is networkx's multi-line adjacency list, which is not read")
    end
    row[#row], list.has_attributes = nil, true
  end
  return #row > list.ends[2]
    and (#row > list.width or not cell.is_number(row[#row]) and not cell.is_missing(row[#row]))
end

--- Arrows may go on, as in a -> b -> c.
---@param list nimber.EdgeList
---@param row nimber.Row
---@param is_path boolean
local function add_row(list, row, is_path)
  local sketch, from, to = list.sketch, list.ends[1], list.ends[2]
  if row.width == 1 then
    list.rows:check(row)
    sketch:vertex(row[1], row)
    return doubts.check_lone(row, sketch)
  end
  local u, v = sketch:vertex(row[from], row), sketch:vertex(row[to], row)
  if u and v then
    local is_two_way = is_path and (row.text:find "<%->" or row.text:find "↔") ~= nil
    if #row > 2 and row.text:find "%f[%w]Undirected%f[%W]" then sketch:check_direction(row) end
    sketch:join(u, v, is_two_way)
    for index = 3, is_path and #row or 0 do
      u, v = v, sketch:vertex(row[index], row) or advice.refuse(row, "an arrow has no end")
      sketch:join(u, v, is_two_way)
    end
    list.listed = list.listed + 1
  elseif (row[from] or "") == "" or row[to] == "" and not list.heading then
    local flag = "--missing '' if such a row has at most a vertex"
    if not sketch.missing[""] then
      advice.refuse(row, "an end of the edge is empty", flag, advice.omit(row))
    end
  elseif u and not sketch.missing[row[to] or ""] then
    table.insert(list.unfilled, row.line)
  end
end

--- Goes on past a row that is too wide, if counts at the top could explain it.
---@param list nimber.EdgeList
---@param is_picked boolean whether other columns are known not to matter
local function add_rows(list, is_picked)
  local rows, header, too_wide = list.rows, list.heading, nil
  local after = list.top > 0 and rows.sample[list.top].line or 0
  local is_path = rows.separator == "arrow" and not header and not is_picked
  for row in rows:each() do
    if row.kind == "remark" and not cell.is_missing(row[1]) then
      list.remarks[#list.remarks + 1] = #row > 1 and row or nil
    elseif row.line > after and not (header and row.text == header.text) then
      list.first, list.last = list.first or row, row
      if is_too_wide(list, row) and not is_picked and not is_path then
        too_wide = too_wide or row
      end
      if too_wide and (header or not cell.integer(list.first[1]) or #list.first > 2) then break end
      add_row(list, row, is_path)
    end
  end
  if not too_wide then return end
  if not header and #list.first <= 2 then doubts.check_counts(list, " --columns 1,2") end
  local cause = "no heading says what its %d cells are, and they are no row of a square matrix"
  advice.refuse(
    too_wide,
    header and "it has more cells than the heading" or cause:format(#too_wide),
    columns.advise(list.ends, too_wide, "the ends of its edge"),
    columns.advise({ list.ends[1] + 1, list.ends[2] + 1 }, too_wide, "they"),
    header and advice.omit(too_wide) or "--format adjacency if it is a vertex and its neighbours"
  )
end

--- A file from a contest opens with the numbers of vertices and perhaps of edges, on one line or
--- two. Its vertices are numbered from 1, unless there is a vertex 0.
---@param list nimber.EdgeList
local function add_counted(list)
  local sketch, graph = list.sketch, list.sketch.graph
  local row, second = table.unpack(list.rows.sample, list.top + 1, list.top + 2)
  local is_split = #row == 1 and second and #second == 1
  local vertices = cell.integer(row[1]) or advice.refuse(row, "this is not a number of vertices")
  local edges = cell.integer(is_split and second[1] or row[2] or "")
  list.top, list.ends, list.width = list.top + (is_split and 2 or 1), list.ends or { 1, 2 }, 2
  add_rows(list, true)
  if edges then sketch:check_count(row, edges, list.listed) end
  local lowest = graph.numbers[0] and 0 or 1
  if graph.vertices < vertices then sketch:add_range(lowest, lowest + (vertices - 1.0), row) end
  if graph.vertices ~= vertices then
    local skip = ("--skip %d if the edges have all the vertices"):format(
      (is_split and second or row).line
    )
    advice.refuse(row, ("the vertices are not %d..%d"):format(lowest, lowest + vertices - 1), skip)
  end
end

---@param rows nimber.Rows
---@param sketch nimber.Sketch
return function(rows, sketch)
  local list = heading.find(rows.sample, sketch) --[[@as nimber.EdgeList]]
  list.rows, list.sketch, list.listed, list.remarks, list.unfilled = rows, sketch, 0, {}, {}
  if sketch.reading.format == "contest" and rows.sample[list.top + 1] then
    return add_counted(list)
  end
  settle_columns(list)
  add_rows(list, sketch.reading.columns ~= nil)
  doubts.check(list)
  if sketch.graph.vertices == 0 then advice.refuse(nil, "there is no graph in it") end
  if list.top > 0 and not (list.heading and heading.ends(list.heading)) then
    sketch.note(("the edges are taken to start after line %d"):format(rows.sample[list.top].line))
  end
  if list.unfilled[1] then
    local more = list.unfilled[2] and (", and so do %d more"):format(#list.unfilled - 1) or ""
    local message = "line %d has an empty cell%s; such a line is read as a vertex, not as an edge"
    sketch.note(message:format(list.unfilled[1], more))
  end
end
