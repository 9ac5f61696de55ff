-- nimber.graphs, against the definition of each graph.
-- sanitizers: off

local nimber = require "nimber"
local graphs = require "nimber.graphs"
local support = require "support"

local same = support.assert_same

--- `are_joined` sees vertices that are numbered from 0, the lower one first.
local function assert_graph(graph, vertices, are_joined)
  local found, expected = {}, {}
  for _, edge in ipairs(graph.edges) do
    local pair = math.min(edge[1], edge[2]) .. " " .. math.max(edge[1], edge[2])
    found[pair] = (found[pair] or 0) + 1
  end
  for u = 0, vertices - 1 do
    for v = u + 1, vertices - 1 do
      expected[u + 1 .. " " .. v + 1] = are_joined(u, v) and 1 or nil
    end
  end
  same({ graph.vertices, found }, { vertices, expected })
end

TestGraphs = {}

function TestGraphs.test_boards()
  for name, reaches in pairs {
    grid = function(down, across)
      return down + across == 1
    end,
    kings = function(down, across)
      return math.max(down, across) == 1
    end,
    queens = function(down, across)
      return down == 0 or across == 0 or down == across
    end,
  } do
    for rows = 0, 5 do
      for cols = 0, 5 do
        assert_graph(graphs[name](rows, cols), rows * cols, function(u, v)
          return reaches(v // cols - u // cols, math.abs(v % cols - u % cols))
        end)
      end
    end
  end
end

function TestGraphs.test_graphs_of_one_number()
  for n = 0, 6 do
    assert_graph(graphs.path(n), n, function(u, v)
      return v == u + 1
    end)
    assert_graph(graphs.cycle(n + 3), n + 3, function(u, v)
      return v == u + 1 or v == u + n + 2
    end)
    assert_graph(graphs.complete(n), n, function()
      return true
    end)
    assert_graph(graphs.hypercube(n), 1 << n, function(u, v)
      return (u ~ v) & (u ~ v) - 1 == 0
    end)
  end
end

function TestGraphs.test_petersen_graphs()
  for n = 3, 9 do
    for k = 1, n - 1 do
      assert_graph(graphs.petersen(n, k), 2 * n, function(u, v)
        if u < n and v >= n then return v == u + n end
        local step = u < n and 1 or k
        return v - u == step or v - u == n - step
      end)
    end
  end
  same(nimber.games.node_kayles(graphs.petersen(5, 2)):grundy(), 1)
end

function TestGraphs.test_products()
  for rows = 0, 3 do
    for cols = 0, 3 do
      assert_graph(
        graphs.product(graphs.complete(rows), graphs.path(cols)),
        rows * cols,
        function(u, v)
          return u % cols == v % cols or v == u + 1 and v % cols > 0
        end
      )
    end
  end
  same(#graphs.product("A_", { { 1, 2 } }).edges, 4)
end

function TestGraphs.test_what_is_no_graph_is_refused()
  support.assert_error("argument", "n must be", graphs.cycle, 2)
  support.assert_error("argument", "cols must be", graphs.grid, 2)
  support.assert_error("argument", "k must be less than n", graphs.petersen, 5, 5)
  support.assert_error("argument", "a graph must be", graphs.product, graphs.path(2), 3)
  for _, size in ipairs { 1000001, 1 << 32, math.maxinteger } do
    for name, make in pairs(graphs) do
      if name ~= "product" then support.assert_error("argument", "limit", make, size, size - 1) end
    end
  end
end
