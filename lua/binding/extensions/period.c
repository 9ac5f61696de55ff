#include "binding/arguments.h"
#include "binding/game.h"

int nb_open_period(lua_State *L);

typedef struct request {
    nimber_game *game;
    int64_t heaps;
    nimber_period period;
} request;

static nimber_status period_job(void *data, const nimber_limits *limits) {
    request *asked = data;
    return nimber_find_period(asked->game, asked->heaps, limits, &asked->period);
}

static void push_period(lua_State *L, nimber_period period) {
    lua_createtable(L, 0, 3);
    lua_pushinteger(L, period.start);
    lua_setfield(L, -2, "start");
    lua_pushinteger(L, period.length);
    lua_setfield(L, -2, "length");
    lua_pushboolean(L, period.proved);
    lua_setfield(L, -2, "proved");
}

/* core.period(game, heaps, limits): the period or nil, and the largest heap looked at. */
static int find_period(lua_State *L) {
    lua_settop(L, 3);
    request asked = {.game = nb_lua_check_game(L, 1), .heaps = NIMBER_DEFAULT_HEAPS};
    if (!lua_isnil(L, 2)) asked.heaps = nb_lua_check_integer(L, 2, "heaps", 0);
    nb_lua_run(L, 3, period_job, &asked);
    if (asked.period.length > 0)
        push_period(L, asked.period);
    else
        lua_pushnil(L);
    lua_pushinteger(L, asked.period.heaps);
    return 2;
}

int nb_open_period(lua_State *L) {
    luaL_setfuncs(L, (luaL_Reg[]){{"period", find_period}, {NULL, NULL}}, 0);
    return 0;
}
