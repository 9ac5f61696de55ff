--- An adjacency matrix, perhaps under a title or its size, and perhaps with named rows or columns.
local advice = require "nimber.input.advice"
local cell = require "nimber.input.cell"
local columns = require "nimber.input.graph.columns"

local MOST_ABOVE = 10
local WORDS = { [""] = 0, ["false"] = 0, ["true"] = 1 }

--- Its array holds the rows of entries, in which -1 stands for a missing one.
---@class nimber.Matrix
---@field rows nimber.Row[] as they were written
---@field offset integer 1 if each begins with a name
---@field names? string[]
---@field places? table<string, integer> the columns, if they have the same names as the rows
---@field has_size? boolean whether a line above gives it
---@field is_plain boolean whether every entry is 0 or 1
---@field is_hollow boolean whether the diagonal is 0

--- The last rows as a square of numbers, if they are one.
---@param all nimber.Row[]
---@param size integer
---@param offset integer
---@param missing table<string, boolean>
---@return nimber.Matrix?
local function square(all, size, offset, missing)
  if size < 2 or size > #all then return nil end
  local rows = table.move(all, #all - size + 1, #all, 1, {})
  local matrix = { rows = rows, offset = offset, is_plain = true, is_hollow = true }
  for u, row in ipairs(rows) do
    if #row > size + offset or row.width < size + offset then return nil end
    matrix[u] = {}
    for v = 1, size do
      local text = row[offset + v] or ""
      local entry = missing[text] and 0
        or cell.integer(text)
        or tonumber((text:gsub(",", ".")))
        or WORDS[text:lower()]
      if not entry and not cell.is_missing(text) then return nil end
      matrix[u][v], matrix.is_plain = entry or -1, matrix.is_plain and (entry == 0 or entry == 1)
    end
    matrix.is_hollow = matrix.is_hollow and matrix[u][u] == 0
  end
  return matrix
end

--- Takes the names from beside or above the square. False if what is there is no part of a matrix.
---@param matrix nimber.Matrix
---@param all nimber.Row[]
---@return boolean
local function label(matrix, all)
  local size, top, places = #matrix, #all - #matrix, {}
  local above = all[top] or {}
  local has_corner = matrix.offset == 1 and #above == size + 1 and not cell.is_number(above[1])
  if
    has_corner or #above == size and (size + matrix.offset > 2 or not cell.is_number(above[1]))
  then
    local ends, pair = columns.named(above)
    if size < 5 and ends and not pair.is_numbered then return false end
    matrix.names, top = table.move(above, #above - size + 1, #above, 1, {}), top - 1
    for column, name in ipairs(matrix.names) do
      if places[name] then return false end
      places[name] = column
    end
  end
  if matrix.offset == 1 then
    local seen, is_numbered = {}, true
    matrix.names, matrix.places = {}, places
    for u, row in ipairs(matrix.rows) do
      if seen[row[1]] then return false end
      matrix.names[u], seen[row[1]], matrix.places = row[1], true, places[row[1]] and matrix.places
      local number, first = cell.integer(row[1]), cell.integer(matrix.names[1])
      is_numbered = is_numbered and (not cell.is_number(row[1]) or number == (first or 0) + u - 1)
    end
    if not (matrix.places or is_numbered) then return false end
  end
  for index = 1, top do
    local is_count = cell.is_number(all[index][1])
    matrix.has_size = matrix.has_size or cell.integer(all[index][1]) == size
    if is_count and not (matrix.has_size and #all[index] <= 2) then return false end
  end
  return true
end

--- Whether the square can only be a matrix. Small ones are also lists of edges.
---@param matrix nimber.Matrix
---@return boolean
local function is_sure(matrix)
  local size, first = #matrix, matrix.rows[1]
  local has_words = matrix.names ~= nil and not cell.is_number(matrix.names[1])
  if matrix.places and (has_words or matrix.is_hollow) then return true end
  if matrix.is_plain and (size > 2 or matrix.has_size or first.text:find "^0[01]$") then
    return true
  end
  local is_list = size == 2 and matrix.offset == 0 and not (has_words or first.text:find "%.")
  if not matrix.is_hollow or is_list then return false end
  advice.refuse(
    first,
    "this may begin a matrix, or a list",
    "--format matrix if each entry but 0 is an edge",
    (size + matrix.offset > 2 and "--columns 1,2" or "--format edges") .. " if each line is an edge"
  )
  return false
end

---@param matrix nimber.Matrix
---@param sketch nimber.Sketch
local function join_all(matrix, sketch)
  local names, place = {}, {}
  for u, row in ipairs(matrix.rows) do
    local name = matrix.names and matrix.names[u] or tostring(u)
    names[u] = sketch:vertex(name, row) or advice.refuse(row, "it has no name")
    place[u] = matrix.places and matrix.places[name] or u
  end
  for u, row in ipairs(matrix.rows) do
    for v = 1, #matrix do
      local entry, mirror = matrix[u][place[v]], matrix[v][place[u]]
      if entry < 0 or entry == math.huge or entry > 1 and sketch.kind == "multiple" then
        local text = row[matrix.offset + place[v]]
        local flag = advice.flag("missing", text) .. " if it stands for no edge"
        sketch:doubt(row, advice.show(text) .. " may not be one edge", flag)
      end
      if
        entry ~= 0
        and mirror == 0
        and sketch.kind ~= "directed"
        and not sketch.reading.direction
      then
        local cause = ("the matrix is not symmetric: entry %d differs from its mirror"):format(v)
        advice.refuse(row, cause, "--direction both if an entry on either side is an edge")
      end
      if entry ~= 0 then sketch:join_once(names[u], names[v]) end
    end
  end
end

--- Reads the rows if they are a matrix. A row of digits needs no separators.
---@param rows nimber.Rows
---@param sketch nimber.Sketch
---@return boolean is_matrix
return function(rows, sketch)
  local is_asked, last, all = sketch.reading.format == "matrix", rows.sample[#rows.sample], {}
  local is_packed = #last == 1 and last[1]:find "^[01][01]+$"
  local width, filled = is_packed and #last[1] or last.width, 0
  for row in rows:each() do
    if is_packed and #row == 1 and #row[1] == width then
      row.width = width
      for at, digit in row[1]:gmatch "()(.)" do
        row[at] = digit
      end
    end
    all[#all + 1] = row.kind ~= "remark" and row or nil
    filled = math.max(filled, #all > 1 and #row or 0)
    if #all > width + MOST_ABOVE then break end
  end
  -- A spreadsheet may add an empty column.
  for _, cells in
    ipairs(#all <= width + MOST_ABOVE and { width, filled < width and filled or nil } or {})
  do
    for offset = 1, 0, -1 do
      local matrix = square(all, cells - offset, offset, sketch.missing)
      if matrix and label(matrix, all) and (is_asked or is_sure(matrix)) then
        join_all(matrix, sketch)
        return true
      end
    end
  end
  if is_asked then advice.refuse(last, "the rows are not a square of numbers") end
  return false
end
