#include "binding/classes.h"

#include "binding/errors.h"
#include "binding/stopwatch.h"
#include "binding/watch/cell.h"

/* In the registry: weak tables of tokens by number, by metatable, and by a digest of that. */
#define BY_NUMBER "nimber.classes"
#define BY_METATABLE "nimber.classes by metatable"
#define BY_CONTENTS "nimber.classes by contents"

/* A token's fields. Only the token of another Lua state's class has the second. */
enum { NUMBER = 1, IS_FOREIGN };

static int push_token(lua_State *L, const char *table, lua_Integer key) {
    lua_getfield(L, LUA_REGISTRYINDEX, table);
    int type = lua_rawgeti(L, -1, key);
    lua_remove(L, -2);
    return type;
}

static void file_token(lua_State *L, const char *table, lua_Integer key, int token) {
    lua_getfield(L, LUA_REGISTRYINDEX, table);
    lua_pushvalue(L, token);
    lua_rawseti(L, -2, key);
    lua_pop(L, 1);
}

static void give_metatable(lua_State *L, int token, int metatable) {
    lua_getfield(L, LUA_REGISTRYINDEX, BY_METATABLE);
    lua_pushvalue(L, metatable);
    lua_pushvalue(L, token);
    lua_rawset(L, -3);
    if (lua_getmetatable(L, token)) {
        lua_pushnil(L);
        lua_rawset(L, -3);
    }
    lua_pop(L, 1);
    lua_pushvalue(L, metatable);
    lua_setmetatable(L, token);
}

static void push_new_token(lua_State *L, int64_t number, int metatable, bool is_foreign) {
    lua_createtable(L, 1 + is_foreign, 0);
    int token = lua_gettop(L);
    lua_pushinteger(L, number);
    lua_rawseti(L, token, NUMBER);
    if (is_foreign) lua_pushboolean(L, true);
    if (is_foreign) lua_rawseti(L, token, IS_FOREIGN);
    file_token(L, BY_NUMBER, number, token);
    give_metatable(L, token, metatable);
}

/* --- Comparing contents ------------------------------------------------------------------------
   The tables and variables that a metatable refers to go by their identity, since either of two
   that look alike may be edited later. But those that no snapshot has while a rule runs are the
   rule's own, made for this state. They go by their contents, to a small depth. */

enum { METATABLE = 1, SEARCH, TOKEN, OTHER };
enum { FRESH_DEPTH = 4 };

typedef struct search {
    nb_lua_host *host;
    nb_stopwatch stopwatch;
    nimber_buffer texts;
    bool has_met_fresh;
    lua_Integer digests[2]; /* under which no class was found */
    size_t digest_count;
} search;

static int append_code(lua_State *L, const void *code, size_t size, void *text) {
    (void)L;
    if (size > 0) nimber_buffer_append(text, code, size);
    return 0;
}

static bool is_closure(lua_State *L, int index) {
    return lua_isfunction(L, index) && !lua_iscfunction(L, index);
}

/* Appends a string's bytes, a closure's code, or else the value's identity. */
static void write_value(lua_State *L, search *s, int index) {
    nimber_buffer *text = &s->texts;
    size_t start = text->size, size;
    nb_datum datum = nb_datum_at(L, index);
    uint8_t tags[] = {(uint8_t)lua_type(L, index), (uint8_t)datum.tag};
    nimber_buffer_append(text, tags, sizeof tags);
    if (datum.tag == NB_STRING) {
        const char *string = lua_tolstring(L, index, &size);
        nimber_buffer_append(text, string, size);
    } else if (is_closure(L, index)) {
        lua_pushvalue(L, index);
        lua_dump(L, append_code, text, true);
        lua_pop(L, 1);
    } else {
        nimber_buffer_append(text, &datum.bits, sizeof datum.bits);
    }
    nb_lua_check(L, text->status);
    nb_lua_check(L, nb_stopwatch_count(&s->stopwatch, s->host->context, text->size - start));
}

static bool is_entered(lua_State *L, search *s, const void *place, int depth) {
    if (!s->host->is_in_rule || (depth == 0 && s->has_met_fresh)) return false;
    bool is_fresh = !nb_has_cell(L, place);
    s->has_met_fresh |= is_fresh;
    return is_fresh && depth > 0;
}

static uint64_t mix(uint64_t a, uint64_t b) {
    return nimber_digest((nimber_bytes){(const uint8_t *)(uint64_t[]){a, b}, 2 * sizeof a});
}

static uint64_t digest_of_table(lua_State *L, search *s, int table, int depth);

static uint64_t digest_of(lua_State *L, search *s, int value, int depth) {
    if (lua_istable(L, value) && is_entered(L, s, lua_topointer(L, value), depth))
        return digest_of_table(L, s, value, depth - 1);
    nb_buffer_reset(&s->texts);
    write_value(L, s, value);
    uint64_t digest = nimber_digest(nb_buffer_bytes(&s->texts));
    for (int n = 1; is_closure(L, value) && lua_getupvalue(L, value, n); n++, lua_pop(L, 1)) {
        const void *variable = lua_upvalueid(L, value, n);
        digest = mix(digest, is_entered(L, s, variable, depth)
                                 ? digest_of(L, s, lua_gettop(L), depth - 1)
                                 : (uintptr_t)variable);
    }
    return digest;
}

static uint64_t digest_of_table(lua_State *L, search *s, int table, int depth) {
    int key = lua_gettop(L) + 1;
    uint64_t digest = (uintptr_t)nb_lua_type_of(L, table);
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        digest += mix(digest_of(L, s, key, 0), digest_of(L, s, key + 1, depth));
    return digest;
}

static bool have_same_contents(lua_State *L, search *s, int a, int b, int depth);

/* Compares the two values on top of the stack. The lower is of the metatable that is sought. */
static bool are_alike(lua_State *L, search *s, int depth) {
    int b = lua_gettop(L), a = b - 1;
    if (lua_istable(L, a) && lua_istable(L, b) && is_entered(L, s, lua_topointer(L, a), depth))
        return have_same_contents(L, s, a, b, depth - 1);
    nb_buffer_reset(&s->texts);
    write_value(L, s, a);
    size_t size = s->texts.size;
    write_value(L, s, b);
    bool is_same =
        s->texts.size == 2 * size && memcmp(s->texts.data, s->texts.data + size, size) == 0;
    for (int n = 1; is_same && is_closure(L, a) && lua_getupvalue(L, a, n); n++, lua_settop(L, b)) {
        const void *variable = lua_upvalueid(L, a, n);
        lua_getupvalue(L, b, n);
        is_same = variable == lua_upvalueid(L, b, n) ||
                  (is_entered(L, s, variable, depth) && are_alike(L, s, depth - 1));
    }
    return is_same;
}

static bool have_same_contents(lua_State *L, search *s, int a, int b, int depth) {
    int top = lua_gettop(L);
    int64_t surplus = 0;
    bool is_same = nb_lua_type_of(L, a) == nb_lua_type_of(L, b);
    for (lua_pushnil(L); is_same && lua_next(L, a); lua_pop(L, 2), surplus++) {
        lua_pushvalue(L, -2);
        lua_rawget(L, b);
        is_same = are_alike(L, s, depth);
    }
    lua_settop(L, top);
    for (lua_pushnil(L); is_same && lua_next(L, b); lua_pop(L, 1)) surplus--;
    lua_settop(L, top);
    return is_same && surplus == 0;
}

/* --- Finding a class -------------------------------------------------------------------------- */

static bool is_named(lua_State *L, int table) {
    const nb_cell *cell = nb_existing_cell_of_table(L, table);
    lua_pop(L, 1);
    return cell && cell->is_named;
}

/* Leaves the class at TOKEN and OTHER if there is one. */
static bool find_alike(lua_State *L, search *s, int depth) {
    lua_settop(L, SEARCH);
    lua_Integer digest = (lua_Integer)digest_of_table(L, s, METATABLE, depth);
    if (push_token(L, BY_CONTENTS, digest) != LUA_TNIL && lua_getmetatable(L, TOKEN) &&
        have_same_contents(L, s, METATABLE, OTHER, depth))
        return true;
    s->digests[s->digest_count++] = digest;
    return false;
}

/* Gives the token, or nothing. It makes no Lua value, so that the collector does not run. */
static int find_by_contents(lua_State *L) {
    search *s = lua_touserdata(L, SEARCH);
    luaL_checkstack(L, 3 * FRESH_DEPTH + LUA_MINSTACK, NULL);
    if (!find_alike(L, s, 0) && !(s->has_met_fresh && find_alike(L, s, FRESH_DEPTH))) return 0;
    if (is_named(L, METATABLE)) {
        if (is_named(L, OTHER)) return 0;
        give_metatable(L, TOKEN, METATABLE);
    }
    lua_settop(L, TOKEN);
    return 1;
}

static int add_class(lua_State *L) {
    const search *s = lua_touserdata(L, SEARCH);
    lua_pushliteral(L, "__gc");
    if (lua_rawget(L, METATABLE) != LUA_TNIL)
        nb_lua_raise(L, NIMBER_STATE,
                     "a state cannot have a metatable with __gc, since states are copied");
    push_new_token(L, nimber_new_serial(s->host->context), METATABLE, false);
    for (size_t i = 0; i < s->digest_count; i++)
        file_token(L, BY_CONTENTS, s->digests[i], lua_gettop(L));
    return 1;
}

static bool attempt(lua_State *L, lua_CFunction step, int metatable, search *s) {
    lua_pushcfunction(L, step);
    lua_pushvalue(L, metatable);
    lua_pushlightuserdata(L, s);
    return lua_pcall(L, 2, 1, 0) == LUA_OK;
}

/* Pushes the token, or else an error. */
static bool push_token_by_contents(lua_State *L, int metatable) {
    nb_lua_host *host = nb_lua_host_of(L);
    search s = {host, .texts.context = host->context};
    bool is_done = attempt(L, find_by_contents, metatable, &s);
    nimber_buffer_free(&s.texts);
    if (!is_done || !lua_isnil(L, -1)) return is_done;
    bool is_collecting = lua_gc(L, LUA_GCISRUNNING) == 1;
    if (is_collecting) lua_gc(L, LUA_GCSTOP);
    is_done = attempt(L, add_class, metatable, &s);
    if (is_collecting) lua_gc(L, LUA_GCRESTART);
    return is_done;
}

int64_t nb_lua_class_of(lua_State *L, int index) {
    int top = lua_gettop(L), metatable = lua_absindex(L, index);
    lua_getfield(L, LUA_REGISTRYINDEX, BY_METATABLE);
    lua_pushvalue(L, metatable);
    if (lua_rawget(L, -2) == LUA_TNIL && !push_token_by_contents(L, metatable)) return 0;
    lua_rawgeti(L, -1, NUMBER);
    int64_t number = lua_tointeger(L, -1);
    lua_settop(L, top);
    return number;
}

/* --- From numbers to classes ------------------------------------------------------------------ */

void nb_lua_push_class(lua_State *L, int64_t number) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    int token = lua_gettop(L) + 1;
    if (push_token(L, BY_NUMBER, number) == LUA_TNIL) {
        lua_newtable(L);
        push_new_token(L, number, token + 1, true);
        lua_replace(L, token);
    }
    if (lua_rawgeti(L, token, IS_FOREIGN) != LUA_TNIL && nb_lua_host_of(L)->is_in_rule)
        nb_lua_raise(L, NIMBER_STATE, "the state has a metatable of another Lua state");
    lua_getmetatable(L, token);
    lua_replace(L, token);
    lua_settop(L, token);
}

/* Takes tokens off the state, up to the next class that the table lacks. Returns 0 at the end. */
static int64_t next_missing(lua_State *L, int table, nimber_bytes *rest) {
    for (nimber_token token; nimber_read(rest, &token);) {
        if (token.type != NIMBER_OBJECT) continue;
        int type = lua_rawgeti(L, table, token.number);
        lua_pop(L, 1);
        if (type == LUA_TNIL) return token.number;
    }
    return 0;
}

bool nb_lua_holds_classes(lua_State *L, int index, nimber_bytes state) {
    return next_missing(L, index, &state) == 0;
}

bool nb_lua_hold_classes(lua_State *L, int index, nimber_bytes state) {
    bool has_all = true;
    for (int64_t number; (number = next_missing(L, index, &state));) {
        has_all &= push_token(L, BY_NUMBER, number) != LUA_TNIL;
        lua_rawseti(L, index, number);
    }
    return has_all;
}

int nb_lua_open_classes(lua_State *L) {
    nb_lua_push_weak_registry(L, BY_NUMBER, "v");
    nb_lua_push_weak_registry(L, BY_METATABLE, "k");
    nb_lua_push_weak_registry(L, BY_CONTENTS, "v");
    is_named(L, lua_gettop(L)); /* its first call makes a table */
    return 0;
}
