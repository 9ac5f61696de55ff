-- A large memo takes ways of its own: pages for small integers, and lookups that lag the rule.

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
