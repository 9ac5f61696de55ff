-- The families of tests/reference/graphs.tsv, and a walk over a game's positions.
local graphs = {}

local function graph_of(vertices, are_joined)
  local edges = {}
  for u = 0, vertices - 1 do
    for v = u, vertices - 1 do
      if are_joined(u, v) then table.insert(edges, { u + 1, v + 1 }) end
    end
  end
  return { vertices = vertices, edges = edges }
end

function graphs.grid(rows, cols)
  return graph_of(rows * cols, function(u, v)
    return v == u + cols or v == u + 1 and v % cols > 0
  end)
end

local function grid_of(rows)
  return function(n)
    return graphs.grid(rows, n)
  end
end

local function queens(n)
  return graph_of(n * n, function(u, v)
    local down, across = v // n - u // n, math.abs(v % n - u % n)
    return u < v and (down == 0 or across == 0 or down == across)
  end)
end

local function linked_squares(n)
  return graph_of(3 * n + 1, function(u, v)
    return v == u + 1 or u % 3 == 0 and v == u + 3
  end)
end

local function looped_path(n)
  return graph_of(n, function(u, v)
    return v <= u + 1
  end)
end

local function cycle(n)
  return graph_of(n, function(u, v)
    return v == u + 1 or v == u + n - 1
  end)
end

-- `quick` is the largest n that the tests take.
graphs.families = {
  ["path on n vertices"] = { make = grid_of(1), quick = 70 },
  ["2 x n grid"] = { make = grid_of(2), quick = 6 },
  ["3 x n grid"] = { make = grid_of(3), quick = 13 },
  ["4 x n grid"] = { make = grid_of(4), quick = 5 },
  ["queens graph of the n x n board"] = { make = queens, quick = 9 },
  ["n linked 4-cycles"] = { make = linked_squares, quick = 25 },
  ["path on n vertices with a loop at every vertex"] = { make = looped_path, quick = 50 },
  ["cycle on n vertices"] = { make = cycle, quick = 20 },
}

function graphs.count_positions(start)
  local seen, queue = {}, { start }
  for _, position in ipairs(queue) do
    for _, move in ipairs(position:moves()) do
      local key = table.concat(move.to.state, " ")
      if not seen[key] then table.insert(queue, move.to) end
      seen[key] = true
    end
  end
  return #queue
end

return graphs
