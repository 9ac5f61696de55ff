#include "binding/version.h"

#include <string.h>

/* Lua 5.4 was the first to have this function, and the first whose lua_version gives a number. */
#ifdef __ELF__
#pragma weak lua_newuserdatauv
#define IS_RECENT (lua_newuserdatauv != NULL)
#else
#define IS_RECENT true
#endif

bool nb_lua_is_own_version(void) {
    return IS_RECENT && lua_version(NULL) == LUA_VERSION_NUM;
}

static int raise_memory_error(lua_State *L) {
    lua_pushliteral(L, "not enough memory");
    return lua_error(L);
}

/* Lua 5.4.0 turns a memory error that is raised again into an ordinary one, which would blame the
   rules for a limit. No function tells the release of the Lua that is running, so it is tried. */
static bool passes_on_memory_errors(lua_State *L) {
    lua_pushcfunction(L, raise_memory_error);
    int status = lua_pcall(L, 0, 0, 0);
    /* Any other failure, such as a hook's, is the caller's to hear of. */
    const char *message = lua_tostring(L, -1);
    if (!message || strcmp(message, "not enough memory") != 0) lua_error(L);
    lua_pop(L, 1);
    return status == LUA_ERRMEM;
}

void nb_lua_require_version(lua_State *L) {
    if (!nb_lua_is_own_version())
        luaL_error(L, "this nimber module was built for " LUA_VERSION ", and cannot be loaded into "
                      "another Lua; build it for this one, or from LuaJIT use nimber_ffi.lua");
    if (!passes_on_memory_errors(L))
        luaL_error(L, "nimber needs Lua 5.4.1 or later, since 5.4.0 misreports memory errors");
}

lua_State *nb_lua_new_state(lua_Alloc allocate, void *data) {
#if LUA_VERSION_NUM >= 505
    return lua_newstate(allocate, data, luaL_makeseed(NULL));
#else
    return lua_newstate(allocate, data);
#endif
}
