/* A host that has a Lua state gives it the module, with no file on disk.

       cc own_lua_state.c $(pkg-config --cflags --libs nimber-lua lua5.4) -o own_lua_state */
#include <lauxlib.h>
#include <lualib.h>
#include <nimber_lua.h>

int main(void) {
    lua_State *L = luaL_newstate();
    if (!L) return 1;
    luaL_openlibs(L);
    luaL_requiref(L, "nimber", luaopen_nimber, 1);
    int failed = luaL_dostring(L, "print(nimber.games.wythoff(3, 5):outcome())");
    if (failed) fprintf(stderr, "%s\n", luaL_tolstring(L, -1, NULL));
    lua_close(L);
    return failed;
}
