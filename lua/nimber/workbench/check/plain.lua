--- A game's rules with nothing that saves work: no normalize, split, bounds, estimate, closed form,
--- compiler or pruning.
local core = require "nimber.core"

local plain = {}

--- A native game shows only its positions' moves and endings.
---@param game nimber.Game
---@return nimber.Definition
local function observed_rules(game)
  local function moves(state, move)
    for _, option in ipairs(game(state):moves()) do
      local states = {}
      for index, part in ipairs(option.to.parts or { option.to }) do
        states[index] = part.state
      end
      local after = states[1]
      if states[2] ~= nil then after = core.sum(table.unpack(states)) end
      move(option.again and core.again(after) or after, option.label, option.points)
    end
  end
  local function result(state)
    local position = game(state)
    if #position:moves() > 0 then return nil end
    return game.scoring and position:score() or position:outcome()
  end
  return { moves = moves, result = not game.has_values and result or nil }
end

--- A game with the subject's moves and ending, and of its other rules only these. The checks that
--- run unasked leave it alone, so that each mistake is found by its own test.
---@param subject { game: nimber.Game, rules: nimber.Definition, is_built_in: boolean }
---@param names string[]
---@return nimber.Game
function plain.with(subject, names)
  local game, rules = subject.game, subject.rules
  local definition = {
    name = game.name,
    id = subject.is_built_in and "nimber/plain" or nil,
    is_trusted = true,
    moves = rules.moves,
    left = rules.left,
    right = rules.right,
    result = rules.result,
    misere = game.misere,
    loopy = game.loopy,
    scoring = game.scoring,
    partisan = game.partisan,
    limits = { shortcuts = false },
  }
  for _, name in ipairs(names) do
    definition[name] = rules[name]
  end
  return core.game(definition)
end

---@param game nimber.Game
---@return nimber.Definition rules the game's own, as far as they can be had
---@return boolean is_built_in a native family, or a game of the catalog
function plain.rules_of(game)
  local rules = core.definition(game)
  -- A script in the sandbox gives no definition either, but only a native game names itself.
  local is_built_in = core.identify(game) ~= ""
    or rules ~= nil and (rules.moves == nil or tostring(rules.id):find "^nimber/" ~= nil)
  if not rules or type(rules.moves) ~= "function" then rules = observed_rules(game) end
  return rules, is_built_in
end

return plain
