-- Who wins in compiled games that are large enough for the search to learn an order, and to look
-- its options up in batches.
local books = require "support.books"
local nimber = require "nimber"
local support = require "support"

require "support.compiling"

local same, raises = support.assert_same, support.assert_error

local OVER = 0

-- A move is one integer, which keeps the graph quick to compile.
local function pack(node, again, second_part)
  return node | (again and 1 << 20 or 0) | (second_part or OVER) << 21
end

local function unpack(option)
  return option & 0xFFFFF, option >> 20 & 1 == 1, option >> 21
end

-- Nodes lie in layers, and moves go down. The last node has so many options that finding all its
-- winning moves is one long query.
local function random_graph(case)
  local options, width = {}, case.width or 600
  for node = 1, (case.layers or 20) * width do
    local layer = (node - 1) // width
    local fan = case.fan and math.random(100) == 1 and case.fan or math.random(3, 6)
    options[node] = {}
    for index = 1, layer > 0 and math.random(100) > 1 and fan or 0 do
      local to = math.max(layer - math.random(2), 0) * width + math.random(width)
      options[node][index] = pack(
        math.random(20 * fan) == 1 and OVER or to,
        case.partisan and math.random(60) == 1,
        case.sums and layer > 3 and math.random(60) == 1 and math.random(3 * width)
      )
    end
  end
  local root = {}
  for index = 1, math.min(width, 300) do
    root[index] = #options + 1 - index
  end
  table.insert(options, root)
  return options
end

local function brute_force(case, options)
  local wins, grundy = { [OVER] = case.misere or false }, { [OVER] = 0 }
  for node, moves in ipairs(options) do
    local seen, can_win = {}, #moves == 0 and wins[OVER]
    for _, option in ipairs(moves) do
      local to, again, second_part = unpack(option)
      seen[grundy[to] ~ grundy[second_part]] = true
      can_win = can_win or wins[to] == again
    end
    grundy[node] = 0
    while seen[grundy[node]] do
      grundy[node] = grundy[node] + 1
    end
    wins[node] = case.sums and grundy[node] ~= 0 or not case.sums and can_win
  end
  return wins, grundy
end

local FORMS = { "small", "large", "pair", "wide pair", "some short strings", "some long strings" }

local function state_of(form, node)
  if form > 4 and node % 40 == 0 then return (form == 5 and "" or ("0"):rep(20)) .. node end
  if form == 3 or form == 4 then return { node << (form == 3 and 8 or 40), node } end
  return form == 2 and node << 36 or node
end

local function node_of(form, state)
  return form == 2 and state >> 36 or (form == 3 or form == 4) and state[2] or tonumber(state)
end

local function new_game(case, options, form)
  return nimber.game {
    compile = true,
    fixed = true,
    misere = case.misere,
    partisan = case.partisan,
    bounds = case.bounds,
    id = case.id,
    version = case.id and 1,
    limits = { threads = case.threads or 1 },
    moves = function(state, move)
      for index, option in ipairs(options[node_of(form, state)]) do
        local node, again, second_part = unpack(option)
        local to = node == OVER and nimber.over or state_of(form, node)
        if second_part ~= OVER then to = nimber.sum(to, state_of(form, second_part)) end
        if move(again and nimber.again(to) or to, index) then return end
      end
    end,
  }
end

local function agree(case, form, path)
  support.skip_without_compiler()
  math.randomseed(form, case.layers or case.fan or 0)
  local options = random_graph(case)
  local wins, grundy = brute_force(case, options)
  local game = new_game(case, options, form)
  if path then game:book(path) end
  local root = game(state_of(form, #options))
  local found, expected = {}, {}
  if case.beside_value then
    local other = 1
    while grundy[other] ~= case.beside_value do
      other = other + 1
    end
    same((root + game(state_of(form, other))):wins(), grundy[#options] ~= case.beside_value)
  end
  for index, move in ipairs(root:winning_moves()) do
    found[index] = move.label
  end
  for index, node in ipairs(options[#options]) do
    if not wins[node] then table.insert(expected, index) end
  end
  same(found, expected, FORMS[form])
  if path then
    game:book(false)
    game = new_game(case, options, form):book(path)
  end
  for node = 1, #options, 7 do
    same(game(state_of(form, node)):wins(), wins[node], FORMS[form])
  end
  if not (case.misere or case.partisan) then same(root:grundy(), grundy[#options], FORMS[form]) end
end

TestLargeGraphs = {}

function TestLargeGraphs.test_every_form_of_state()
  for form in ipairs(FORMS) do
    agree({ misere = form % 2 == 0 }, form)
  end
end

function TestLargeGraphs.test_two_threads()
  agree({ threads = 2, width = 1000 }, 2)
  agree({ threads = 2, width = 1000, misere = true }, 5)
end

function TestLargeGraphs.test_moving_again()
  agree({ partisan = true }, 2)
  agree({ partisan = true, misere = true }, 4)
end

function TestLargeGraphs.test_sums()
  agree({ sums = true }, 2)
end

function TestLargeGraphs.test_among_other_questions_about_values()
  agree({ beside_value = 3, width = 1000 }, 2)
end

function TestLargeGraphs.test_wide_positions()
  agree({ fan = 150, misere = true }, 2)
  agree({ fan = 1200, misere = true }, 1)
end

function TestLargeGraphs.test_a_long_game()
  agree({ layers = 300, width = 30 }, 2)
end

function TestLargeGraphs.test_bounds()
  agree({ bounds = { 1, 20000 } }, 1)
end

function TestLargeGraphs.test_through_a_book()
  books.needs "sqlite"
  agree({ id = "layers" }, 2, support.temporary_directory().path .. "/results.book")
end

-- Any of 16 things may be taken, so every move wins or every move loses. The fault comes up late.
local function assert_fault(code, text, fault, bounds, limits)
  support.skip_without_compiler()
  local game = nimber.game {
    compile = true,
    bounds = bounds,
    moves = function(taken, move)
      if taken >= 1 << 16 then return move(taken + 1) end
      if fault and taken & 0xF800 == 0xF800 and taken & 0x780 == 0 then
        return move(fault == "cycle" and taken or fault + 0)
      end
      for bit = 0, 15 do
        if taken >> bit & 1 == 0 and move(taken | 1 << bit) then return end
      end
    end,
  }
  raises(code, text, game(0).wins, game(0), limits or { threads = 1 })
end

function TestLargeGraphs.test_faults_are_reported()
  assert_fault("rule", "attempt to add", "text")
  assert_fault("cycle", "round in a cycle", "cycle")
  assert_fault("state", "bounds", 1 << 16, { 0, 0xFFFF })
  assert_fault("limit", "depth limit of 30", 1 << 16, nil, { threads = 1, depth = 30 })
  assert_fault("limit", "3500 positions", nil, nil, { threads = 1, positions = 3500 })
end
