--- Rows of a list of edges that may be something else: a title, a heading, counts or a total.
local advice = require "nimber.input.advice"
local cell = require "nimber.input.cell"
local columns = require "nimber.input.graph.columns"
local heading = require "nimber.input.heading"

local doubts = { MULTILINE = "this is networkx's multi-line adjacency list, which is not read" }

local LAST_WORDS = cell.set "total totals sum end eof"
local HEADING = "--heading if it names the columns"

---@param name string|integer
---@return string
local function shape(name)
  if type(name) == "number" then return "number" end
  return name:find "^%a$" and "letter" or name:find "^%a+_?%d+$" and "code" or "word"
end

--- The ends of a row that no other edge has, and whether one of them looks like no other vertex.
---@param list nimber.EdgeList
---@param row nimber.Row
---@return (string|integer)[]
---@return boolean
local function strays(list, row)
  local graph, found, shapes = list.sketch.graph, {}, {}
  local own = (row[list.ends[2]] or "") ~= "" and 1 or 0
  for _, place in ipairs(row.width == 1 and { 1 } or list.ends) do
    local name = cell.integer(row[place] or "") or row[place] or ""
    if graph.numbers[name] and list.uses[graph.numbers[name]] <= own then
      found[#found + 1], shapes[shape(name)] = name, true
    end
  end
  for _, name in ipairs(graph.names) do
    if not next(shapes) then break end
    if name ~= found[1] and name ~= found[2] then shapes[shape(name)] = nil end
  end
  return found, next(shapes) ~= nil
end

--- Titles stay out, where the advice would bring them back.
---@param list nimber.EdgeList
---@param flags string
---@return string
local function below_titles(list, flags)
  local last = list.rows.sample[list.rows.top]
  return (last and ("--skip %d "):format(last.line) or "") .. flags
end

--- Whether the first cell of a row could be the number of the other rows' vertices.
---@param list nimber.EdgeList
---@param row nimber.Row
---@return boolean
local function may_count_vertices(list, row)
  local graph, new = list.sketch.graph, strays(list, row)
  local n, others = cell.integer(row[list.ends[1]] or "") or 0, graph.vertices - #new
  for index = list.rows.top + 1, list.rows.top + 2 do
    local lone = list.rows.sample[index]
    others = others - (lone and lone ~= row and lone.width == 1 and #strays(list, lone) or 0)
  end
  if n < math.max(others, 1) or row.text:find "[-\xE2]" then return false end
  for _, name in ipairs(n > others and n ~= new[1] and graph.names or {}) do
    if type(name) == "number" and name > n and name ~= new[#new] then return false end
  end
  return true
end

--- Refuses a first pair that may count the vertices and the edges, and lone cells above it that
--- may be counts or a title.
---@param list nimber.EdgeList
---@param also string flags that the edges below would need
function doubts.check_counts(list, also)
  local sample, top, lone, listed = list.rows.sample, list.rows.top, 0, list.listed
  while sample[top + lone + 1] and sample[top + lone + 1].width == 1 do
    lone = lone + 1
  end
  local pair = sample[top + lone + 1]
  if not pair or lone > 2 or list.rows.reading.heading == false then return end
  local contest = "--format contest if it gives the number of vertices, and perhaps of edges"
  local edge = below_titles(list, "--no-heading" .. also .. " if it is part of the graph")
  local n, m = cell.integer(pair[list.ends[1]] or ""), cell.integer(pair[list.ends[2]] or "")
  if n and m and may_count_vertices(list, pair) then
    -- In the format of METIS a line follows for each vertex.
    local is_metis = n > 2 and n == #sample - top - lone - 1 and listed <= n
    if is_metis or m == listed - 1 or m < listed and m == list.sketch:count_distinct(2) then
      local skip = lone > 0 and ("--skip %d "):format(pair.line - 1) or ""
      local cause = "this may be an edge, or the counts of vertices and edges"
      advice.refuse(pair, cause, skip .. contest, edge)
    end
  end
  for index = top + 1, top + lone do
    local row = sample[index]
    local count, is_new = cell.integer(row[1]), strays(list, row)[1] ~= nil
    local skip = ("--skip %d if it is to be left out"):format(row.line)
    if not count then
      if is_new then advice.refuse(row, "this may be a title or a vertex", skip, edge) end
    elseif
      count > list.sketch.graph.vertices
      or is_new and (count == listed or may_count_vertices(list, row))
    then
      advice.refuse(row, "this may be a vertex or a count", contest, skip, edge)
    end
  end
end

--- Any two words may be a heading or a title, unless the other edges show that they are vertices.
---@param list nimber.EdgeList
local function check_first(list)
  local row = list.first
  local new, is_odd = strays(list, row)
  local is_apart = #new == 2
    and type(new[1]) == "string"
    and not heading.is_series(list.sketch.graph.names)
  if
    list.listed == 0
    and row.width == 1
    and not list.rows.reading.format
    and not row[1]:find "^%a$"
  then
    local cause = "no line holds an edge, and this is neither graph6 nor a row of a square matrix"
    advice.refuse(row, cause, "--format edges if each line is one vertex")
  elseif list.listed > 1 and #row > 1 and (is_odd or is_apart or heading.has_title_word(new)) then
    advice.refuse(
      row,
      "this may be a heading, a title or an edge",
      below_titles(list, HEADING),
      ("--skip %d if it is a title"):format(row.line),
      below_titles(list, "--no-heading if it is an edge")
    )
  end
  local has_plain_start = list.rows:has_below(list.rows.top, function(text, column)
    return column == 1
      and not (text:find "^%w%w?%-%w%w?$" or list.listed == 1 and text:find "^[[({].*,")
  end)
  if not has_plain_start then
    list.sketch:doubt(row, advice.show(row[1]) .. " may be an edge itself")
  end
end

--- `#chess,cy` may be an edge, and in `a -> b 5` or `a -> b c` the second name may be two things.
---@param list nimber.EdgeList
local function check_names(list)
  local graph, separator = list.sketch.graph, list.rows.separator
  local is_delimited = separator ~= "space" and type(graph.names[1]) ~= "number"
  for _, row in ipairs(list.remarks) do
    local u, v = row[list.ends[1]] or "", row[list.ends[2]] or " "
    local is_like = graph.numbers[u] or graph.numbers[v] or is_delimited and not v:find " "
    if is_like and #row <= list.width and not columns.named(row) then
      local all, spaced = "--comments all if it is a comment", "--comments spaced if it is an edge"
      advice.refuse(row, "this may be a comment or an edge", all, spaced)
    end
  end
  for _, name in ipairs((separator == "arrow" or separator == "hyphen") and graph.names or {}) do
    local word = type(name) == "string" and name:match "^([^%s:]+)[%s:]"
    if word and (graph.numbers[word] or cell.integer(word) or name:find "[:=]") then
      list.sketch:doubt(nil, advice.show(tostring(name)) .. " may be a vertex and something more")
    end
  end
end

--- A word that only one row has may come from a title or a total: if it is a listed one, or if it
--- stands among numbers.
---@param list nimber.EdgeList
---@param is_open boolean whether nothing says that the rows are edges
local function check_words(list, is_open)
  local names = list.sketch.graph.names
  local has_numbers = is_open and type(names[1]) == "number"
  for vertex, name in ipairs(names) do
    if list.uses[vertex] <= 1 and type(name) == "string" and (has_numbers or #name < 13) then
      local word = name:lower():gsub("^grand ", ""):gsub(":$", "")
      local is_last = LAST_WORDS[word] and (word ~= "end" or list.uses[vertex] == 0)
      if is_last or is_open and heading.TITLES[word] or has_numbers and word:find "%a.*%a" then
        local row = { line = list.lines[vertex], text = name }
        list.sketch:doubt(row, "this may be part of a title or a total", advice.omit(row))
      end
    end
  end
end

--- The number of vertices that a title such as `n = 5` states, and that title.
---@param rows nimber.Rows
---@return integer?
---@return nimber.Row?
function doubts.count_in_titles(rows)
  for index = 1, rows.top do
    local text = rows.sample[index].text:lower():gsub("nodes", "vertices")
    local count = text:match "%f[%d](%d+) *vertices"
      or text:match "vertices%W+(%d+)"
      or text:match "^[np]%W+(%d+)"
    if count then return cell.integer(count), rows.sample[index] end
  end
end

---@param list nimber.EdgeList
function doubts.check(list)
  local header, reading, graph = list.rows.heading, list.rows.reading, list.sketch.graph
  check_names(list)
  if not list.first then advice.refuse(nil, "there is no graph in it") end
  for _, text in ipairs(header and #header == 2 and not reading.heading and header or {}) do
    if graph.numbers[text] then
      local cause = ("this may be a heading, but %s is also a vertex"):format(advice.show(text))
      advice.refuse(header, cause, HEADING, "--no-heading if it is an edge")
    end
  end
  local count, title = doubts.count_in_titles(list.rows)
  if title and count and count > graph.vertices then
    local skip = ("--skip %d if the edges have all the vertices"):format(title.line)
    advice.refuse(
      title,
      "the edges have fewer vertices",
      "--format contest if it counts them",
      skip
    )
  end
  local is_open = not header and reading.heading ~= false and not list.has_attributes
  if is_open then
    doubts.check_counts(list, "")
    check_first(list)
  end
  check_words(list, is_open)
end

return doubts
