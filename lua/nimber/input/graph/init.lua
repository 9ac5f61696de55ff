--- The bytes of a graph file, in any of the formats that are read, for any graph game.
local adjacency = require "nimber.input.graph.adjacency"
local advice = require "nimber.input.advice"
local cell = require "nimber.input.cell"
local grammar = require "nimber.input.grammar"
local graph6 = require "nimber.input.graph6"
local graphs = require "nimber.graph"
local matrix = require "nimber.input.graph.matrix"

-- Each is known by the start of a line, in lower case.
local OTHER_FORMATS = {
  { "GraphML", "<graphml" },
  { "GEXF", "<gexf" },
  { "GML", "graph%s*%[%s+%a+ " },
  { "Pajek", "%*vertices" },
  { "Matrix Market", "%%+matrixmarket" },
  { "LEDA", "leda%.graph" },
  { "JSON", '[[{]*%s*"%w+"%s*:%s*[[{]%s*[[{]' },
  { "JSON", '%[?%s*{%s*"[^"\n]*"%s*:' },
  { "a list of pairs on one line", "%[?[[(][^][()\n]*[])], ?[[(][^\n]*[])], ?[[(]" },
  { "a list of pairs on one line", "%[[[(][^][()\n]*[])], ?[[(]" },
  { "XML", "<%?xml" },
}
local FORMATS = cell.set "edges contest adjacency matrix dimacs dot graph6"
local SEARCHED_BYTES = 4096

---@param text string
---@return string? format if the text declares one
local function declared_format(text)
  if grammar.DOT:match(text) then return "dot" end
  local start = "\n" .. text:sub(1, SEARCHED_BYTES):lower():gsub("%?>", "?>\n")
  for _, format in ipairs(OTHER_FORMATS) do
    if start:find("\n[ \t]*" .. format[2]) then
      local fix = "save it as an edge list, graph6, DIMACS or DOT"
      advice.refuse(nil, ("this is %s, which is not read; %s"):format(format[1], fix))
    end
  end
  local count = 0
  for line in text:gmatch "[^\n]+" do
    if grammar.DIMACS_PROBLEM:match(line) then return "dimacs" end
    count = count + (grammar.DIMACS_LINE:match(line) == "c" and 0 or 1)
    if count > 10 then break end
  end
end

---@param sample nimber.Row[]
---@return boolean
local function is_graph6(sample)
  local word = sample[1].text:gsub("^>>%a+6<<", ""):match "^%s*(%S*)%s*$" or ""
  if #sample > 1 then return graph6.fits(word) and graph6.fits(sample[2].text) end
  return graph6.fits(word) or word:find "^[:;&]?[?-~][?-~]+$" ~= nil and not word:find "^%a+|?%a*$"
end

---@param sample nimber.Row[]
---@param sketch nimber.Sketch
local function read_graph6(sample, sketch)
  if #sample > 1 then
    local edges = "--format edges if each line is one vertex"
    advice.refuse(
      sample[2],
      "a file of graph6 must hold one graph; `nimber sweep` takes many",
      edges
    )
  end
  local graph = graph6.read(sample[1].text:match "%S+")
  sketch:add_range(1, graph.vertices, sample[1])
  for _, edge in ipairs(graph.edges) do
    sketch:join(edge[1], edge[2])
  end
end

---@param text string
---@param sketch nimber.Sketch
local function read(text, sketch)
  local reading = sketch.reading
  if reading.format and not FORMATS[reading.format] then
    advice.refuse(nil, ("there is no format %s"):format(reading.format))
  end
  local format = reading.format or declared_format(text)
  if format == "dot" or format == "dimacs" then
    return require("nimber.input.graph." .. format)(text, sketch)
  end
  local rows = require "nimber.input.rows"(text, function() end, grammar.GRAPHS, reading)
  sketch.missing = rows.missing
  local is_open = not format and not reading.columns
  if rows.sample[1] then
    if format == "graph6" or is_open and is_graph6(rows.sample) then
      return read_graph6(rows.sample, sketch)
    elseif (is_open or format == "adjacency") and adjacency.has_colons(rows.sample) then
      return adjacency.read(rows, sketch, true)
    end
    rows:choose()
    if (is_open or format == "matrix") and matrix(rows, sketch) then return end
    if format == "adjacency" or is_open and adjacency.is_list(rows) then
      return adjacency.read(rows, sketch, false)
    end
  end
  require "nimber.input.graph.edges"(rows, sketch)
end

--- Numbers are put in order, and names stay in the order in which they first occur.
---@param graph nimber.Multigraph
---@return nimber.Graph
local function simplified(graph)
  local names, place, is_numeric = table.move(graph.names, 1, graph.vertices, 1, {}), {}, true
  for _, name in ipairs(names) do
    is_numeric = is_numeric and math.type(name) ~= nil
  end
  if is_numeric then table.sort(names) end
  local edges, seen, is_renamed = {}, {}, false
  for index, name in ipairs(names) do
    place[graph.numbers[name]], is_renamed = index, is_renamed or name ~= index
  end
  for edge, from in ipairs(graph.from) do
    local u, v = place[from], place[graph.to[edge]]
    if not seen[u << 32 | v] then table.insert(edges, { u, v }) end
    seen[u << 32 | v] = true
  end
  return graphs.check { vertices = #names, edges = edges, names = is_renamed and names or nil }
end

---@param bytes string
---@param name string the file's, for messages
---@param note? fun(message: string) is told of what was read, but may be a mistake
---@param reading? nimber.Reading
---@param kind? nimber.GraphKind by default simple
---@return nimber.Graph|nimber.Multigraph
return function(bytes, name, note, reading, kind)
  return advice.naming(name, function()
    local sketch =
      require "nimber.input.graph.sketch"(kind or "simple", reading or {}, note or function() end)
    local pieces = { bytes }
    local more = require "nimber.input.lines"(function()
      return table.remove(pieces)
    end, sketch.reading)
    read((more() or "") .. (more() or ""), sketch)
    return sketch.kind == "simple" and simplified(sketch.graph) or sketch.graph
  end)
end
