#include "binding/watch/reads.h"

#include "binding/manifest.h"
#include "binding/watch/code.h"

#define OWN_SOURCES "@nimber/"

/* Lua gives up on a chain of __index tables at this length. */
enum { MOST_FALLBACKS = 2000 };

static bool is_library(lua_State *L, int index, const char *name) {
    index = lua_absindex(L, index);
    lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_pushstring(L, name);
    bool is_same = lua_rawget(L, -2) == LUA_TTABLE && lua_rawequal(L, -1, index);
    lua_pop(L, 2);
    return is_same;
}

/* It is known by its upvalue, since any variable may hold it. */
bool nb_lua_is_require(lua_State *L, int index) {
    if (!lua_iscfunction(L, index) || !lua_getupvalue(L, index, 1)) return false;
    bool is_require = is_library(L, -1, "package");
    lua_pop(L, 1);
    return is_require;
}

bool nb_lua_is_own_function(lua_State *L, int index) {
    if (!lua_isfunction(L, index)) return false;
    lua_Debug function;
    lua_pushvalue(L, index);
    lua_getinfo(L, ">S", &function);
    if (strncmp(function.source, OWN_SOURCES, strlen(OWN_SOURCES)) != 0) return false;
    /* A user's file may lie in a folder of that name. */
    for (const nb_lua_source *source = nb_lua_sources; source->name; source++)
        if (strcmp(source->chunk_name, function.source) == 0) return true;
    return false;
}

static int push_field(nb_lua_reader *reader, int table, int key, bool is_assigned) {
    if (reader->field) reader->field(reader, table, key, is_assigned);
    lua_pushvalue(reader->L, key);
    return lua_rawget(reader->L, table);
}

/* Pushes the event's name and its handler. */
static int push_handler(nb_lua_reader *reader, int metatable, const char *event) {
    lua_pushstring(reader->L, event);
    return push_field(reader, metatable, lua_gettop(reader->L), false);
}

/* Replaces the table at `held` with its field. A handler gets the table, so all of that may matter.
   For the globals that would be the whole program, and a strict mode looks only at the key. */
static void step(nb_lua_reader *reader, int held, int key, bool is_assigned, bool are_globals) {
    lua_State *L = reader->L;
    int top = lua_gettop(L), metatable = top + 2;
    for (int tries = 0; tries < MOST_FALLBACKS; tries++) {
        lua_settop(L, top);
        if (push_field(reader, held, key, is_assigned) != LUA_TNIL || !lua_getmetatable(L, held))
            break;
        int type = push_handler(reader, metatable, is_assigned ? "__newindex" : "__index");
        if (type == LUA_TNIL) break;
        if (type != LUA_TTABLE) {
            reader->value(reader, lua_gettop(L), key);
            if (!are_globals) reader->value(reader, held, key);
            break;
        }
        lua_replace(L, held);
    }
    lua_copy(L, top + 1, held);
    lua_settop(L, top);
}

static void follow_path(nb_lua_reader *reader, int function, int path) {
    lua_State *L = reader->L;
    int use = lua_gettop(L) + 1, held = use + 2, name = use + 3;
    lua_Integer how =
        lua_rawgeti(L, path, NB_PATH_USE) == LUA_TNUMBER ? lua_tointeger(L, use) : NB_USE_READ;
    reader->is_tally = how == NB_USE_TALLY;
    lua_rawgeti(L, path, NB_PATH_ROOT);
    int root = (int)lua_tointeger(L, -1), last = (int)lua_rawlen(L, path);
    const char *variable = "";
    reader->is_of_strings = root == NB_STRINGS_ROOT;
    if (root == NB_STRINGS_ROOT) {
        lua_pushliteral(L, "");
        if (!lua_getmetatable(L, -1)) return;
        lua_remove(L, -2);
    } else {
        if (reader->variable) reader->variable(reader, function, root);
        variable = lua_getupvalue(L, function, root);
    }
    lua_pushstring(L, variable);
    int place = NB_PATH_KEYS;
    for (; place <= last && lua_istable(L, held); place++, lua_settop(L, name)) {
        if (lua_rawgeti(L, path, place) == LUA_TSTRING) lua_copy(L, -1, name);
        step(reader, held, name + 1, how != NB_USE_READ,
             place == NB_PATH_KEYS && strcmp(variable, "_ENV") == 0);
    }
    if (reader->is_tally) return;
    /* The methods that the code calls have paths of their own. */
    if (root == NB_STRINGS_ROOT && is_library(L, held, "string")) return;
    if (lua_type(L, use) == LUA_TSTRING && nb_lua_is_require(L, held)) {
        if (reader->module) reader->module(reader, use);
        lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
        push_field(reader, name + 1, use, true);
        reader->value(reader, lua_gettop(L), use);
    } else {
        reader->value(reader, held, name);
    }
}

void nb_lua_follow_reads(nb_lua_reader *reader, int function) {
    lua_State *L = reader->L;
    int top = lua_gettop(L);
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    reader->is_tally = false;
    if (lua_iscfunction(L, function)) {
        for (int upvalue = 1; lua_getupvalue(L, function, upvalue); upvalue++, lua_settop(L, top)) {
            lua_pushliteral(L, "?");
            if (reader->variable) reader->variable(reader, function, upvalue);
            reader->value(reader, top + 1, top + 2);
        }
        return;
    }
    nb_lua_push_paths(L, function);
    for (lua_Integer i = 1; lua_rawgeti(L, top + 1, i) != LUA_TNIL; i++, lua_settop(L, top + 1))
        follow_path(reader, function, top + 2);
    lua_settop(L, top);
}

/* --- For Lua -------------------------------------------------------------------------------- */

enum { FUNCTION = 1, VISIT, LOAD_MODULE };

static void call_with(lua_State *L, int function, int argument) {
    lua_pushvalue(L, function);
    lua_pushvalue(L, argument);
    lua_call(L, 1, 0);
}

static void call_visit(nb_lua_reader *self, int value, int name) {
    (void)name;
    call_with(self->L, VISIT, value);
}

static void call_load_module(nb_lua_reader *self, int name) {
    call_with(self->L, LOAD_MODULE, name);
}

/* core.each_read(function, visit, load_module) visits the values, in the order of the code. */
static int each_read(lua_State *L) {
    luaL_checktype(L, FUNCTION, LUA_TFUNCTION);
    lua_settop(L, LOAD_MODULE);
    nb_lua_follow_reads(&(nb_lua_reader){.value = call_visit, .module = call_load_module, .L = L},
                        FUNCTION);
    return 0;
}

static int is_own_function(lua_State *L) {
    lua_pushboolean(L, nb_lua_is_own_function(L, 1));
    return 1;
}

int nb_lua_open_reads(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"each_read", each_read}, {"is_own_function", is_own_function}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    return 0;
}
