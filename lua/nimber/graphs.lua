--- nimber.graphs: common graphs, in the form that every graph game takes. Each edge goes from its
--- lower vertex to its higher one, unless it closes a ring.
local core = require "nimber.core"
local errors = require "nimber.errors"

local MOST = 1000000

---@class nimber.Graphs
local graphs = {}

--- The sizes are floats, so that no product of arguments overflows before it is refused.
---@param vertices number
---@param edges number
---@param fill fun(join: fun(u: integer, v: integer))
---@return nimber.Graph
local function build(vertices, edges, fill)
  if math.max(vertices, edges) > MOST then
    errors.raise("argument", "the graph is past the limit of %d vertices or edges", MOST)
  end
  local graph = { vertices = math.floor(vertices), edges = {} }
  fill(function(u, v)
    table.insert(graph.edges, { u, v })
  end)
  return graph
end

--- The squares of a board, row by row, each joined to those that a piece reaches from it.
---@param rows any
---@param cols any
---@param steps integer[][] down and across; of two opposite steps, the one to a later square
---@param slides? boolean whether the piece may repeat its step
---@return nimber.Graph
local function board(rows, cols, steps, slides)
  rows, cols = core.check_integer(rows, "rows", 0), core.check_integer(cols, "cols", 0)
  local reach, edges = slides and math.min(math.max(rows, cols), MOST) or 1, 0.0
  for _, step in ipairs(steps) do
    for far = 1, reach do
      local down, across = far * step[1], far * math.abs(step[2])
      edges = edges + math.max(rows - down, 0.0) * 1.0 * math.max(cols - across, 0.0)
    end
  end
  return build(rows * 1.0 * cols, edges, function(join)
    for square = 0, rows * cols - 1 do
      for _, step in ipairs(steps) do
        for far = 1, reach do
          local row, col = square // cols + far * step[1], square % cols + far * step[2]
          if row >= rows or col < 0 or col >= cols then break end
          join(square + 1, row * cols + col + 1)
        end
      end
    end
  end)
end

local STRAIGHT = { { 0, 1 }, { 1, 0 } }
local ANY_WAY = { { 0, 1 }, { 1, -1 }, { 1, 0 }, { 1, 1 } }

--- 1, 2, ..., n in a row.
---@param n integer
---@return nimber.Graph
function graphs.path(n)
  return board(1, core.check_integer(n, "n", 0), STRAIGHT)
end

--- 1, 2, ..., n in a ring.
---@param n integer
---@return nimber.Graph
function graphs.cycle(n)
  local graph = graphs.path(core.check_integer(n, "n", 3))
  table.insert(graph.edges, { graph.vertices, 1 })
  return graph
end

--- Every two of n vertices are joined.
---@param n integer
---@return nimber.Graph
function graphs.complete(n)
  return board(1, core.check_integer(n, "n", 0), STRAIGHT, true)
end

--- Squares that share a side are joined.
---@param rows integer
---@param cols integer
---@return nimber.Graph
function graphs.grid(rows, cols)
  return board(rows, cols, STRAIGHT)
end

--- Squares that share a side or a corner are joined.
---@param rows integer
---@param cols integer
---@return nimber.Graph
function graphs.kings(rows, cols)
  return board(rows, cols, ANY_WAY)
end

--- Squares that share a row, a column or a diagonal are joined.
---@param rows integer
---@param cols integer
---@return nimber.Graph
function graphs.queens(rows, cols)
  return board(rows, cols, ANY_WAY, true)
end

--- The generalized Petersen graph: the ring 1..n, a spoke from each i to n + i, and an edge from
--- each of those inner vertices to the one that is k further on.
---@param n integer
---@param k integer
---@return nimber.Graph
function graphs.petersen(n, k)
  n, k = core.check_integer(n, "n", 3), core.check_integer(k, "k", 1)
  if k >= n then errors.raise("argument", "k must be less than n, which is %d, not %d", n, k) end
  return build(2.0 * n, 3.0 * n, function(join)
    for i = 1, n do
      join(i, i % n + 1)
      join(i, n + i)
      if 2 * k ~= n or i <= k then join(n + i, n + (i + k - 1) % n + 1) end
    end
  end)
end

--- The vertex x + 1 stands for the n bits of x, and those that differ in one bit are joined.
---@param n integer
---@return nimber.Graph
function graphs.hypercube(n)
  n = core.check_integer(n, "n", 0)
  return build(2 ^ n, n * 2 ^ (n - 1), function(join)
    for x = 0, (1 << n) - 1 do
      for bit = 0, n - 1 do
        if x >> bit & 1 == 0 then join(x + 1, (x | 1 << bit) + 1) end
      end
    end
  end)
end

--- The Cartesian product: a copy of h for each vertex of g, one after another, in which like
--- vertices are joined wherever g has an edge.
---@param g nimber.GraphForm
---@param h nimber.GraphForm
---@return nimber.Graph
function graphs.product(g, h)
  local check = require("nimber.graph").check
  local outer, inner = check(g), check(h)
  local size = inner.vertices
  local edges = outer.vertices * #inner.edges + #outer.edges * size
  return build(outer.vertices * size, edges, function(join)
    for before = 0, (outer.vertices - 1) * size, math.max(size, 1) do
      for _, edge in ipairs(inner.edges) do
        join(before + edge[1], before + edge[2])
      end
    end
    for _, edge in ipairs(outer.edges) do
      for vertex = 1, size do
        join((edge[1] - 1) * size + vertex, (edge[2] - 1) * size + vertex)
      end
    end
  end)
end

return graphs
