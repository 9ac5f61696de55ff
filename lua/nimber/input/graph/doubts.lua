--- Rows of a list of edges that may be something else: a title, a heading, counts or a total.
local advice = require "nimber.input.advice"
local cell = require "nimber.input.cell"
local columns = require "nimber.input.columns"
local heading = require "nimber.input.graph.heading"

local doubts = {}

local LAST_WORDS = columns.set "total totals sum grandtotal end eof"
local HEADING, EDGE = "--heading if it names the columns", "--no-heading if it is an edge"

--- A name on a line of its own may be an edge in a form that is not known.
---@param row nimber.Row
---@param sketch nimber.Sketch
function doubts.check_lone(row, sketch)
  local is_odd = row[1]:find "[^%w%s_.'\128-\255-]" or row[1]:find "\xE2[\x86-\x9F]"
  if is_odd and not row.text:find "^%s*[\"'(]" and not sketch.reading.separator then
    sketch:doubt(row, "this is not understood as an edge", advice.omit(row))
  end
end

---@param name string|integer
---@return string
local function shape(name)
  if type(name) == "number" then return "number" end
  return name:find "^%a$" and "letter" or name:find "^%a+_?%d+$" and "code" or "word"
end

--- The vertices of the edges, without those of so many rows at the start and at the end.
---@param list nimber.EdgeList
---@param before integer
---@param after integer
---@return { count: integer, largest: integer, lacks: fun(text: string?): boolean, boolean }
local function survey(list, before, after)
  local graph, has, shapes = list.sketch.graph, {}, {}
  local found, step = { count = 0, largest = 0 }, #graph.from >= 2 * list.listed and 2 or 1
  for edge = 1 + before * step, #graph.from - after * step do
    has[graph.from[edge]], has[graph.to[edge]] = true, true
  end
  for vertex in pairs(has) do
    local name = graph.names[vertex]
    found.count, shapes[shape(name)] = found.count + 1, true
    if type(name) == "number" then found.largest = math.max(found.largest, name) end
  end
  --- Whether a cell names none of them, and whether it also looks like none of them.
  function found.lacks(text)
    local name = cell.integer(text or "") or text or ""
    local is_new = not has[graph.numbers[name] or false]
    return is_new, is_new and not shapes[shape(name)]
  end
  return found
end

--- The flag that keeps the titles out, for advice that would bring them back.
---@param list nimber.EdgeList
---@return string
local function titles(list)
  return list.top > 0 and ("--skip %d "):format(list.rows.sample[list.top].line) or ""
end

--- Refuses a first pair that may count the vertices and the edges, and lone cells above it that
--- may be counts or a title.
---@param list nimber.EdgeList
---@param also string flags that the edges below would need
function doubts.check_counts(list, also)
  local sample, at = list.rows.sample, list.top + 1
  while sample[at] and sample[at].width == 1 do
    at = at + 1
  end
  local row, lone = sample[at], at - list.top - 1
  if not row or lone > 2 or list.sketch.reading.heading == false then return end
  local contest = "--format contest if it gives the number of vertices, and perhaps of edges"
  local edge = titles(list) .. "--no-heading" .. also .. " if it is part of the graph"
  local n, m = cell.integer(row[list.ends[1]] or ""), cell.integer(row[list.ends[2]] or "")
  if n and m and n > 0 and not row.text:find "[-\xE2]" and (m < list.listed or n == #sample - at) then
    local rest, cells = survey(list, 1, 0), 0
    for index = at + 1, #sample do
      cells = cells + #sample[index]
    end
    local fits = n >= rest.count
      and (n >= rest.largest or n == rest.count or rest.lacks(tostring(n)))
    if fits and (m == list.listed - 1 or m == list.sketch:count_distinct(2)) then
      contest = (lone > 0 and ("--skip %d "):format(row.line - 1) or "") .. contest
      advice.refuse(row, "this may be an edge, or the counts of vertices and edges", contest, edge)
    elseif n == #sample - at and cells == 2 * m and n >= rest.largest then
      advice.refuse(row, "this may begin the format of METIS, which is not read", edge)
    end
  end
  for index = list.top + 1, at - 1 do
    local all, first = survey(list, 0, 0), sample[index]
    local count, is_new = cell.integer(first[1]), all.lacks(first[1])
    local skip = ("--skip %d if it is to be left out"):format(first.line)
    if not count then
      if is_new then advice.refuse(first, "this may be a title or a vertex", skip, edge) end
    elseif
      is_new and (count >= all.count or count == list.listed)
      or count >= math.max(all.largest, all.count + 1)
    then
      advice.refuse(first, "this may be a vertex or a count", contest, skip, edge)
    end
  end
end

--- Any two words may be a heading or a title, unless the other edges show that they are vertices.
---@param list nimber.EdgeList
local function check_first(list)
  local row = list.first --[[@as nimber.Row]]
  local u, v = row[list.ends[1]] or "", row[list.ends[2]] or ""
  -- pandas calls two columns without names 0 and 1.
  if v == "" or list.listed < 2 or cell.integer(u) and cell.integer(v) and u .. v ~= "01" then
    return
  end
  local rest = survey(list, 1, 0)
  local is_u_new, is_u_odd = rest.lacks(u)
  local is_v_new, is_v_odd = rest.lacks(v)
  local is_title = heading.has_title_word { is_u_new and u or "", is_v_new and v or "" }
  local is_apart = is_u_new and is_v_new and not cell.integer(u)
  if
    is_u_odd
    or is_v_odd
    or is_title
    or is_apart and not columns.is_series(list.sketch.graph.names)
  then
    local skip = ("--skip %d if it is a title"):format(row.line)
    local cause = "this may be a heading, a title or an edge"
    advice.refuse(row, cause, titles(list) .. HEADING, skip, titles(list) .. EDGE)
  end
end

--- A heading of two cells may be an edge, and the row below any heading may hold units.
---@param list nimber.EdgeList
local function check_heading(list)
  local sketch, sample = list.sketch, list.rows.sample
  local row, first = sample[list.top], list.first --[[@as nimber.Row]]
  for _, text in ipairs(#row == 2 and not sketch.reading.heading and row or {}) do
    if sketch.graph.numbers[text] then
      local cause = ("this may be a heading, but %s is also a vertex"):format(advice.show(text))
      advice.refuse(row, cause, HEADING, "--no-heading if it is an edge")
    end
  end
  for column, text in ipairs(first) do
    local is_word = text ~= "" and not cell.is_number(text) and not cell.is_missing(text)
    local rest = is_word
      and columns.has_numbers(sample, list.top + 1, column)
      and survey(list, 1, 0)
    if rest and rest.lacks(first[list.ends[1]]) and rest.lacks(first[list.ends[2]]) then
      sketch:doubt(
        first,
        "it has a word above numbers, as a second heading would",
        advice.omit(first)
      )
    end
  end
end

--- The last row may be a total: it begins with such a word, or with any word below numbers.
---@param list nimber.EdgeList
local function check_last(list)
  local row = list.last --[[@as nimber.Row]]
  local word, has_edge = columns.key(row[1]), (row[list.ends[2]] or "") ~= ""
  local is_listed = LAST_WORDS[word] and not (has_edge and word == "end")
  local is_below_numbers = has_edge
    and word:find "%a%a"
    and not list.sketch.missing[row[1]]
    and list.ends[1] == 1
    and cell.integer(list.first[1])
  if not is_listed and not is_below_numbers then return end
  local is_new, is_odd = survey(list, 0, has_edge and 1 or 0).lacks(row[1])
  if is_listed and is_new or is_odd then
    list.sketch:doubt(row, "this may be a total or a closing remark", advice.omit(row))
  end
end

--- `#chess,cy` may be an edge, and in `a -> b 5` or `a -> b c` the second name may be two things.
---@param list nimber.EdgeList
local function check_names(list)
  local graph, separator = list.sketch.graph, list.rows.separator
  local is_delimited = separator ~= "space" and type(graph.names[1]) ~= "number"
  for _, row in ipairs(list.remarks) do
    local u, v = row[list.ends[1]] or "", row[list.ends[2]] or ""
    local is_like = graph.numbers[u] or graph.numbers[v] or is_delimited and not v:find " "
    if is_like and #row <= list.width and not heading.ends(row) then
      local all, spaced = "--comments all if it is a comment", "--comments spaced if it is an edge"
      advice.refuse(row, "this may be a comment or an edge", all, spaced)
    end
  end
  for _, name in ipairs((separator == "arrow" or separator == "hyphen") and graph.names or {}) do
    local word = type(name) == "string" and name:match "^([^%s:]+)[%s:]"
    if word and (graph.numbers[word] or cell.integer(word) or name:find "[:=]") then
      list.sketch:doubt(
        nil,
        ("%s may be the vertex %s and something more"):format(advice.show(name), word)
      )
    end
  end
end

---@param list nimber.EdgeList
function doubts.check(list)
  local first, reading = list.first, list.sketch.reading
  check_names(list)
  if not first then return end
  if list.heading then
    check_heading(list)
  elseif reading.heading ~= false and not list.has_attributes then
    doubts.check_counts(list, "")
    check_first(list)
    if
      list.listed == 0
      and first.width == 1
      and not reading.format
      and not first[1]:find "^%a$"
    then
      local cause = "no line holds an edge, and this is neither graph6 nor a row of a square matrix"
      advice.refuse(first, cause, "--format edges if each line is one vertex")
    end
  end
  if list.last ~= first then check_last(list) end
end

return doubts
