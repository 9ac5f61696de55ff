--- DIMACS: `c` comments, `p edge VERTICES EDGES`, then `e u v`, where the `e` may be left out.
--- A line `n v weight` is about a vertex, and changes no game.
local advice = require "nimber.input.advice"
local grammar = require "nimber.input.grammar"

---@param text string
---@param sketch nimber.Sketch
return function(text, sketch)
  local number, listed, problem, vertices, stated = 0, 0, nil, 0, 0
  local from, to = {}, {}
  for line in text:gmatch "([^\n]*)\n" do
    number = number + 1
    local row = { line = number, text = line }
    local kind, u, v = grammar.DIMACS_LINE:match(line)
    if not problem and grammar.DIMACS_PROBLEM:match(line) then
      problem, kind, vertices, stated = row, grammar.DIMACS_PROBLEM:match(line)
      if kind:find "^w?cnf$" then advice.refuse(row, "this is a formula, not a graph") end
      sketch:add_range(1, vertices, row)
    elseif kind == "e" and not problem then
      advice.refuse(row, "an edge comes before the p line", advice.omit(row))
    elseif problem and not kind then
      advice.refuse(row, "expected an edge, as in: e 1 2", advice.omit(row))
    elseif problem and u and (math.min(u, v or u) < 1 or math.max(u, v or u) > vertices) then
      advice.refuse(row, ("the vertices are 1..%d"):format(vertices), advice.omit(row))
    elseif kind == "e" then
      listed = listed + 1
      from[listed], to[listed] = u, v
    end
  end
  if not problem then return advice.refuse(nil, "it has no line such as p edge 3 2") end
  local join = listed == stated and sketch.join or sketch.join_once
  for edge = 1, listed do
    join(sketch, from[edge], to[edge])
  end
  sketch:check_count(problem, stated, listed)
end
