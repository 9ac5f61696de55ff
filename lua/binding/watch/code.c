#include "binding/watch/code.h"

#include <string.h>

#include "binding/host.h"

#define PATHS_CACHE "nimber.paths"
#define IS_5_4 (LUA_VERSION_NUM == 504)

/* --- Instructions, which as far as they matter here are the same in Lua 5.4 and 5.5 ---------- */

enum {
    LOADK = 3,
    GETUPVAL = 9,
    SETUPVAL,
    GETTABUP,
    GETTABLE,
    GETI,
    GETFIELD,
    SETTABUP,
    SELF = 20,
    ADDI,
    MMBIN = 46,
    MMBINI,
    MMBINK,
    UNM,
    BNOT,
    CALL = 68,
    TAILCALL,
    NO_INSTRUCTION = 127
};

typedef struct instruction {
    int op, a, b, c, bx;
    bool k;
} instruction;

/* The metamethods that a string can have called. Lua numbers the binary operators from 6. */
static const char *const events[] = {"__add",  "__sub",  "__mul",  "__mod",  "__pow", "__div",
                                     "__idiv", "__band", "__bor",  "__bxor", "__shl", "__shr",
                                     "__unm",  "__bnot", "__call", "__index"};
enum { FIRST_OPERATOR = 6, EVENT_UNM = 12, EVENT_BNOT, EVENT_CALL, EVENT_INDEX, EVENTS };

typedef struct reader {
    lua_State *L;
    const uint8_t *start, *at;
    int paths, strings; /* stack indices. A dump of Lua 5.5 may refer to its earlier strings. */
    unsigned events;    /* a bit for each that the code can cause */
} reader;

typedef struct prototype {
    const uint8_t *code;
    size_t length;
    int constants;      /* the stack index of its strings, by number */
    uint8_t *locals;    /* by instruction, how many registers hold variables; null if unknown */
    uint8_t roots[256]; /* each upvalue's number in the outermost function, or 0 if it has none */
} prototype;

static instruction instruction_at(const prototype *code, size_t pc) {
    uint32_t word = NO_INSTRUCTION;
    if (pc < code->length) memcpy(&word, code->code + pc * sizeof word, sizeof word);
    return (instruction){(int)(word & 0x7F), (int)(word >> 7 & 0xFF), (int)(word >> 16 & 0xFF),
                         (int)(word >> 24),  (int)(word >> 15),       word >> 15 & 1};
}

/* --- Paths ---------------------------------------------------------------------------------- */

static void append(lua_State *L, int array) {
    lua_rawseti(L, array, (lua_Integer)lua_rawlen(L, array) + 1);
}

/* Returns its stack index. */
static int push_path(const reader *r, int root) {
    lua_State *L = r->L;
    lua_createtable(L, NB_PATH_KEYS, 0);
    int path = lua_gettop(L);
    lua_pushinteger(L, root);
    append(L, path);
    lua_pushinteger(L, NB_USE_READ);
    append(L, path);
    lua_pushvalue(L, path);
    append(L, r->paths);
    return path;
}

/* Pushes the string that the instruction loads into the register, if it does. */
static bool push_loaded(lua_State *L, const prototype *code, instruction load, int target) {
    if (load.op != LOADK || load.a != target) return false;
    if (lua_rawgeti(L, code->constants, load.bx) == LUA_TSTRING) return true;
    lua_pop(L, 1);
    return false;
}

/* A register that is at once overwritten with a field of its value has had no other use. Returns
   the first instruction that is no part of the path. */
static size_t extend_path(lua_State *L, const prototype *code, size_t pc, int held, int path) {
    for (;; pc++) {
        instruction next = instruction_at(code, pc), after = instruction_at(code, pc + 1);
        bool replaces = next.a == held && next.b == held;
        if (next.op == GETFIELD && replaces) {
            lua_rawgeti(L, code->constants, next.c);
        } else if (next.op == GETI && replaces) {
            lua_pushinteger(L, next.c);
        } else if (after.op == GETTABLE && after.a == held && after.b == held &&
                   after.c == held + 1 && push_loaded(L, code, next, held + 1)) {
            pc++;
        } else {
            bool is_call = (after.op == CALL || after.op == TAILCALL) && after.a == held;
            if (is_call && after.b == 2 && push_loaded(L, code, next, held + 1))
                lua_rawseti(L, path, NB_PATH_USE);
            return pc;
        }
        append(L, path);
    }
}

enum { TALLY_LENGTH = 4 };

/* The value is read into a temporary register, has a constant added, and goes back. */
static bool is_tally(const prototype *code, size_t pc) {
    instruction get = instruction_at(code, pc), add = instruction_at(code, pc + 1),
                set = instruction_at(code, pc + TALLY_LENGTH - 1);
    if (add.op != ADDI || add.a != get.a || add.b != get.a) return false;
    if (!code->locals || get.a < code->locals[pc + TALLY_LENGTH - 1]) return false;
    if (get.op == GETUPVAL) return set.op == SETUPVAL && set.a == get.a && set.b == get.b;
    return set.op == SETTABUP && set.a == get.b && set.b == get.c && set.c == get.a && !set.k;
}

static unsigned event_of(instruction now) {
    switch (now.op) {
    case MMBIN:
    case MMBINI:
    case MMBINK:
        return 1U << ((now.c - FIRST_OPERATOR) & 0xF);
    case UNM:
        return 1U << EVENT_UNM;
    case BNOT:
        return 1U << EVENT_BNOT;
    case CALL:
    case TAILCALL:
        return 1U << EVENT_CALL;
    default:
        return now.op == SELF || (now.op >= GETTABLE && now.op <= GETFIELD) ? 1U << EVENT_INDEX : 0;
    }
}

static void find_paths(reader *r, const prototype *code) {
    lua_State *L = r->L;
    int top = lua_gettop(L);
    for (size_t pc = 0; pc < code->length; lua_settop(L, top)) {
        instruction now = instruction_at(code, pc++);
        r->events |= event_of(now);
        if (now.op == SELF && (now.k || !IS_5_4)) {
            int path = push_path(r, NB_STRINGS_ROOT);
            lua_pushliteral(L, "__index");
            append(L, path);
            lua_rawgeti(L, code->constants, now.c);
            append(L, path);
        }
        bool reads = now.op == GETUPVAL || now.op == GETTABUP;
        if (!reads && now.op != SETUPVAL && now.op != SETTABUP) continue;
        int root = code->roots[now.op == SETTABUP ? now.a : now.b];
        if (root == 0) continue;
        int path = push_path(r, root);
        if (now.op == GETTABUP || now.op == SETTABUP) {
            lua_rawgeti(L, code->constants, reads ? now.c : now.b);
            append(L, path);
        }
        bool tallies = reads && is_tally(code, pc - 1);
        if (tallies) pc += TALLY_LENGTH - 1;
        if (reads && !tallies) {
            pc = extend_path(L, code, pc, now.a, path);
        } else {
            lua_pushinteger(L, tallies ? NB_USE_TALLY : NB_USE_ASSIGN);
            lua_rawseti(L, path, NB_PATH_USE);
        }
    }
}

/* --- A dump. It is this Lua's own, and so is well formed. ------------------------------------ */

/* Seven bits to a byte, high bits first. Lua 5.4 marks the last byte, and 5.5 all the others. */
static size_t read_size(reader *r) {
    size_t size = 0;
    uint8_t byte;
    do {
        byte = *r->at++;
        size = size << 7 | (byte & 0x7F);
    } while ((byte >= 0x80) != IS_5_4);
    return size;
}

/* Nil for none. The size counts a closing zero, which only Lua 5.5 writes. */
static void push_string(reader *r) {
    size_t size = read_size(r);
    if (size == 0) {
        lua_rawgeti(r->L, r->strings, IS_5_4 ? 0 : (lua_Integer)read_size(r));
        return;
    }
    lua_pushlstring(r->L, (const char *)r->at, size - 1);
    r->at += size - IS_5_4;
    lua_pushvalue(r->L, -1);
    append(r->L, r->strings);
}

static void read_constants(reader *r, int into) {
    for (size_t i = 0, count = read_size(r); i < count; i++) {
        int tag = *r->at++;
        if (tag == LUA_TNUMBER && !IS_5_4) {
            read_size(r);
        } else if ((tag & 0xF) == LUA_TNUMBER) {
            r->at += tag == LUA_TNUMBER ? sizeof(lua_Integer) : sizeof(lua_Number);
        } else if ((tag & 0xF) == LUA_TSTRING) {
            push_string(r);
            lua_rawseti(r->L, into, (lua_Integer)i);
        }
    }
}

static void skip_string(reader *r) {
    push_string(r);
    lua_pop(r->L, 1);
}

/* Lua 5.5 aligns its arrays of 32-bit words. */
static void align(reader *r) {
    if (!IS_5_4) r->at += (size_t)(r->start - r->at) % sizeof(uint32_t);
}

/* Pushes what holds the counts of local variables. A function that was stripped has no lines. */
static void read_debug_information(reader *r, prototype *code) {
    size_t lines = read_size(r);
    r->at += lines;
    size_t absolute_lines = read_size(r);
    if (absolute_lines > 0) align(r);
    for (size_t i = 0; i < 2 * absolute_lines; i++)
        IS_5_4 ? (void)read_size(r) : (void)(r->at += sizeof(int));
    uint8_t *locals = memset(lua_newuserdatauv(r->L, code->length + 1, 0), 0, code->length + 1);
    for (size_t count = read_size(r); count > 0; count--) {
        skip_string(r);
        locals[read_size(r)]++;
        locals[read_size(r)]--;
    }
    for (size_t pc = 1; pc < code->length; pc++) locals[pc] += locals[pc - 1];
    if (lines > 0) code->locals = locals;
    for (size_t count = read_size(r); count > 0; count--) skip_string(r);
}

/* Lua's parser bounds the depth. */
static void read_prototype(reader *r, const prototype *outer) {
    enum { HEAD_BYTES = 3, UPVALUE_BYTES = 3 };
    luaL_checkstack(r->L, LUA_MINSTACK, NULL);
    lua_newtable(r->L);
    prototype code = {.constants = lua_gettop(r->L)};
    if (IS_5_4) skip_string(r);
    read_size(r); /* its first and last lines */
    read_size(r);
    r->at += HEAD_BYTES;
    code.length = read_size(r);
    align(r);
    code.code = r->at;
    r->at += code.length * sizeof(uint32_t);
    read_constants(r, code.constants);
    for (size_t i = 0, count = read_size(r); i < count; i++, r->at += UPVALUE_BYTES) {
        bool is_local = r->at[0];
        code.roots[i] = !outer ? (uint8_t)(i + 1) : is_local ? 0 : outer->roots[r->at[1]];
    }
    for (size_t count = read_size(r); count > 0; count--) read_prototype(r, &code);
    if (!IS_5_4) skip_string(r);
    read_debug_information(r, &code);
    find_paths(r, &code);
    lua_pop(r->L, 2);
}

typedef struct dump {
    uint8_t *bytes; /* null while they are only counted */
    size_t size;
} dump;

static int write_dump(lua_State *L, const void *piece, size_t size, void *data) {
    (void)L;
    dump *out = data;
    if (out->bytes && size > 0) memcpy(out->bytes + out->size, piece, size);
    out->size += size;
    return 0;
}

static const uint8_t *push_dump(lua_State *L, int function) {
    dump counted = {0};
    lua_pushvalue(L, function);
    lua_dump(L, write_dump, &counted, false);
    dump written = {lua_newuserdatauv(L, counted.size, 0), 0};
    lua_pushvalue(L, function);
    lua_dump(L, write_dump, &written, false);
    return written.bytes;
}

static void read_function(lua_State *L, int function, int paths) {
    /* The signature, samples of Lua's types with their sizes, and the number of upvalues. */
    const size_t header = 12 + sizeof(lua_Integer) + sizeof(lua_Number) +
                          (IS_5_4 ? 3 : 4 + sizeof(int) + sizeof(uint32_t)) + 1;
    lua_newtable(L);
    reader r = {L, .paths = paths, .strings = lua_gettop(L)};
    r.start = push_dump(L, function);
    r.at = r.start + header;
    read_prototype(&r, NULL);
    for (int event = 0; event < EVENTS; event++) {
        if (!(r.events >> event & 1)) continue;
        int path = push_path(&r, NB_STRINGS_ROOT);
        lua_pushstring(L, events[event]);
        append(L, path);
        lua_pop(L, 1);
    }
}

void nb_lua_push_paths(lua_State *L, int function) {
    function = lua_absindex(L, function);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    nb_lua_push_weak_registry(L, PATHS_CACHE, "k");
    int cache = lua_gettop(L), paths = cache + 1;
    lua_pushvalue(L, function);
    if (lua_rawget(L, cache) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        read_function(L, function, paths);
        lua_pushvalue(L, function);
        lua_pushvalue(L, paths);
        lua_rawset(L, cache);
    }
    lua_settop(L, paths);
    lua_remove(L, cache);
}
