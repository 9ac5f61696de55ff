-- Cram against nimber, with hints, undo and levels. With nimber installed, run `love .` here.
-- luacheck: globals love
local nimber = require "nimber_ffi"

local LEVELS = {
  { name = "easy", strength = 0.3 },
  { name = "medium", strength = 0.6 },
  { name = "hard", strength = 1 },
}
local HINTS = {
  win = "This move wins. That is proved.",
  loss = "Every move loses against best play. Try this one.",
}
local KEYS = "H hint     U undo     N new game     1 2 3 level"
local SECONDS_PER_FRAME, SQUARE, LEFT, TOP = 0.008, 76, 54, 70
local COLOURS = {
  board = { 0.22, 0.24, 0.29 },
  yours = { 0.30, 0.62, 0.95 },
  engines = { 0.95, 0.55, 0.25 },
  pointed = { 1, 1, 1, 0.25 },
  hint = { 0.45, 0.90, 0.50 },
  text = { 0.92, 0.92, 0.92 },
}

local YOU = 1

local start, match, moves -- the last are those that can be made now
local level, thinker, hint, message = LEVELS[2], nil, nil, ""

local function is_your_turn()
  return match.turn == YOU
end

local function begin_turn()
  if thinker then thinker:close() end
  moves, thinker, hint = match.position:moves(), nil, nil
  if match.is_over then
    message = match.winner == YOU and "You win!" or "nimber wins."
  elseif is_your_turn() then
    message = "Your move. Click between two squares."
  else
    message, thinker = "nimber is thinking.", match:think { strength = level.strength }
  end
end

local function play(move)
  match:play(move)
  begin_turn()
end

-- A label is "row,col-row,col". Gives the corner and the size of the domino.
local function rectangle(move)
  local row, col, last_row, last_col = move.label:match "(%d+),(%d+)-(%d+),(%d+)"
  local x, y = LEFT + (col - 1) * SQUARE, TOP + (row - 1) * SQUARE
  return x, y, (last_col - col + 1) * SQUARE, (last_row - row + 1) * SQUARE
end

local function move_near(x, y)
  local nearest, least = nil, SQUARE ^ 2 / 3
  for _, move in ipairs(is_your_turn() and moves or {}) do
    local left, top, width, height = rectangle(move)
    local distance = (left + width / 2 - x) ^ 2 + (top + height / 2 - y) ^ 2
    if distance < least then
      nearest, least = move, distance
    end
  end
  return nearest
end

function love.load()
  love.graphics.setNewFont(18)
  love.graphics.setBackgroundColor(0.11, 0.12, 0.15)
  love.graphics.setLineWidth(4)
  start = nimber.open(love.filesystem.read "rules.lua", { name = "rules.lua" })
  match = start:match()
  begin_turn()
end

-- The engine thinks a little in each frame, for its own move or for a hint.
function love.update()
  if not (thinker and thinker:step(SECONDS_PER_FRAME)) then return end
  local move, outcome = thinker:move()
  thinker:close()
  thinker = nil
  if not is_your_turn() then return play(move) end
  hint, message = move, HINTS[outcome] or "This move looks good, but it is not proved."
end

function love.mousepressed(x, y)
  local move = move_near(x, y)
  if move then play(move) end
end

function love.keypressed(key)
  level = LEVELS[tonumber(key)] or level
  if key == "h" and is_your_turn() and moves[1] and not thinker then
    message, thinker = "Looking for a hint.", match:think()
  elseif key == "u" then
    repeat
      match:undo()
    until is_your_turn()
    begin_turn()
  elseif key == "n" then
    match = start:match()
    begin_turn()
  elseif key == "escape" then
    love.event.quit()
  end
end

local function draw_domino(move, colour, mode, margin)
  if not move then return end
  local x, y, width, height = rectangle(move)
  love.graphics.setColor(colour)
  love.graphics.rectangle(mode, x + margin, y + margin, width - 2 * margin, height - 2 * margin, 10)
end

function love.draw()
  love.graphics.setColor(COLOURS.board)
  for square = 0, 41 do
    local x, y = LEFT + square % 7 * SQUARE, TOP + math.floor(square / 7) * SQUARE
    love.graphics.rectangle("fill", x + 2, y + 2, SQUARE - 4, SQUARE - 4, 6)
  end
  for _, move in ipairs(match.history) do
    draw_domino(move, move.player == YOU and COLOURS.yours or COLOURS.engines, "fill", 8)
  end
  draw_domino(move_near(love.mouse.getPosition()), COLOURS.pointed, "fill", 8)
  draw_domino(hint, COLOURS.hint, "line", 10)
  love.graphics.setColor(COLOURS.text)
  love.graphics.printf(message, 0, 24, 640, "center")
  love.graphics.printf("Level: " .. level.name .. "\n" .. KEYS, 0, 548, 640, "center")
end
