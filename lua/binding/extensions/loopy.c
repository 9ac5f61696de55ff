#include "binding/position.h"

int nb_open_loopy(lua_State *L);

typedef struct request {
    const nimber_position *position;
    nimber_buffer *exits;
    int64_t value;
} request;

static nimber_status value_job(void *data, const nimber_limits *limits) {
    request *asked = data;
    nb_buffer_reset(asked->exits);
    return nimber_loopy_grundy(asked->position, limits, &asked->value, asked->exits);
}

/* core.loopy_value(position, limits): an integer, or the array of exits of an infinite value. */
static int find_value(lua_State *L) {
    lua_settop(L, 2);
    request asked = {.position = nb_lua_check_position(L, 1)};
    nb_lua_results *results = nb_lua_push_results(L);
    asked.exits = &results->buffer;
    nb_lua_run(L, 2, value_job, &asked);
    if (asked.value == NIMBER_INFINITE_VALUE)
        lua_newtable(L);
    else
        lua_pushinteger(L, asked.value);
    for (size_t i = 0; i < NB_COUNT(int64_t, *asked.exits); i++) {
        lua_pushinteger(L, NB_ITEMS(int64_t, *asked.exits)[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    nb_lua_free_results(results);
    return 1;
}

int nb_open_loopy(lua_State *L) {
    luaL_setfuncs(L, (luaL_Reg[]){{"loopy_value", find_value}, {NULL, NULL}}, 0);
    return 0;
}
