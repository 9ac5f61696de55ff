--- Everything that help knows of: the module's functions, the methods, and the catalog. Help is a
--- part of the module, and so is handed it.
local core = require "nimber.core"
local documentation = require "nimber.documentation"

local classes = require "nimber.workbench.help.annotations"(documentation.types)

---@class nimber.help.Topic
---@field name string
---@field owner string what is typed before the name, such as "position:"
---@field value any
---@field usage string
---@field text string

local topics = { classes = classes }

local CLASSES = {
  { prefix = "game:", class = "nimber.Game", members = core.game_methods },
  { prefix = "position:", class = "nimber.Position", members = core.position_methods },
  { prefix = "match:", class = "nimber.Match", members = core.match_methods },
  { prefix = "search:", class = "nimber.Search", members = core.search_methods },
}

--- "(a: integer) -> boolean", or nothing for a field that is no function.
---@param member nimber.help.Member
---@return string
function topics.signature(member)
  local call = member.parameters and "(" .. table.concat(member.parameters, ", ") .. ")" or ""
  return call .. (member.returns and " -> " .. member.returns or "")
end

---@param owner table
---@param name string
---@return nimber.help.Topic
local function topic_of(owner, name)
  local topic = { name = name, owner = owner.prefix, value = owner.members[name], text = "" }
  topic.usage = owner.prefix .. name
  for _, member in ipairs(classes[owner.class] or {}) do
    if member.name:gsub("?$", "") == name then
      topic.usage = topic.usage .. topics.signature(member)
      topic.text = member.text:gsub("^%l", string.upper):gsub("^%u[^\n]*[%w)]$", "%0.")
    end
  end
  return topic
end

--- In the order of their owners, then of their names.
---@param nimber nimber
---@return nimber.help.Topic[]
function topics.all(nimber)
  local all, functions = {}, { prefix = "nimber.", class = "nimber", members = nimber }
  for _, owner in ipairs { functions, table.unpack(CLASSES) } do
    local names = {}
    for name in pairs(owner.members) do
      names[#names + 1] = name
    end
    table.sort(names)
    for _, name in ipairs(names) do
      all[#all + 1] = topic_of(owner, name)
    end
  end
  for _, entry in ipairs(require "nimber.workbench.help.list"()) do
    all[#all + 1] = {
      name = entry.name,
      owner = "nimber.games.",
      value = nimber.games[entry.name],
      usage = "nimber.games." .. entry.usage .. " -> nimber.Position",
      text = entry.text,
    }
  end
  return all
end

--- The topics with this name or this value. "grundy", "p:grundy" and "position:grundy" all work.
---@param all nimber.help.Topic[]
---@param subject any
---@return nimber.help.Topic[]
function topics.find(all, subject)
  local exact, named = {}, {}
  local name = type(subject) == "string" and subject:match "([%w_]*)%(?%)?$"
  for _, topic in ipairs(all) do
    if topic.owner .. topic.name == subject or not name and rawequal(topic.value, subject) then
      table.insert(exact, topic)
    elseif topic.name == name then
      table.insert(named, topic)
    end
  end
  return #exact > 0 and exact or named
end

--- The first sentence, on one line.
---@param topic nimber.help.Topic
---@return string
function topics.summary(topic)
  local text = (topic.text .. " "):gsub("\n", " ")
  return text:match "^(.-[^.][.?]) " or text:sub(1, -2)
end

return topics
