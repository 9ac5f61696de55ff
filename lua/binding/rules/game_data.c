#include "binding/rules/game_data.h"

#include "binding/arguments.h"

const char *nb_lua_rule_name(nb_lua_rule rule) {
    static const char *const names[] = {
        NULL,   "moves",  "normalize", "split",          "result",          "estimate",
        "show", "grundy", "loses",     "moves_to_value", "moves_with_label"};
    return names[rule];
}

nimber_game *nb_lua_check_game(lua_State *L, int index) {
    nimber_game **game = luaL_testudata(L, index, NB_GAME_TYPE);
    if (!game) nb_lua_refuse(L, index, "self", "a game (call methods with a colon)");
    if (!*game || nb_lua_awaits_finalizer(L, game))
        nb_lua_raise(L, NIMBER_ARGUMENT, "the game has been collected");
    return *game;
}
