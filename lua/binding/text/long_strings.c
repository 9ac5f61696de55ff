#include "binding/text/long_strings.h"

#include <lualib.h>

#include "nimber_lua.h"

static void check_length(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TSTRING || lua_rawlen(L, index) <= NIMBER_SANDBOX_MAX_STRING ||
        !nb_lua_host_of(L)->is_sandboxed)
        return;
    /* Lua knows a memory error by this text. */
    lua_pushliteral(L, "not enough memory");
    lua_error(L);
}

void nb_lua_push_buffer(luaL_Buffer *buffer) {
    luaL_pushresult(buffer);
    check_length(buffer->L, -1);
}

/* The original runs in this function's frame, so its errors name the same caller and line. */
static int call_and_check(lua_State *L) {
    int results = lua_tocfunction(L, lua_upvalueindex(1))(L);
    check_length(L, -results);
    return results;
}

void nb_lua_cap_library_strings(lua_State *L) {
    static const char *const names[][2] = {{LUA_STRLIBNAME, "format"}, {LUA_STRLIBNAME, "gsub"},
                                           {LUA_STRLIBNAME, "pack"},   {LUA_STRLIBNAME, "rep"},
                                           {LUA_TABLIBNAME, "concat"}, {LUA_UTF8LIBNAME, "char"}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        lua_getglobal(L, names[i][0]);
        lua_getfield(L, -1, names[i][1]);
        lua_pushcclosure(L, call_and_check, 1);
        lua_setfield(L, -2, names[i][1]);
        lua_pop(L, 1);
    }
}
