#include "binding/states.h"

#include <inttypes.h>
#include <stdlib.h>

#include "binding/arguments.h"
#include "binding/classes.h"
#include "binding/stopwatch.h"
#include "nimber_lua.h"

/* A table that was once large is slow to go through, however little it holds. */
enum { ENCODE_SLOTS = 16, STEPS_PER_VALUE = 4, STEPS_PER_TABLE = 256 };

typedef enum problem {
    NO_PROBLEM,
    BAD_VALUE,
    BAD_KEY,
    NO_CLASS, /* the error is on top of the stack */
    CONTAINS_ITSELF,
    TOO_DEEP,
    TOO_LARGE,
    NO_STACK,
    NO_MEMORY,
    STOPPED
} problem;

/* After a problem the Lua stack holds, from `base`, the keys and values that lead to it. */
typedef struct encoder {
    lua_State *L;
    nimber_buffer *out;
    size_t start;
    nimber_buffer entries; /* of the tables being written, outermost first */
    int nesting;
    nb_stopwatch watch;
    const void *tables[NIMBER_MAX_STATE_NESTING];
} encoder;

typedef struct entry {
    nimber_token key;
    size_t at, size; /* of its value in `out` */
} entry;

static problem encode_value(encoder *e, int index);

/* The common case, in as few calls of Lua as it can be done: n keys, and integers under 1..n. */
static bool encode_integer_array(lua_State *L, int index, int top, nimber_buffer *out) {
    enum { PUSHED_AT_ONCE = ENCODE_SLOTS - 2 };
    lua_Integer length = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_settop(L, top + 1)) length++;
    if (length > NIMBER_MAX_STATE_BYTES / NB_INTEGER_BYTES - 2) return false;
    size_t start = out->size;
    uint8_t *end = nb_buffer_extend(out, ((size_t)length + 2) * NB_INTEGER_BYTES);
    if (!end) return false;
    end += nb_encode_array_head(end, (size_t)length);
    lua_Integer i = 1;
    for (; i <= length && lua_rawgeti(L, index, i) == LUA_TNUMBER; i++) {
        int is_whole;
        lua_Integer value = lua_tointegerx(L, -1, &is_whole);
        if (!is_whole || !(nb_lua_is_exact_as_float(value) || lua_isinteger(L, -1))) break;
        end += nb_encode_integer(end, value);
        if (i % PUSHED_AT_ONCE == 0) lua_settop(L, top);
    }
    lua_settop(L, top);
    out->size = i > length ? (size_t)(end - out->data) : start;
    return i > length;
}

/* Lua gives the array part of a table first and in order. Any other order takes the long way. */
bool nb_lua_pack_array(lua_State *L, int index, nimber_words *packed) {
    int64_t values[NIMBER_MOST_PACKED];
    int top = lua_gettop(L), count = 0;
    bool fits = !lua_getmetatable(L, index);
    for (lua_pushnil(L); fits && lua_next(L, index); lua_settop(L, top + 1)) {
        fits = count < NIMBER_MOST_PACKED && lua_isinteger(L, -1) && lua_isinteger(L, -2) &&
               lua_tointeger(L, -2) == count + 1;
        if (fits) values[count++] = lua_tointeger(L, -1);
    }
    lua_settop(L, top);
    return fits && nimber_pack_array(values, (size_t)count, packed);
}

static int compare_entries(const void *a, const void *b) {
    return nimber_compare_keys(&((const entry *)a)->key, &((const entry *)b)->key);
}

static bool is_index(const nimber_token *key, size_t index) {
    return key->type == NIMBER_INTEGER && (uint64_t)key->number == index;
}

/* Rewrites the values that lie in `out` from `start` as one table, in the order of their keys. */
static void write_sorted(nimber_buffer *out, size_t start, entry *entries, size_t count) {
    if (count > 1) qsort(entries, count, sizeof *entries, compare_entries);
    bool is_array =
        count == 0 || (is_index(&entries[0].key, 1) && is_index(&entries[count - 1].key, count));
    size_t table_at = out->size;
    (is_array ? nimber_write_array : nimber_write_map)(out, count);
    for (const entry *pair = entries; pair < entries + count; pair++) {
        if (pair->key.type == NIMBER_STRING)
            nimber_write_string(out, pair->key.text, (size_t)pair->key.number);
        else if (!is_array)
            nimber_write_integer(out, pair->key.number);
        uint8_t *end = nb_buffer_extend(out, pair->size);
        if (!end) return;
        memcpy(end, out->data + pair->at, pair->size);
    }
    if (out->status != NIMBER_OK) return;
    memmove(out->data + start, out->data + table_at, out->size - table_at);
    out->size -= table_at - start;
}

static bool read_key(lua_State *L, int index, nimber_token *key) {
    *key = (nimber_token){.type = NIMBER_INTEGER};
    if (lua_type(L, index) != LUA_TSTRING) return nb_lua_to_integer(L, index, &key->number);
    size_t size;
    key->type = NIMBER_STRING;
    key->text = lua_tolstring(L, index, &size);
    key->number = (int64_t)size;
    return true;
}

static problem encode_any_table(encoder *e, int index) {
    lua_State *L = e->L;
    size_t start = e->out->size, first = NB_COUNT(entry, e->entries);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        entry pair = {.at = e->out->size};
        if (!read_key(L, -2, &pair.key)) return BAD_KEY;
        problem found = encode_value(e, lua_gettop(L));
        if (found != NO_PROBLEM) return found;
        pair.size = e->out->size - pair.at;
        nimber_buffer_append(&e->entries, &pair, sizeof pair);
        if (e->entries.status != NIMBER_OK) return NO_MEMORY;
    }
    write_sorted(e->out, start, NB_ITEMS(entry, e->entries) + first,
                 NB_COUNT(entry, e->entries) - first);
    e->entries.size = first * sizeof(entry);
    return NO_PROBLEM;
}

/* The metatable is on top of the stack, and is popped. */
static problem encode_class(encoder *e) {
    if (!lua_checkstack(e->L, NB_CLASS_SLOTS)) return NO_STACK;
    int64_t number = nb_lua_class_of(e->L, -1);
    if (number == 0) return NO_CLASS;
    nimber_write_object(e->out, number);
    lua_pop(e->L, 1);
    return NO_PROBLEM;
}

static problem encode_table(encoder *e, int index) {
    lua_State *L = e->L;
    if (!lua_checkstack(L, ENCODE_SLOTS)) return NO_STACK;
    problem found = lua_getmetatable(L, index) ? encode_class(e) : NO_PROBLEM;
    if (found != NO_PROBLEM) return found;
    if (e->nesting == NIMBER_MAX_STATE_NESTING) return TOO_DEEP;
    if (encode_integer_array(L, index, lua_gettop(L), e->out)) return NO_PROBLEM;
    const void *table = lua_topointer(L, index);
    for (int i = 0; i < e->nesting; i++)
        if (e->tables[i] == table) return CONTAINS_ITSELF;
    e->tables[e->nesting++] = table;
    found = encode_any_table(e, index);
    e->nesting--;
    return found;
}

static problem encode_value(encoder *e, int index) {
    lua_State *L = e->L;
    int type = lua_type(L, index);
    int64_t integer;
    size_t steps = type == LUA_TTABLE ? STEPS_PER_TABLE : STEPS_PER_VALUE;
    if (nb_stopwatch_count(&e->watch, e->out->context, steps) != NIMBER_OK) return STOPPED;
    if (type == LUA_TTABLE) {
        problem found = encode_table(e, index);
        if (found != NO_PROBLEM) return found;
    } else if (type == LUA_TSTRING) {
        size_t size;
        const char *text = lua_tolstring(L, index, &size);
        if (size > NIMBER_MAX_STATE_BYTES) return TOO_LARGE;
        nimber_write_string(e->out, text, size);
    } else if (type == LUA_TBOOLEAN) {
        nimber_write_boolean(e->out, lua_toboolean(L, index));
    } else if (nb_lua_to_integer(L, index, &integer)) {
        nimber_write_integer(e->out, integer);
    } else {
        return BAD_VALUE;
    }
    if (e->out->status != NIMBER_OK) return NO_MEMORY;
    return e->out->size - e->start > NIMBER_MAX_STATE_BYTES ? TOO_LARGE : NO_PROBLEM;
}

/* Pushes " at [2].name" for the keys among the slots first..last, or "" if there are none. */
static const char *push_path(lua_State *L, int first, int last) {
    lua_pushstring(L, first < last ? " at " : "");
    for (int key = first; key < last; key += 2) {
        if (lua_isinteger(L, key))
            lua_pushfstring(L, "[%I]", lua_tointeger(L, key));
        else
            lua_pushfstring(L, ".%s", lua_tostring(L, key));
        lua_concat(L, 2);
    }
    return lua_tostring(L, -1);
}

static _Noreturn void refuse(lua_State *L, int index, int base, const char *what, problem found) {
    int top = lua_gettop(L), value = top > base ? top : index;
    if (found == NO_STACK) {
        lua_settop(L, base);
        luaL_error(L, "not enough memory");
    }
    if (found == NO_CLASS) lua_error(L);
    luaL_checkstack(L, 8, NULL);
    if (found == NO_MEMORY) nb_lua_check(L, NIMBER_LIMIT);
    if (found == STOPPED) nb_lua_check(L, nimber_latest_failure(nb_lua_host_of(L)->context));
    if (found == TOO_LARGE)
        nb_lua_raise(L, NIMBER_STATE, "%s is larger than the limit of %d bytes", what,
                     NIMBER_MAX_STATE_BYTES);
    if (found == TOO_DEEP)
        nb_lua_raise(L, NIMBER_STATE, "%s is nested deeper than the limit of %d tables", what,
                     NIMBER_MAX_STATE_NESTING);
    if (found == BAD_KEY) {
        const char *key = nb_lua_describe(L, top - 1);
        nb_lua_raise(L, NIMBER_STATE, "%s has %s as a key%s; keys are integers or strings", what,
                     key, push_path(L, base + 1, top - 2));
    }
    const char *shown =
        found == CONTAINS_ITSELF ? "a table that contains itself" : nb_lua_describe(L, value);
    nb_lua_raise(L, NIMBER_STATE,
                 "%s %s %s%s; states and labels are made of integers (as floats, below 2^53), "
                 "strings, booleans and tables",
                 what, top > base ? "holds" : "is", shown, push_path(L, base + 1, top));
}

void nb_lua_encode(lua_State *L, int index, const char *what, nimber_buffer *out) {
    encoder e; /* `tables` is long, and left unset */
    e.L = L;
    e.out = out;
    e.start = out->size;
    e.entries = (nimber_buffer){.context = out->context};
    e.nesting = 0;
    e.watch = (nb_stopwatch){0};
    int base = lua_gettop(L);
    if (index < 0) index = base + 1 + index;
    problem found = encode_value(&e, index);
    if (e.entries.data) nimber_buffer_free(&e.entries);
    if (found != NO_PROBLEM) refuse(L, index, base, what, found);
}

static nimber_bytes push_scratch(lua_State *L, const nimber_buffer *scratch) {
    nb_lua_check(L, scratch->status);
    size_t size = scratch->size;
    return (nimber_bytes){(const uint8_t *)lua_pushlstring(L, (const char *)scratch->data, size),
                          size};
}

nimber_bytes nb_lua_push_encoded(lua_State *L, int index, const char *what) {
    nimber_buffer *scratch = &nb_lua_host_of(L)->scratch;
    nb_buffer_reset(scratch);
    nb_lua_encode(L, index, what, scratch);
    return push_scratch(L, scratch);
}

nimber_bytes nb_lua_push_plain(lua_State *L, int index, const char *what) {
    nimber_bytes state = nb_lua_push_encoded(L, index, what);
    if (nimber_state_has_object(state))
        nb_lua_raise(L, NIMBER_STATE, "%s must be plain, but has a table with a metatable", what);
    return state;
}

const char *nb_lua_push_literal(lua_State *L, nimber_bytes state, size_t most) {
    nimber_buffer *scratch = &nb_lua_host_of(L)->scratch;
    nb_buffer_reset(scratch);
    nimber_state_print(scratch, state, most);
    return (const char *)push_scratch(L, scratch).data;
}

static void push_value(lua_State *L, nimber_bytes *rest) {
    nimber_token token;
    if (nb_read_integer(rest, &token.number)) {
        lua_pushinteger(L, token.number);
        return;
    }
    nimber_read(rest, &token);
    if (token.type == NIMBER_STRING) {
        lua_pushlstring(L, token.text, (size_t)token.number);
    } else if (token.type == NIMBER_ARRAY || token.type == NIMBER_MAP) {
        bool is_array = token.type == NIMBER_ARRAY;
        luaL_checkstack(L, 3, NULL);
        lua_createtable(L, is_array ? (int)token.number : 0, is_array ? 0 : (int)token.number);
        for (int64_t i = 1; i <= token.number; i++) {
            if (!is_array) push_value(L, rest);
            push_value(L, rest);
            is_array ? lua_rawseti(L, -2, i) : lua_rawset(L, -3);
        }
    } else if (token.type == NIMBER_OBJECT) {
        push_value(L, rest);
        nb_lua_push_class(L, token.number);
        lua_setmetatable(L, -2);
    } else {
        lua_pushboolean(L, (int)token.number);
    }
}

void nb_lua_push_state(lua_State *L, nimber_bytes state) {
    if (state.size == 0)
        nb_lua_host_get(L, NB_HOST_OVER);
    else
        push_value(L, &state);
}

void nb_lua_push_words(lua_State *L, const nimber_words *state) {
    if (state->shape == NIMBER_SHAPE_INTEGER) {
        lua_pushinteger(L, (lua_Integer)state->word[0]);
        return;
    }
    int count = nimber_array_length(state->shape);
    int64_t values[NIMBER_MOST_PACKED];
    nimber_unpack_array(state, (size_t)count, values);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushinteger(L, values[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

/* nimber.format(state) */
static int format(lua_State *L) {
    lua_settop(L, 1);
    /* The sandbox would refuse a longer string anyway, but only once it had been written. */
    size_t most = nb_lua_host_of(L)->is_sandboxed ? NIMBER_SANDBOX_MAX_STRING + 1024 : SIZE_MAX;
    if (lua_touserdata(L, 1) == nb_lua_host_of(L)->over)
        lua_pushliteral(L, "over");
    else
        nb_lua_push_literal(L, nb_lua_push_encoded(L, 1, "the state"), most);
    return 1;
}

/* core.encode(state) */
static int encode(lua_State *L) {
    lua_settop(L, 1);
    nb_lua_push_encoded(L, 1, "the state");
    return 1;
}

/* core.has_object(state) */
static int has_object(lua_State *L) {
    lua_settop(L, 1);
    lua_pushboolean(L, lua_istable(L, 1) &&
                           nimber_state_has_object(nb_lua_push_encoded(L, 1, "the state")));
    return 1;
}

/* core.decode(bytes), which may have come from another process. */
static int decode(lua_State *L) {
    nimber_bytes state;
    state.data = (const uint8_t *)luaL_checklstring(L, 1, &state.size);
    if (!nimber_state_is_valid(state) || nimber_state_has_object(state))
        nb_lua_raise(L, NIMBER_STATE, "the bytes are not a valid encoded state");
    nb_lua_push_state(L, state);
    return 1;
}

/* core.digest(text): in hexadecimal. */
static int digest(lua_State *L) {
    nimber_bytes text;
    text.data = (const uint8_t *)luaL_checklstring(L, 1, &text.size);
    char digits[2 * sizeof(uint64_t) + 1];
    snprintf(digits, sizeof digits, "%016" PRIx64, nimber_digest(text));
    lua_pushstring(L, digits);
    return 1;
}

int nb_lua_open_states(lua_State *L) {
    static const luaL_Reg functions[] = {{"format", format}, {"encode", encode},
                                         {"decode", decode}, {"has_object", has_object},
                                         {"digest", digest}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    return 0;
}
