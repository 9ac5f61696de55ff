-- The examples of games written in Lua print the right answers.
-- sanitizers: off

local support = require "support"

local same = support.assert_same

TestExamples = {}

for name, output in pairs {
  sticks = "W L W W W W L W L W\n",
  euler_310 = "1160\n",
  euler_366 = "728\n",
  chomp = "4,9\n5,6\n",
  notakto = "one board: cell 5 wins\ntwo boards: the second player wins\n",
  each_amount_once = "10\n",
  word_chain = "abcd: the opener loses\nbcda: the opener wins\nada: the opener draws\n",
  either_end = "the first player wins by 222\n",
  cat_and_mouse = "for the mouse: a draw\n",
} do
  TestExamples["test_" .. name] = function()
    local result = support.nimber { "run", "examples/" .. name .. ".lua" }
    same({ result.stdout, result.stderr, result.status }, { output, "", 0 })
  end
end

-- Who can force a win within `turns` moves? No win takes more moves than there are states.
local function winner(graph, mouse, cat, turns, known)
  if mouse == 0 then return "mouse" end
  if mouse == cat then return "cat" end
  local key = ("%d %d %d"):format(mouse, cat, turns)
  if turns == 0 or known[key] then return known[key] or "nobody" end
  local mover, other = "mouse", "cat"
  if turns % 2 == 1 then
    mover, other = other, mover
  end
  local best = other
  for _, node in ipairs(graph[mover == "mouse" and mouse or cat]) do
    local found = other
    if mover == "mouse" then
      found = winner(graph, node, cat, turns - 1, known)
    elseif node ~= 0 then
      found = winner(graph, mouse, node, turns - 1, known)
    end
    if found == mover or best == other then best = found end
  end
  known[key] = best
  return best
end

function TestExamples.test_cat_and_mouse_agrees_with_a_brute_force()
  local quiet = setmetatable({ print = function() end }, { __index = _G })
  local cat_and_mouse = loadfile(support.root .. "/examples/cat_and_mouse.lua", "t", quiet)()
  local for_the_mouse, seen = { mouse = "win", cat = "loss", nobody = "draw" }, {}
  for seed = 1, 200 do
    math.randomseed(seed)
    local graph, size = {}, math.random(3, 7)
    for a = 0, size - 1 do
      graph[a] = {}
      for b = 0, a - 1 do
        if math.random(5) <= 2 then
          table.insert(graph[a], b)
          table.insert(graph[b], a)
        end
      end
    end
    local expected = for_the_mouse[winner(graph, 1, 2, 2 * size * size, {})]
    same(cat_and_mouse(graph)():outcome(), expected, "seed " .. seed)
    seen[expected] = true
  end
  same(seen, { win = true, loss = true, draw = true })
end
