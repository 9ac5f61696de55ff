--- nimber.help: what a function, a method or a catalog game does, as text.
local core = require "nimber.core"
local errors = require "nimber.errors"
local topics = require "nimber.workbench.help.topics"

local INTRODUCTION = [[
A game is its rules, and calling it gives a position:

  sticks = nimber.game(function(n, move)
    for take = 1, math.min(n, 3) do move(n - take, take) end
  end)
  sticks(10):best_move()
  nimber.table(sticks, "0..19")

In the REPL, rules = reload "rules.lua" runs a file afresh, with the modules
that it requires, and reload() does that again.

help(nimber.table), help "grundy" or help "wythoff" describes one of these:
]]
local WIDTH = 80
-- Classes that have help of their own, and so are not spelt out under each function.
local FAMILIAR = {
  ["nimber.Game"] = true,
  ["nimber.Match"] = true,
  ["nimber.Position"] = true,
  ["nimber.Search"] = true,
}

---@param all nimber.help.Topic[]
---@return string
local function overview(all)
  local lines, owner = { INTRODUCTION }, nil
  for _, topic in ipairs(all) do
    if topic.owner ~= owner or #lines[#lines] + #topic.name >= WIDTH then
      lines[#lines + 1] = ("  %-14s"):format(topic.owner ~= owner and topic.owner or "")
    end
    owner, lines[#lines] = topic.owner, lines[#lines] .. " " .. topic.name
  end
  return table.concat(lines, "\n")
end

---@param class string
---@return string? text nil if it has no fields
local function describe_fields(class)
  local lines = {}
  for _, member in ipairs(topics.classes[class] or {}) do
    if member.type or not FAMILIAR[class] then
      local kind = member.type or ("fun" .. topics.signature(member))
      local remark = member.text ~= "" and "  -- " .. member.text or ""
      lines[#lines + 1] = ("  %s: %s%s"):format(member.name, kind, remark)
    end
  end
  return lines[1] and ("%s has these fields:\n%s"):format(class, table.concat(lines, "\n"))
end

---@param topic nimber.help.Topic
---@return string
local function describe(topic)
  local blocks, seen = { topic.usage }, { ["nimber.Limits"] = topic.name ~= "limits" }
  blocks[2] = topic.text ~= "" and topic.text or nil
  for class in topic.usage:gmatch "nimber%.%u%w+" do
    if not FAMILIAR[class] and not seen[class] then blocks[#blocks + 1] = describe_fields(class) end
    seen[class] = true
  end
  return table.concat(blocks, "\n\n")
end

--- A line for each thing that can follow the prefix.
---@param all nimber.help.Topic[]
---@param owner string
---@return string
local function summarise(all, owner)
  local lines = {}
  for _, topic in ipairs(all) do
    if topic.owner == owner then
      lines[#lines + 1] = ("%-23s %s"):format(owner .. topic.name, topics.summary(topic))
    end
  end
  return table.concat(lines, "\n")
end

---@param all nimber.help.Topic[]
---@param kind string "game", "position", "match" or "search"
---@param game? nimber.Game
---@return string
local function describe_object(all, kind, game)
  local entry = game and game.name and topics.find(all, "nimber.games." .. game.name)[1]
  local blocks = { entry and entry.owner == "nimber.games." and entry.text or nil }
  blocks[#blocks + 1] = summarise(all, kind .. ":")
  blocks[#blocks + 1] = describe_fields("nimber." .. kind:gsub("^%l", string.upper))
  return table.concat(blocks, "\n\n")
end

---@param all nimber.help.Topic[]
---@param subject any
local function refuse(all, subject)
  local names = {}
  for index, topic in ipairs(all) do
    names[index] = topic.name
  end
  local nearest = type(subject) == "string" and core.nearest(subject, names)
  local hint = nearest and ("Did you mean '%s'?"):format(nearest) or "help() lists what there is."
  local shown = type(subject) == "string" and "'" .. subject .. "'" or core.describe(subject)
  errors.raise("argument", "there is no help on %s. %s", shown, hint)
end

---@param nimber nimber
---@param ... any the subject, if there is one
---@return string
return function(nimber, ...)
  local subject, all = ..., topics.all(nimber)
  local kind = core.type(subject) or ""
  if select("#", ...) == 0 then return overview(all) end
  if subject == nimber or subject == "nimber" then return summarise(all, "nimber.") end
  if subject == nimber.games then return tostring(require "nimber.workbench.help.list"()) end
  if subject == "position" then return describe_object(all, "position") end
  if kind == "position" then return describe_object(all, kind, subject.game) end
  if kind == "game" or kind == "match" or kind == "search" then
    return describe_object(all, kind, kind == "game" and subject or nil)
  end
  local texts = {}
  for index, topic in ipairs(topics.find(all, subject)) do
    texts[index] = describe(topic)
  end
  if #texts == 0 then refuse(all, subject) end
  return table.concat(texts, "\n\n")
end
