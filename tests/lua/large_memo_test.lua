-- A large memo takes ways of its own: pages for small integers, and a table that splits for others.

local brute_force = require "support.brute_force"
local nimber = require "nimber"
local support = require "support"

local same = support.assert_same

local function scattered_options(node)
  local options = {}
  for i = 1, math.min(node, 5) do
    options[i] = { to = node - 1 - (node * 2654435761 >> 5 * i) % math.min(node, 40) }
  end
  return options
end

-- Outcomes leave partial facts, which the later Grundy values must see through.
local function check(size, spacing)
  local grundy = brute_force.grundy(scattered_options)
  local game = nimber.game(function(state, move)
    for _, option in ipairs(scattered_options(state // spacing)) do
      if move(option.to * spacing) then return end
    end
  end)
  for node = 0, size do
    same(game(node * spacing):wins(), grundy(node) ~= 0, node)
  end
  for node = size, size - 200, -1 do
    same(game(node * spacing):grundy(), grundy(node), node)
  end
end

TestLargeMemo = {}

function TestLargeMemo.test_dense_integers()
  check(6000, 1)
end

function TestLargeMemo.test_sparse_integers()
  check(20000, 1 << 24)
end

-- The search has not looked at such an option when it comes to ask about it.
function TestLargeMemo.test_points_near_the_end_of_64_bits()
  local game = nimber.game {
    scoring = true,
    moves = function(state, move)
      if state == -1 then move(-2, nil, math.mininteger + 2) end
      if state == -2 then move(-3, nil, 1) end
    end,
  }
  for state = 1, 25000 do
    game(state << 36):outcome()
  end
  assert(game:stats().bytes > 1 << 19)
  same(game(-1):outcome(), "loss")
  same(game(-1):score(), math.mininteger + 1)
end
