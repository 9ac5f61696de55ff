#include "binding/game.h"

int nb_open_chomp(lua_State *L);

/* core.chomp() */
static int new_chomp(lua_State *L) {
    nimber_context *context = nb_lua_host_of(L)->context;
    nb_lua_finish_game(L, nimber_chomp_new(context, nb_lua_push_empty_game(L)), 0);
    return 1;
}

int nb_open_chomp(lua_State *L) {
    luaL_setfuncs(L, (luaL_Reg[]){{"chomp", new_chomp}, {NULL, NULL}}, 0);
    return 0;
}
