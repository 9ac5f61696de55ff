--- A graph while it is read: cells become vertices here, whatever the format.
local advice = require "nimber.input.advice"
local cell = require "nimber.input.cell"
local core = require "nimber.core"
local multigraph = require "nimber.multigraph"

--- The Kayles games ignore direction and repeats, and Hackenbush ignores direction.
---@alias nimber.GraphKind "simple"|"multiple"|"directed"

---@class nimber.Sketch
---@field graph nimber.Multigraph
---@field kind nimber.GraphKind
---@field reading nimber.Reading
---@field note fun(message: string)
---@field missing table<string, boolean> as the rows have it
---@field spellings table<string, string> the first of each name
---@field unmatched table<integer, integer> edges that have been listed at one end only
local Sketch = {}
Sketch.__index = Sketch

---@param row { line: integer, text: string }?
---@param cause string
---@param ... string|false|nil the advice for other readings
function Sketch:doubt(row, cause, ...)
  advice.doubt(self.reading, row, cause, ...)
end

--- Refuses a name that may be something else.
---@param name string
---@param row nimber.Row
function Sketch:check_name(name, row)
  local cause, flag
  if cell.is_missing(name) or name == "-1" then
    cause, flag =
      "may mark a missing value", advice.flag("missing", name) .. " if it is an empty cell"
  elseif name:find "^%a[%w _.#]*$" and not name:find " #%D" then
    return
  elseif cell.is_number(name) then
    -- Versions and addresses have points too, so a fraction is doubtful only among integers.
    local is_fraction = name:find "^%d+%.%d+$" and type(self.graph.names[1]) == "number"
    if not (is_fraction or name:find "[^%d.+-]" or name:find "^%d+%.%d%d%d$") then return end
    cause, flag = "is not one whole number in plain digits", advice.thousands(name)
  elseif name:find "%c" or name:find "\u{FEFF}" or name:find "\u{200B}" then
    cause, flag = "holds a character that does not show", advice.omit(row)
  elseif row.text:find('"' .. name .. '"', 1, true) then
    return
  elseif name:find "%->" or name:find " %-%- " then
    cause, flag = "holds an arrow", advice.omit(row)
  elseif name:find " #%D" or name:find "^#%D" and row.text:find "%s#" then
    local all, spaced = "--comments all if it does", "--comments spaced if it is part of the name"
    if not self.reading.comments then
      advice.refuse(row, "the # may begin a comment", all, spaced)
    end
  end
  if cause then self:doubt(row, advice.show(name) .. " " .. cause, flag) end
end

--- Oslo and OSLO may be one vertex, and so may an accented letter in its two encodings.
---@param name string
---@param row nimber.Row
---@return string name
function Sketch:spell(name, row)
  local plain = name:sub(1, name:byte(-1) == 46 and -2 or -1):lower()
  local other = self.spellings[plain]
  if utf8.len(plain) ~= #plain then
    local key = plain:gsub("%a\xCC.", "\0"):gsub("[\xC3-\xC5].", "\0")
    local is_split = plain:find "%a\xCC" ~= nil
    other = other or self.spellings[key .. tostring(not is_split)]
    self.spellings[key .. tostring(is_split)] = name
  end
  if other and self.reading.merge then return other end
  if other then
    local cause = ("%s and %s may be one vertex"):format(advice.show(other), advice.show(name))
    self:doubt(row, cause, "--merge if such spellings are one name")
  end
  self.spellings[plain] = name
  return name
end

--- The vertex that a cell names, which is added if it is new. Nil for an empty cell.
---@param text string?
---@param row nimber.Row
---@return (string|integer)?
function Sketch:vertex(text, row)
  if not text or text == "" or self.missing[text] then return nil end
  if self.graph.numbers[text] then return text end
  local name = cell.integer(text, self.reading.thousands) or text
  if name == text or name == -1 then
    self:check_name(text, row)
    name = name == text and #text > 2 and self:spell(text, row) or name
  end
  self:add(name, row)
  return name
end

---@param name string|integer
---@param row? { line: integer, text: string }
function Sketch:add(name, row)
  -- Two more may yet turn out to be a heading.
  if self.graph:add_vertex(name) > core.most_cells + 2 and self.kind == "simple" then
    advice.refuse(row, ("the graph is past the limit of %d vertices"):format(core.most_cells))
  end
end

--- Adds the vertices first..last.
---@param first integer
---@param last number
---@param row { line: integer, text: string }
function Sketch:add_range(first, last, row)
  if last > multigraph.MOST_EDGES and self.kind ~= "simple" then
    advice.refuse(row, ("the graph is past the limit of %d vertices"):format(multigraph.MOST_EDGES))
  end
  for vertex = first, last do
    self:add(vertex, row)
  end
end

---@param from string|integer
---@param to string|integer
function Sketch:join(from, to)
  self.graph:add_edge(from, to)
  local is_two_way = self.kind == "directed" and self.reading.direction == "both"
  if is_two_way and from ~= to then self.graph:add_edge(to, from) end
end

--- For formats that may list an undirected edge at both its ends.
---@param from string|integer
---@param to string|integer
function Sketch:join_once(from, to)
  local u, v = self.graph.numbers[from], self.graph.numbers[to]
  local there, back = u << 32 | v, v << 32 | u
  local waiting = self.kind == "multiple" and u ~= v and (self.unmatched[back] or 0)
  if waiting and waiting > 0 then
    self.unmatched[back] = waiting - 1
    return
  end
  if waiting then self.unmatched[there] = (self.unmatched[there] or 0) + 1 end
  self:join(from, to)
end

--- Refuses edges that the file calls undirected, where direction matters.
---@param row? nimber.Row
function Sketch:check_direction(row)
  if self.kind ~= "directed" or self.reading.direction then return end
  local both = "--direction both if a token may go either way"
  local forward = "--direction forward if it goes from the first end to the second"
  advice.refuse(row, "the edges are undirected, but tokens need a direction", both, forward)
end

--- The number of edges from the one at `first` on, without direction or repeats.
---@param first integer
---@return integer
function Sketch:count_distinct(first)
  local graph, seen, count = self.graph, {}, 0
  for edge = first, #graph.from do
    local u, v = graph.from[edge], graph.to[edge]
    local key = math.min(u, v) << 32 | math.max(u, v)
    count, seen[key] = count + (seen[key] and 0 or 1), true
  end
  return count
end

--- Refuses a file that has other than the number of edges which it states.
---@param row { line: integer, text: string }
---@param stated number
---@param listed integer
function Sketch:check_count(row, stated, listed)
  if listed == stated or self:count_distinct(1) == stated or self.reading.verbatim then return end
  local cause = ("that is %.0f edges, but there are %d"):format(stated, listed)
  cause = cause .. (listed < stated and ", so the file may be cut short" or "")
  advice.refuse(row, cause, "--verbatim if the file is whole, as when it counts each edge twice")
end

---@param kind nimber.GraphKind
---@param reading nimber.Reading
---@param note fun(message: string)
---@return nimber.Sketch
return function(kind, reading, note)
  local self = { graph = multigraph.new(), kind = kind, reading = reading, note = note }
  self.missing, self.spellings, self.unmatched = {}, {}, {}
  return setmetatable(self, Sketch)
end
