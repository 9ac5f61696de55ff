-- Puts a solution into words.

local prose = require "nimber.prose"

local verdict = {}

local MOST_LISTED = 20
local POOLS = { can_i_win = true, thirty_one = true, pool = true }

---@class nimber.VerdictStyle
---@field lists_all? boolean however many winning moves there are
---@field flag? string what the reader can type to get them all

---"1", "1 or 2", "1, 2 or 5".
---@param choices nimber.Choice[]
---@param style nimber.VerdictStyle
---@return string
local function alternatives(choices, style)
  local names, most = {}, style.lists_all and #choices or MOST_LISTED
  for index, choice in ipairs(choices) do
    names[index] = prose.move(choice)
  end
  local remedy = #names > most and style.flag and (" (%s lists them)"):format(style.flag)
  return prose.series(names, "or", most) .. (remedy or "")
end

---@param found nimber.Solution
---@param position any
---@param style nimber.VerdictStyle
---@return string
local function describe_win(found, position, style)
  local moves = found.winning_moves
  if not moves then return "The first player wins." end
  if #moves == 0 then
    return found.all_winning_moves and "The first player wins: the game is already over."
      or "The first player wins. A limit stopped the search for a winning move."
  end
  local name = position.game and position.game.name or ""
  local means = POOLS[name:match "^[%w_]*"] and "by picking" or "with the move"
  local listed = alternatives(moves, style)
  local sentence = ("The first player wins, %s %s."):format(means, listed)
  if found.all_winning_moves then return sentence end
  local remedy = style.flag and (": %s looks for them"):format(style.flag)
  return ("%s\nOther moves may win too%s."):format(sentence, remedy or "")
end

---@param found nimber.Solution
---@return string
local function describe_class(found)
  local meaning = require("nimber.partisan").MEANINGS[found.outcome_class]
  local class = ("The outcome class is %s: %s."):format(found.outcome_class, meaning)
  return found.value and ("The value is %s.\n%s"):format(found.value, class) or class
end

---@param found nimber.Solution
---@return string
local function describe_score(found)
  local margin = math.abs(assert(found.score))
  local winner = found.score > 0 and "first" or "second"
  local sentence = margin == 0 and "The game is a draw: the scores end level."
    or ("The %s player wins by %s."):format(winner, prose.count(margin, "point"))
  if not found.best_move then return sentence end
  return ("%s\nThe best first move is %s."):format(sentence, prose.move(found.best_move))
end

---@param found nimber.Solution
---@param position any
---@param style nimber.VerdictStyle
---@return string
function verdict.describe(found, position, style)
  local class = found.outcome_class and describe_class(found)
  if not found.outcome then
    return class --[[@as string]]
  end
  local text = "The game is a draw: neither player can force a win."
  if found.score then
    text = describe_score(found)
  elseif found.outcome == "win" then
    text = describe_win(found, position, style)
  elseif found.outcome == "loss" then
    text = "The second player wins, whatever the first player does."
  end
  if class then text = text .. "\n" .. class end
  if found.genus then text = ("%s\nThe genus is %s."):format(text, found.genus) end
  return found.grundy and ("%s\nThe Grundy value is %d."):format(text, found.grundy) or text
end

return verdict
