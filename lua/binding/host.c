#include "binding/host.h"

#define HOST_TYPE "nimber.host"
#define RESULTS_TYPE "nimber.results"

enum { LEAST_COLLECT_BYTES = 16 << 20, FINALIZABLE_BYTES = 128 };

static const char host_key = 0;

nb_lua_host *nb_lua_host_of(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &host_key);
    nb_lua_host *host = lua_touserdata(L, -1);
    lua_pop(L, 1);
    if (!host->context) luaL_error(L, "nimber has been closed");
    return host;
}

void nb_lua_set_host_functions(lua_State *L, const luaL_Reg *functions) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &host_key);
    luaL_setfuncs(L, functions, 1);
}

int nb_lua_host_get(lua_State *L, int which) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &host_key);
    int type = lua_getiuservalue(L, -1, which);
    lua_replace(L, -2);
    return type;
}

void nb_lua_host_set(lua_State *L, int which) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &host_key);
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, which);
    lua_pop(L, 1);
}

static void push_objects(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &host_key);
    const nb_lua_host *host = lua_touserdata(L, -1);
    lua_pop(L, 1);
    lua_rawgeti(L, LUA_REGISTRYINDEX, host->objects);
}

void nb_lua_register(lua_State *L, const void *pointer, int index) {
    lua_pushvalue(L, index);
    push_objects(L);
    lua_insert(L, -2);
    lua_rawsetp(L, -2, pointer);
    lua_pop(L, 1);
}

int nb_lua_push_registered(lua_State *L, const void *pointer) {
    push_objects(L);
    int type = lua_rawgetp(L, -1, pointer);
    lua_replace(L, -2);
    return type;
}

void nb_lua_set_finalized_type(lua_State *L, const char *name) {
    luaL_setmetatable(L, name);
    nb_lua_register(L, lua_touserdata(L, -1), -1);
    nb_lua_host_of(L)->finalizable++;
}

/* Lua takes an object out of weak values as soon as it is due to be finalized. No finalizer runs
   inside another, where lua_gc gives -1. */
bool nb_lua_awaits_finalizer(lua_State *L, const void *userdata) {
    bool is_due = nb_lua_push_registered(L, userdata) == LUA_TNIL;
    lua_pop(L, 1);
    return is_due && lua_gc(L, LUA_GCISRUNNING) != -1;
}

/* On Ctrl-C the stock interpreter sets this hook on the main thread, to raise at its next
   instruction. The query raises in its place, so the hook is spent. */
static bool interrupted(void *data) {
    lua_State *main = ((nb_lua_host *)data)->main;
    if (lua_gethookmask(main) != (LUA_MASKCALL | LUA_MASKRET | LUA_MASKLINE | LUA_MASKCOUNT) ||
        lua_gethookcount(main) != 1)
        return false;
    lua_sethook(main, NULL, 0, 0);
    return true;
}

/* What one collection finalizes only the next frees, and until then it would count as live. */
bool nb_lua_collect(lua_State *L, nb_lua_host *host) {
    if (lua_gc(L, LUA_GCISRUNNING) != 1) return false;
    size_t before = nimber_context_bytes(host->context);
    lua_gc(L, LUA_GCCOLLECT);
    lua_gc(L, LUA_GCCOLLECT);
    host->finalizable = 0;
    size_t after = nimber_context_bytes(host->context);
    host->collect_at = 2 * after + 1024 * (size_t)lua_gc(L, LUA_GCCOUNT) + LEAST_COLLECT_BYTES;
    return after < before - before / 8;
}

/* Lua's own pace falls ever further behind where most of the garbage has finalizers. */
void nb_lua_pace_collector(lua_State *L) {
    nb_lua_host *host = nb_lua_host_of(L);
    size_t held = nimber_context_bytes(host->context) + host->finalizable * FINALIZABLE_BYTES;
    if (held > host->collect_at) nb_lua_collect(L, host);
}

void nb_lua_free_results(nb_lua_results *results) {
    nimber_buffer_free(&results->buffer);
    nimber_moves_free(&results->moves);
}

static int results_gc(lua_State *L) {
    nb_lua_free_results(luaL_checkudata(L, 1, RESULTS_TYPE));
    return 0;
}

nb_lua_results *nb_lua_push_results(lua_State *L) {
    nimber_context *context = nb_lua_host_of(L)->context;
    nb_lua_results *results = lua_newuserdatauv(L, sizeof *results, 0);
    *results = (nb_lua_results){.buffer.context = context};
    luaL_setmetatable(L, RESULTS_TYPE);
    return results;
}

void nb_lua_push_weak_table(lua_State *L, const char *mode) {
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushstring(L, mode);
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
}

void nb_lua_push_weak_registry(lua_State *L, const char *name, const char *mode) {
    if (lua_getfield(L, LUA_REGISTRYINDEX, name) != LUA_TNIL) return;
    lua_pop(L, 1);
    nb_lua_push_weak_table(L, mode);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, name);
}

void nb_lua_new_type(lua_State *L, const char *name, const luaL_Reg *metamethods) {
    luaL_newmetatable(L, name);
    luaL_setfuncs(L, metamethods, 0);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__metatable");
}

void nb_lua_set_methods(lua_State *L, const char *field, const luaL_Reg *methods,
                        lua_CFunction index) {
    lua_newtable(L);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, 1, field);
    if (index) lua_pushcclosure(L, index, 1);
    lua_setfield(L, -2, "__index");
}

static int host_gc(lua_State *L) {
    nb_lua_host *host = luaL_checkudata(L, 1, HOST_TYPE);
    nimber_buffer_free(&host->scratch);
    if (!host->is_guest) nimber_context_release(host->context);
    host->context = NULL;
    return 0;
}

void nb_lua_open_host(lua_State *L, nimber_context *borrowed) {
    bool is_open = lua_rawgetp(L, LUA_REGISTRYINDEX, &host_key) != LUA_TNIL;
    lua_pop(L, 1);
    if (is_open) return;
    nb_lua_new_type(L, RESULTS_TYPE, (luaL_Reg[]){{"__gc", results_gc}, {NULL, NULL}});
    lua_pop(L, 1);

    nb_lua_host *host = lua_newuserdatauv(L, sizeof *host, NB_HOST_VALUES);
    *host = (nb_lua_host){.collect_at = LEAST_COLLECT_BYTES, .is_guest = borrowed != NULL};
    nb_lua_new_type(L, HOST_TYPE, (luaL_Reg[]){{"__gc", host_gc}, {NULL, NULL}});
    lua_setmetatable(L, -2);
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    host->main = lua_tothread(L, -1);
    lua_pop(L, 1);
    host->context = host->scratch.context = borrowed ? borrowed : nimber_context_new(NULL, NULL);
    if (!host->context) luaL_error(L, "not enough memory");
    if (!borrowed) nimber_context_set_interrupt(host->context, interrupted, host);

    nb_lua_push_weak_table(L, "v");
    host->objects = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &host_key);
}
