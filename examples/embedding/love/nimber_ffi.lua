-- nimber for LuaJIT and LÖVE, through libnimber-lua. The rules are Lua 5.4, and run in nimber's own
-- sandbox. Copy this file into your game; docs/guide/embedding.md describes it.
-- luacheck: std luajit
local ffi = require "ffi"

ffi.cdef [[
typedef struct nimber_context nimber_context;
typedef struct nimber_script nimber_script;
typedef struct nimber_game nimber_game;
typedef struct nimber_position nimber_position;
typedef struct nimber_thinker nimber_thinker;
typedef struct nimber_match nimber_match;
typedef struct { const char *data; size_t size; } nimber_bytes;
typedef struct {
  nimber_context *context; const char *data; size_t size, capacity; int status;
} nimber_buffer;
typedef struct { int type; int64_t number; const char *text; } nimber_token;
typedef struct {
  double seconds; size_t memory; uint64_t positions; size_t depth; unsigned threads;
  bool no_shortcuts; void *progress, *progress_data;
} nimber_limits;
typedef struct {
  nimber_bytes label; nimber_position *to; size_t part; int64_t points; bool again;
} nimber_move;
typedef struct {
  nimber_move *items; size_t count, capacity; nimber_context *context;
} nimber_moves;
typedef struct { nimber_bytes label; size_t part; nimber_position *to; } nimber_choice;
typedef struct { double strength; bool has_seed; uint64_t seed; } nimber_opponent;
typedef struct { nimber_moves moves; bool is_proved; int outcome; } nimber_decision;
typedef struct {
  bool trusted; const char *const *arguments; void *print, *print_data; const char *modules;
} nimber_script_options;

nimber_context *nimber_context_new(void *, void *);
void nimber_context_release(nimber_context *);
const char *nimber_message(nimber_context *);
void nimber_buffer_free(nimber_buffer *);
void nimber_write_integer(nimber_buffer *, int64_t);
void nimber_write_boolean(nimber_buffer *, bool);
void nimber_write_string(nimber_buffer *, const char *, size_t);
void nimber_write_array(nimber_buffer *, size_t);
void nimber_write_map(nimber_buffer *, size_t);
bool nimber_read(nimber_bytes *, nimber_token *);
int nimber_script_load(nimber_context *, const char *, const char *, size_t,
                       const nimber_script_options *, nimber_script **);
int nimber_script_position(nimber_script *, const nimber_bytes *, size_t, nimber_position **);
void nimber_script_close(nimber_script *);
nimber_position *nimber_position_retain(nimber_position *);
void nimber_position_release(nimber_position *);
size_t nimber_position_count(nimber_position *);
nimber_game *nimber_position_game_at(nimber_position *, size_t);
int nimber_position_state(nimber_position *, nimber_buffer *);
int nimber_position_print(nimber_position *, nimber_buffer *);
int nimber_position_save(nimber_position *, nimber_buffer *);
int nimber_position_load(nimber_context *, nimber_bytes, nimber_game **, size_t,
                         nimber_position **);
int nimber_legal_moves(nimber_position *, const nimber_limits *, nimber_moves *);
void nimber_moves_free(nimber_moves *);
int nimber_outcome_of(nimber_position *, const nimber_limits *, int *);
int nimber_thinker_new(nimber_position *, const nimber_opponent *, const nimber_limits *,
                       nimber_thinker **);
int nimber_thinker_step(nimber_thinker *, double);
int nimber_thinker_move(nimber_thinker *, nimber_decision *);
void nimber_thinker_free(nimber_thinker *);
int nimber_match_new(nimber_position *, const nimber_limits *, nimber_match **);
void nimber_match_free(nimber_match *);
nimber_position *nimber_match_position(nimber_match *);
int nimber_match_turn(nimber_match *);
int64_t nimber_match_points(nimber_match *, int);
bool nimber_match_is_over(nimber_match *);
int nimber_match_winner(nimber_match *);
size_t nimber_match_length(nimber_match *);
const nimber_move *nimber_match_move(nimber_match *, size_t);
int nimber_match_mover(nimber_match *, size_t);
nimber_position *nimber_match_start(nimber_match *);
int nimber_match_play(nimber_match *, const nimber_choice *, const nimber_limits *);
int nimber_match_play_move(nimber_match *, const nimber_move *, const nimber_limits *);
int nimber_match_undo(nimber_match *);
int nimber_match_outcome(nimber_match *, const nimber_limits *, int *);
int nimber_match_think(nimber_match *, const nimber_opponent *, const nimber_limits *,
                       nimber_thinker **);
int nimber_match_save(nimber_match *, nimber_buffer *);
int nimber_match_load(nimber_context *, nimber_bytes, nimber_game **, size_t, nimber_match **);
bool nimber_is_saved_match(nimber_bytes);
]]

local C = ffi.load(os.getenv "NIMBER_LIBRARY" or "nimber-lua")

local OK, PAUSED = 0, 9
local INTEGER, BOOLEAN, STRING, ARRAY = 0, 1, 2, 3
local OUTCOMES = { [0] = "loss", "draw", "win" }
-- A negative double has no defined value as an unsigned integer.
local ANY_PART = ffi.cast("size_t", ffi.new("int64_t", -1))
local DEEPEST = 100
local LIMITS = { seconds = true, memory = true, positions = true, depth = true }

-- Every object refers to its `script`, which so stays open for as long as one of them is in use.
local Position, Match, Thinker = {}, {}, {}
Position.__index, Match.__index, Thinker.__index = Position, Match, Thinker

local function check(script, status)
  if status ~= OK then error(ffi.string(C.nimber_message(script.context)), 0) end
end

-- Gives its first argument. The collector sees no C pointer, so whatever a call reads through one
-- must be named again after that call, as a further argument.
local function keeping(result)
  return result
end

-- Calls a function whose last parameter receives a new object.
local function make(script, type, release, action, ...)
  local arguments, count = { ... }, select("#", ...)
  local made = ffi.new(type .. " *[1]")
  arguments[count + 1] = made
  check(script, action(unpack(arguments, 1, count + 1)))
  return ffi.gc(made[0], release)
end

local function new_position(script, action, ...)
  local handle = make(script, "nimber_position", C.nimber_position_release, action, ...)
  return setmetatable({ script = script, handle = handle }, Position)
end

local function retained(script, handle)
  handle = ffi.gc(C.nimber_position_retain(handle), C.nimber_position_release)
  return setmetatable({ script = script, handle = handle }, Position)
end

-- An integer that a double cannot hold stays an int64_t.
local function integer(value)
  return math.abs(tonumber(value)) < 2 ^ 53 and tonumber(value) or value
end

local function read_value(rest)
  local token = ffi.new "nimber_token"
  if not C.nimber_read(rest, token) then return nil end
  local number = tonumber(token.number)
  if token.type == INTEGER then return integer(token.number) end
  if token.type == BOOLEAN then return number == 1 end
  if token.type == STRING then return ffi.string(token.text, number) end
  local values = {}
  for index = 1, number do
    local key = token.type == ARRAY and index or read_value(rest)
    values[key] = read_value(rest)
  end
  return values
end

-- Integers come before strings. LuaJIT compares strings by their bytes.
local function is_earlier_key(a, b)
  if (type(a) == "string") == (type(b) == "string") then return a < b end
  return type(b) == "string"
end

local function write_value(buffer, value, depth)
  if type(value) == "boolean" then return C.nimber_write_boolean(buffer, value) end
  if type(value) == "string" then return C.nimber_write_string(buffer, value, #value) end
  if type(value) == "number" and value % 1 == 0 or ffi.istype("int64_t", value) then
    return C.nimber_write_integer(buffer, value)
  end
  if type(value) ~= "table" or depth == DEEPEST then
    error("a label cannot hold " .. tostring(value), 0)
  end
  local keys, is_array = {}, true
  for key in pairs(value) do
    keys[#keys + 1] = key
    is_array = is_array and value[#keys] ~= nil
  end
  table.sort(keys, is_earlier_key)
  local write_head = is_array and C.nimber_write_array or C.nimber_write_map
  write_head(buffer, #keys)
  for _, key in ipairs(keys) do
    if not is_array then write_value(buffer, key, depth + 1) end
    write_value(buffer, value[key], depth + 1)
  end
end

local function written(owner, write, convert)
  local buffer = ffi.new("nimber_buffer", owner.script.context)
  local status = write(owner.handle, buffer)
  local result = status == OK and convert(buffer.data, buffer.size)
  C.nimber_buffer_free(buffer)
  check(owner.script, status)
  return result
end

local function decode(data, size)
  return read_value(ffi.new("nimber_bytes", data, size))
end

-- The buffer is freed at once, while the script still keeps its context.
local function encode(script, value)
  local buffer = ffi.new("nimber_buffer", script.context)
  local is_written, problem = pcall(write_value, buffer, value, 0)
  local status = buffer.status
  local bytes = is_written and status == OK and ffi.string(buffer.data, buffer.size)
  C.nimber_buffer_free(buffer)
  check(script, status)
  return bytes or error(problem, 0)
end

local function read_move(script, move)
  return {
    label = decode(move.label.data, move.label.size),
    to = retained(script, move.to),
    part = move.part ~= ANY_PART and tonumber(move.part) + 1 or nil,
    points = integer(move.points),
    again = move.again or nil,
  }
end

local function take_moves(script, list)
  local moves = {}
  for index = 1, tonumber(list.count) do
    moves[index] = read_move(script, list.items + (index - 1))
  end
  C.nimber_moves_free(list)
  return moves
end

local function limits_of(options)
  local limits = ffi.new "nimber_limits"
  for name, value in pairs(options or {}) do
    if LIMITS[name] then
      if value <= 0 then error(name .. " must be above 0", 0) end
      limits[name] = name == "seconds" and value or math.min(value, 2 ^ 53)
    elseif name ~= "strength" and name ~= "seed" then
      error(("there is no option called '%s'"):format(name), 0)
    end
  end
  return limits
end

local function outcome_of(owner, ask, limits)
  local outcome = ffi.new "int[1]"
  check(owner.script, ask(owner.handle, limits_of(limits), outcome))
  return OUTCOMES[outcome[0]]
end

local function new_thinker(owner, new, options)
  local script, strength, seed =
    owner.script, options and options.strength, options and options.seed
  local opponent = ffi.new("nimber_opponent", strength or 1, seed ~= nil, seed or 0)
  local free, limits = C.nimber_thinker_free, limits_of(options)
  local handle = make(script, "nimber_thinker", free, new, owner.handle, opponent, limits)
  return setmetatable({ script = script, handle = handle }, Thinker)
end

-- Copies the library's match into the fields of the table.
local function update(match)
  local script, handle, history = match.script, match.handle, match.history
  local length, winner = tonumber(C.nimber_match_length(handle)), C.nimber_match_winner(handle)
  history[length + 1] = nil
  for index = #history + 1, length do
    local move = read_move(script, C.nimber_match_move(handle, index - 1))
    move.player = C.nimber_match_mover(handle, index - 1)
    move.from = index > 1 and history[index - 1].to
      or retained(script, C.nimber_match_start(handle))
    history[index] = move
  end
  match.position = retained(script, C.nimber_match_position(handle))
  match.turn, match.points = C.nimber_match_turn(handle), {}
  for player = 1, 2 do
    match.points[player] = integer(C.nimber_match_points(handle, player))
  end
  match.is_over, match.winner = C.nimber_match_is_over(handle), winner ~= 0 and winner or nil
  return match
end

local function new_match(script, action, ...)
  local handle = make(script, "nimber_match", C.nimber_match_free, action, ...)
  return update(setmetatable({ script = script, handle = handle, history = {} }, Match))
end

function Position:state()
  return written(self, C.nimber_position_state, decode)
end

function Position:__tostring()
  return written(self, C.nimber_position_print, ffi.string)
end

function Position:save()
  return written(self, C.nimber_position_save, ffi.string)
end

-- A saved position or match of this one's games.
function Position:load(text)
  local count = tonumber(C.nimber_position_count(self.handle))
  local games = ffi.new("nimber_game *[?]", count)
  for index = 0, count - 1 do
    games[index] = C.nimber_position_game_at(self.handle, index)
  end
  local script, bytes = self.script, ffi.new("nimber_bytes", text, #text)
  local new, load = new_position, C.nimber_position_load
  if C.nimber_is_saved_match(bytes) then
    new, load = new_match, C.nimber_match_load
  end
  return keeping(new(script, load, script.context, bytes, games, count), text, self)
end

function Position:moves()
  local list = ffi.new "nimber_moves"
  check(self.script, C.nimber_legal_moves(self.handle, nil, list))
  return take_moves(self.script, list)
end

function Position:outcome(limits)
  return outcome_of(self, C.nimber_outcome_of, limits)
end

function Position:think(options)
  return new_thinker(self, C.nimber_thinker_new, options)
end

function Position:choose(options)
  local thinker = self:think(options)
  thinker:step(math.huge)
  local move, outcome = thinker:move()
  thinker:close()
  return move, outcome
end

function Position:match()
  return new_match(self.script, C.nimber_match_new, self.handle, nil)
end

-- Takes a move, or a label and perhaps a part.
function Match:play(label, part)
  local is_move = type(label) == "table" and getmetatable(label.to) == Position
  local move = is_move and label or { label = label, part = part }
  if move.part and move.part < 1 then error("parts count from 1", 0) end
  local bytes, index = encode(self.script, move.label), move.part and move.part - 1 or ANY_PART
  local status
  if is_move then
    local whole = { { bytes, #bytes }, move.to.handle, index, move.points or 0, move.again == true }
    status = C.nimber_match_play_move(self.handle, ffi.new("nimber_move", whole), nil)
  else
    local choice = ffi.new("nimber_choice", { { bytes, #bytes }, index })
    status = C.nimber_match_play(self.handle, choice, nil)
  end
  check(self.script, keeping(status, bytes, move))
  update(self)
  return self.history[#self.history]
end

function Match:undo()
  local last = self.history[#self.history]
  if not last then return nil end
  check(self.script, C.nimber_match_undo(self.handle))
  update(self)
  return last
end

function Match:outcome(limits)
  return outcome_of(self, C.nimber_match_outcome, limits)
end

function Match:think(options)
  return new_thinker(self, C.nimber_match_think, options)
end

Match.choose = Position.choose

function Match:save()
  return written(self, C.nimber_match_save, ffi.string)
end

function Thinker:step(seconds)
  local status = C.nimber_thinker_step(assert(self.handle, "the thinker is closed"), seconds)
  if status ~= PAUSED then check(self.script, status) end
  return status == OK
end

function Thinker:move()
  local decision = ffi.new "nimber_decision"
  check(self.script, C.nimber_thinker_move(assert(self.handle, "the thinker is closed"), decision))
  local outcome = decision.is_proved and OUTCOMES[decision.outcome] or nil
  return keeping(take_moves(self.script, decision.moves)[1], decision), outcome
end

function Thinker:close()
  if self.handle then C.nimber_thinker_free(ffi.gc(self.handle, nil)) end
  self.handle = nil
end

local nimber = {}

-- Runs the text of a script, and gives its starting position. The options are `name`, for messages;
-- `modules`, a folder from which it may require; and `trusted`, which lifts the sandbox.
function nimber.open(text, options)
  options = options or {}
  local context = C.nimber_context_new(nil, nil)
  if context == nil then error("not enough memory", 0) end
  local script = { context = ffi.gc(context, C.nimber_context_release) }
  local how, name = ffi.new("nimber_script_options", options.trusted == true), options.name
  how.modules = options.modules
  local load, close = C.nimber_script_load, C.nimber_script_close
  script.handle =
    make(script, "nimber_script", close, load, context, name or "rules", text, #text, how)
  return keeping(new_position(script, C.nimber_script_position, script.handle, nil, 0), options)
end

return nimber
