#include "binding/arguments.h"
#include "binding/game.h"

int nb_open_period(lua_State *L);

typedef struct request {
    nimber_game *game;
    int64_t heaps;
    bool arithmetic;
    nimber_period period;
} request;

static nimber_status period_job(void *data, const nimber_limits *limits) {
    request *asked = data;
    if (asked->arithmetic)
        return nimber_find_arithmetic_period(asked->game, asked->heaps, limits, &asked->period);
    return nimber_find_period(asked->game, asked->heaps, limits, &asked->period);
}

static void push_period(lua_State *L, nimber_period period) {
    if (period.length == 0) {
        lua_pushnil(L);
        return;
    }
    lua_createtable(L, 0, 3);
    lua_pushinteger(L, period.start);
    lua_setfield(L, -2, "start");
    lua_pushinteger(L, period.length);
    lua_setfield(L, -2, "length");
    lua_pushboolean(L, period.proved);
    lua_setfield(L, -2, "proved");
    if (period.saltus == 0) return;
    lua_pushinteger(L, period.saltus);
    lua_setfield(L, -2, "saltus");
}

/* core.period(game, heaps, limits, arithmetic): the period or nil, and the largest heap looked at.
 */
static int find_period(lua_State *L) {
    lua_settop(L, 4);
    request asked = {.game = nb_lua_check_game(L, 1), .heaps = NIMBER_DEFAULT_HEAPS};
    if (!lua_isnil(L, 2)) asked.heaps = nb_lua_check_integer(L, 2, "heaps", 0);
    if (!lua_isnil(L, 4) && !lua_isboolean(L, 4))
        nb_lua_refuse(L, 4, "arithmetic", "true or false");
    asked.arithmetic = lua_toboolean(L, 4);
    nb_lua_run(L, 3, period_job, &asked);
    push_period(L, asked.period);
    lua_pushinteger(L, asked.period.heaps);
    return 2;
}

/* core.pattern(integers): how game:period would say that these terms repeat, or nil. */
static int find_pattern(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    size_t count = lua_rawlen(L, 1);
    luaL_argcheck(L, count <= INT32_MAX / sizeof(lua_Integer), 1, "too many terms");
    int64_t *terms = lua_newuserdatauv(L, count * sizeof *terms, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        terms[i] = lua_tointeger(L, -1);
        lua_pop(L, 1);
    }
    push_period(L, nimber_find_pattern(terms, count));
    return 1;
}

int nb_open_period(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"period", find_period}, {"pattern", find_pattern}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    return 0;
}
