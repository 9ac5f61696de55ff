--- The text of a graph file: one graph in graph6, or a list of edges, one to a line.
local core = require "nimber.core"
local errors = require "nimber.errors"
local saved_text = require "nimber.saved_text"

---@class nimber.GraphLine
---@field number integer
---@field text string
---@field words any[] integers and names
---@field is_delimited boolean whether it has a separator other than spaces

local MOST_TITLES, MOST_LINES, LONGEST_LINE = 6, 2000000, 1 << 20

local HEADINGS = {}
for word in ("source target src dst dest destination from to head tail"):gmatch "%S+" do
  HEADINGS[word] = true
end

---@param line nimber.GraphLine
---@param format string
---@param ... any
local function refuse(line, format, ...)
  local text = #line.text > 60 and line.text:sub(1, 60) .. "..." or line.text
  errors.raise("argument", "line %d, %s: %s", line.number, core.format(text), format:format(...))
end

---@param word string
---@return string|integer
local function vertex_of(word)
  return math.tointeger(tonumber(word:match "^%+?%d[%d.]*$" or word:match "^[%d.]+E%+%d+$" or ""))
    or word
end

--- Quotes keep a name whole. Where a line has commas, semicolons or tabs, so do spaces inside it.
---@param text string
---@return any[] words
---@return boolean is_delimited
local function split(text)
  local quoted, words = {}, {}
  local function set_aside(name)
    table.insert(quoted, name)
    return "\0" .. #quoted .. "\0"
  end
  text = text:gsub('"([^"]*)"', set_aside):gsub("%f[%w']'([^']*)'", set_aside)
  text = text:gsub(" {}$", ""):gsub("%f[%S]#.*", ""):gsub("[][(){}]", " ")
  local ends_in_comma = text:sub(-1) == ","
  text = saved_text.trim_end(text, "[^,; ]")
  text = text:gsub("<?%-[->]>?", ","):gsub(" %- ", ","):gsub("^(%d+)%-(%d+)$", "%1,%2")
  local is_delimited = text:find "[,;|\t]" and not text:find "%d +%d"
  for word in text:gmatch(is_delimited and "[^,;|\t]+" or "[^,;|%s]+") do
    word = word:gsub("%z(%d+)%z", function(index)
      return quoted[tonumber(index)]
    end)
    word = saved_text.trim(word)
    if word ~= "" then table.insert(words, vertex_of(word)) end
  end
  return words, is_delimited or ends_in_comma
end

--- Whether the line holds more than a comment or separators.
---@param line nimber.GraphLine
---@return boolean
local function has_content(line)
  local text = line.text
  if #text > LONGEST_LINE then refuse(line, "it is longer than the limit of 1 MiB") end
  if text:find "[\0-\8\14-\31]" then refuse(line, "this is not a text file") end
  if saved_text.has_spreadsheet_error(text) then
    refuse(line, "a spreadsheet left an error here")
  end
  local is_comment = text:find '^"?[#%%`]' or text:find "^//" or text:find "^sep=.$"
  return not is_comment and text:find '[^,;"%s]' ~= nil
end

--- Stops once there are far too many vertices, since the lines so far are enough to refuse.
---@param text string
---@return nimber.GraphLine[]
local function lines_of(text)
  local breaks
  text, breaks = saved_text.narrow(text):gsub("\r\n?", "\n"):gsub("\x1A$", ""):gsub("\n", "\n")
  if breaks > MOST_LINES then
    errors.raise("argument", "it has more than the limit of %d lines", MOST_LINES)
  end
  local lines, number, seen, distinct = {}, 0, {}, 0
  for raw in text:gmatch "[^\n]*" do
    number = number + 1
    local line = { number = number, text = saved_text.trim(raw) }
    if has_content(line) then
      line.words, line.is_delimited = split(line.text)
      table.insert(lines, line)
      for index = 1, line.words[1] == "c" and 0 or math.min(#line.words, 2) do
        local word = line.words[index]
        distinct, seen[word] = distinct + (seen[word] and 0 or 1), true
      end
      if distinct > 2 * core.most_cells then break end
    end
  end
  return lines
end

---@param line nimber.GraphLine
---@return boolean
local function is_numeric(line)
  return math.type(line.words[1]) == "integer"
end

---@param line nimber.GraphLine
---@return boolean
local function is_heading(line)
  return HEADINGS[tostring(line.words[1]):lower()] and HEADINGS[tostring(line.words[2]):lower()]
end

--- Such a line is never taken for a title, although it may be a faulty edge.
---@param line nimber.GraphLine
---@return boolean
local function looks_like_numbers(line)
  return (tonumber(line.words[1] or "") or #line.words == 2 and tonumber(line.words[2])) and true
    or false
end

--- Leaves out titles and the heading: before edges of numbers all text, else the usual headings.
--- Only those show that further columns are not further vertices.
---@param lines nimber.GraphLine[]
---@return nimber.GraphLine[]
local function body_of(lines)
  local first = 1
  for index, line in ipairs(lines) do
    if index > MOST_TITLES then break end
    if looks_like_numbers(line) or is_heading(line) then
      first = is_heading(line) and index + 1 or is_numeric(line) and index or 1
      break
    end
  end
  local body = table.move(lines, first, #lines, 1, {})
  for _, line in ipairs(first > 1 and is_heading(lines[first - 1]) and body or {}) do
    local has_gap = #lines[first - 1].words > 2 and line.text:find "^[^,;\t]*([,;\t]) *%1"
    if has_gap and #line.words > 1 then refuse(line, "its second entry is empty") end
    if #line.words <= #lines[first - 1].words then line.words = { line.words[1], line.words[2] } end
  end
  return body
end

--- Many lists open with the numbers of vertices and edges, which look like an edge or a vertex.
---@param lines nimber.GraphLine[]
local function refuse_counts(lines)
  local vertices, edges = table.unpack(lines[1].words)
  if #lines == 1 or edges and edges ~= #lines - 1 then return end
  local seen, distinct = {}, 0
  for index = 2, #lines do
    for _, vertex in ipairs(lines[index].words) do
      if math.type(vertex) ~= "integer" or vertex > vertices then return end
      distinct, seen[vertex] = distinct + (seen[vertex] and 0 or 1), true
    end
  end
  if not edges and distinct == vertices and seen[vertices] then return end
  local fix = "move it down if it is not, or write it as: p edge VERTICES EDGES"
  refuse(lines[1], "this may be the size of the graph; %s", fix)
end

---@param names (string|integer)[]
---@param pairs_of_names (string|integer)[][]
---@return nimber.Graph
local function number_vertices(names, pairs_of_names)
  if math.type(names[1]) == "integer" then table.sort(names) end
  local place, edges, renamed = {}, {}, false
  for index, name in ipairs(names) do
    place[name], renamed = index, renamed or name ~= index
  end
  for index, pair in ipairs(pairs_of_names) do
    edges[index] = { place[pair[1]], place[pair[2]] }
  end
  return { vertices = #names, edges = edges, names = renamed and names or nil }
end

---@param line nimber.GraphLine
---@param numeric boolean whether the first line is of numbers
local function check_line(line, numeric)
  if line.text:find "^[,;]" then refuse(line, "its first entry is empty") end
  if select(2, line.text:gsub('"', "")) % 2 == 1 then refuse(line, "a quote is not closed") end
  if #line.words == 0 or #line.words > 2 then
    refuse(line, "expected the two ends of an edge, but there are %d entries", #line.words)
  end
  for _, word in ipairs(line.words) do
    if (math.type(word) == "integer") ~= numeric then
      refuse(line, "the vertices must be all whole numbers or all names")
    end
  end
end

--- Refuses names that may have been meant as one: OSLO beside Oslo, or New York among commas.
---@param lines nimber.GraphLine[]
local function check_names(lines)
  local spellings, has_delimiters, has_composed, has_combining = {}, false, nil, nil
  for _, line in ipairs(lines) do
    has_composed = has_composed or line.text:find "[\xC3-\xC5]"
    has_combining = has_combining or line.text:find "%a\xCC"
    if has_composed and has_combining then
      refuse(line, "accents are written in two ways in this file; convert it to Unicode NFC")
    end
    has_delimiters = has_delimiters or line.is_delimited
  end
  for _, line in ipairs(lines) do
    if #line.words == 2 and has_delimiters and not line.text:find '[,;|\t">-].' then
      refuse(line, "this may be one name or two; put it in quotes, or a comma between them")
    end
    for _, name in ipairs(line.words) do
      local key = #name > 2 and name:lower():gsub("%.$", "") or name
      spellings[key] = spellings[key] or name
      if spellings[key] ~= name then
        refuse(
          line,
          "%s and %s may be one vertex; spell them alike, or rename one",
          spellings[key],
          name
        )
      end
    end
  end
end

---@param lines nimber.GraphLine[]
---@return nimber.Graph
local function read_edges(lines)
  if #lines == 0 then errors.raise("argument", "there is no graph in it") end
  local names, seen, edges, numeric = {}, {}, {}, is_numeric(lines[1])
  for _, line in ipairs(lines) do
    check_line(line, numeric)
    for _, name in ipairs(line.words) do
      if not seen[name] then table.insert(names, name) end
      seen[name] = true
    end
    if #names > core.most_cells then
      refuse(line, "past the limit of %d vertices", core.most_cells)
    end
    if #line.words == 2 then table.insert(edges, line.words) end
  end
  if numeric then
    refuse_counts(lines)
  else
    check_names(lines)
  end
  return number_vertices(names, edges)
end

--- DIMACS: `c` comments, `p edge VERTICES EDGES`, then `e u v`, where the `e` may be left out.
---@param lines nimber.GraphLine[]
---@param at integer the place of the `p` line
---@return nimber.Graph
local function read_dimacs(lines, at)
  local vertices, stated = lines[at].text:match "(%d+)%s+(%d+)$"
  local graph = { vertices = tonumber(vertices), edges = {} }
  if graph.vertices > core.most_cells then
    refuse(lines[at], "past the limit of %d vertices", core.most_cells)
  end
  for index = at + 1, #lines do
    local line = lines[index]
    local kind = is_numeric(line) and "e" or tostring(table.remove(line.words, 1)):lower()
    if kind == "e" and #line.words == 2 then
      check_line(line, true)
      local u, v = table.unpack(line.words)
      if math.min(u, v) < 1 or math.max(u, v) > graph.vertices then
        refuse(line, "the vertices are 1..%d", graph.vertices)
      end
      table.insert(graph.edges, line.words)
    elseif kind ~= "c" then
      refuse(line, "expected an edge, as in: e 1 2")
    end
  end
  if #graph.edges < tonumber(stated) then
    refuse(lines[at], "that is %s edges, but there are %d", stated, #graph.edges)
  end
  return graph
end

---@param lines nimber.GraphLine[]
---@return boolean
local function is_graph6(lines)
  for _, line in ipairs(lines) do
    if not line.text:gsub("^>>%a+6<<", ""):find "^[:;&]?[?-~]+$" then return false end
  end
  return #lines > 0
end

---@param text string
---@return nimber.Graph
local function read(text)
  local lines = lines_of(saved_text.decoder()(text))
  if is_graph6(lines) then
    if #lines > 1 then refuse(lines[2], "a file of graph6 must hold one graph") end
    return require "nimber.graph6"(lines[1].text)
  end
  for index, line in ipairs(lines) do
    if line.text:find "^[pP]%s+%a+%s+%d%d?%d?%d?%d?%d?%s+%d%d?%d?%d?%d?%d?%d?$" then
      return read_dimacs(lines, index)
    end
  end
  return read_edges(body_of(lines))
end

---@param text string the file's bytes
---@param name string the file's, for messages
---@return nimber.Graph
return function(text, name)
  local succeeded, result = pcall(read, text)
  if succeeded then return result end
  local failure = result --[[@as any]]
  if failure.code ~= "argument" then error(failure, 0) end
  error(core.error("argument", ("%s: %s"):format(name, failure.message)))
end
