--- A script's text, cut to a length that the page can lay out at once.
local host = require "nimber.host"

local brief = {}

local LONGEST_TEXT, LONGEST_PICTURE, LONGEST_NAME = 50000, 3000, 80

---@param words string
---@return string
function brief.text(words)
  return host.clip(words, LONGEST_TEXT)
end

--- What the game shows of its state, without its own name. A sum keeps its games' names.
---@param position nimber.Position
---@return string
function brief.board(position)
  local printed, name = tostring(position), position.game and position.game.name
  if name and printed:sub(1, #name) == name then
    printed = printed:sub(#name + 1):gsub("%s%(misere%)$", "")
    printed = printed:match "^\n(.*)" or printed:match "^%((.*)%)$" or printed
  end
  return host.clip(printed, LONGEST_PICTURE)
end

--- A picture needs no name above it.
---@param position nimber.Position
---@return string
function brief.position(position)
  local printed = tostring(position)
  return printed:find "\n" and brief.board(position) or host.clip(printed, LONGEST_PICTURE)
end

--- For a button, which needs no quotes round a label.
---@param move nimber.Move
---@return string
function brief.move(move)
  local name = host.move_name(move):gsub('^"([^"\\ ][^"\\]*)"', "%1")
  return host.clip(name, LONGEST_NAME)
end

--- The move in words, or else its name.
---@param position nimber.Position
---@param move nimber.Move
---@return string
function brief.words(position, move)
  local words = position:describe(move)
  return words == host.move_name(move) and brief.move(move) or host.clip(words, LONGEST_NAME)
end

---@param picture nimber.Picture
---@return table? board as in engine/protocol.ts; nil if there is only text
function brief.picture(picture)
  if picture.kind == "text" then return nil end
  local caption = picture.caption and host.clip(picture.caption, LONGEST_PICTURE)
  return { kind = picture.kind, svg = picture:svg { caption = false }, caption = caption }
end

return brief
