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
typedef struct { double strength; bool has_seed; uint64_t seed; } nimber_opponent;
typedef struct { nimber_moves moves; bool is_proved; int outcome; } nimber_decision;
typedef struct {
  bool trusted; const char *const *arguments; void *print, *print_data;
} nimber_script_options;

nimber_context *nimber_context_new(void *, void *);
void nimber_context_release(nimber_context *);
const char *nimber_message(nimber_context *);
void nimber_buffer_free(nimber_buffer *);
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
]]

local C = ffi.load(os.getenv "NIMBER_LIBRARY" or "nimber-lua")

local OK, PAUSED = 0, 9
local INTEGER, BOOLEAN, STRING, ARRAY = 0, 1, 2, 3
local OUTCOMES = { [0] = "loss", "draw", "win" }
local LIMITS = { seconds = true, memory = true, positions = true, depth = true }

-- Every object refers to its `script`, which so stays open for as long as one of them is in use.
local Position, Thinker = {}, {}
Position.__index, Thinker.__index = Position, Thinker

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

-- An integer that a double cannot hold stays an int64_t.
local function read_value(rest)
  local token = ffi.new "nimber_token"
  if not C.nimber_read(rest, token) then return nil end
  local number = tonumber(token.number)
  if token.type == INTEGER then return math.abs(number) < 2 ^ 53 and number or token.number end
  if token.type == BOOLEAN then return number == 1 end
  if token.type == STRING then return ffi.string(token.text, number) end
  local values = {}
  for index = 1, number do
    local key = token.type == ARRAY and index or read_value(rest)
    values[key] = read_value(rest)
  end
  return values
end

local function written(position, write, convert)
  local buffer = ffi.new("nimber_buffer", position.script.context)
  local status = write(position.handle, buffer)
  local result = status == OK and convert(buffer.data, buffer.size)
  C.nimber_buffer_free(buffer)
  check(position.script, status)
  return result
end

local function decode(data, size)
  return read_value(ffi.new("nimber_bytes", data, size))
end

local function take_moves(script, list)
  local moves = {}
  for index = 1, tonumber(list.count) do
    local move = list.items + (index - 1)
    local to = ffi.gc(C.nimber_position_retain(move.to), C.nimber_position_release)
    moves[index] = {
      label = decode(move.label.data, move.label.size),
      to = setmetatable({ script = script, handle = to }, Position),
      part = move.part ~= ffi.cast("size_t", -1) and tonumber(move.part) + 1 or nil,
      points = tonumber(move.points),
      again = move.again or nil,
    }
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

function Position:state()
  return written(self, C.nimber_position_state, decode)
end

function Position:__tostring()
  return written(self, C.nimber_position_print, ffi.string)
end

function Position:save()
  return written(self, C.nimber_position_save, ffi.string)
end

-- Another position of this one's games.
function Position:load(text)
  local count = tonumber(C.nimber_position_count(self.handle))
  local games = ffi.new("nimber_game *[?]", count)
  for index = 0, count - 1 do
    games[index] = C.nimber_position_game_at(self.handle, index)
  end
  local script, bytes = self.script, ffi.new("nimber_bytes", text, #text)
  local loaded = new_position(script, C.nimber_position_load, script.context, bytes, games, count)
  return keeping(loaded, text, self)
end

function Position:moves()
  local list = ffi.new "nimber_moves"
  check(self.script, C.nimber_legal_moves(self.handle, nil, list))
  return take_moves(self.script, list)
end

function Position:outcome(limits)
  local outcome = ffi.new "int[1]"
  check(self.script, C.nimber_outcome_of(self.handle, limits_of(limits), outcome))
  return OUTCOMES[outcome[0]]
end

function Position:think(options)
  local script, strength, seed = self.script, options and options.strength, options and options.seed
  local opponent = ffi.new("nimber_opponent", strength or 1, seed ~= nil, seed or 0)
  local new, free, limits = C.nimber_thinker_new, C.nimber_thinker_free, limits_of(options)
  local handle = make(script, "nimber_thinker", free, new, self.handle, opponent, limits)
  return setmetatable({ script = script, handle = handle }, Thinker)
end

function Position:choose(options)
  local thinker = self:think(options)
  thinker:step(math.huge)
  local move, outcome = thinker:move()
  thinker:close()
  return move, outcome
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

-- Runs the text of a script, and gives its starting position. The options are `name`, for messages,
-- and `trusted`, which lifts the sandbox.
function nimber.open(text, options)
  options = options or {}
  local context = C.nimber_context_new(nil, nil)
  if context == nil then error("not enough memory", 0) end
  local script = { context = ffi.gc(context, C.nimber_context_release) }
  local how, name = ffi.new("nimber_script_options", options.trusted == true), options.name
  local load, close = C.nimber_script_load, C.nimber_script_close
  script.handle =
    make(script, "nimber_script", close, load, context, name or "rules", text, #text, how)
  return new_position(script, C.nimber_script_position, script.handle, nil, 0)
end

return nimber
