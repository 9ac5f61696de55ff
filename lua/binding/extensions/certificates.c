/* Two things that certificates need to know, neither of which takes a search. */
#include "binding/methods/queries.h"
#include "binding/position.h"

int nb_open_certificates(lua_State *L);

typedef struct inquiry {
    const nimber_position *position;
    nimber_limits limits;
    bool ended;
    nimber_outcome outcome;
} inquiry;

static nimber_status result_job(void *data, const nimber_limits *limits) {
    inquiry *asked = data;
    return nimber_result_of(asked->position, limits, &asked->ended, &asked->outcome);
}

static nimber_status limits_job(void *data, const nimber_limits *limits) {
    inquiry *asked = data;
    return nimber_limits_in_force(asked->position, limits, &asked->limits);
}

/* core.result(position [, limits]): what the rule `result` says of it. */
static int result(lua_State *L) {
    inquiry asked = {.position = nb_lua_check_position(L, 1)};
    nb_lua_run(L, 2, result_job, &asked);
    if (!asked.ended) return 0;
    nb_lua_push_outcome(L, asked.outcome);
    return 1;
}

/* core.limits_in_force(position [, limits]): seconds, memory and positions, defaults filled in. */
static int limits_in_force(lua_State *L) {
    inquiry asked = {.position = nb_lua_check_position(L, 1)};
    nb_lua_run(L, 2, limits_job, &asked);
    lua_pushnumber(L, asked.limits.seconds);
    lua_pushnumber(L, (lua_Number)asked.limits.memory);
    lua_pushnumber(L, (lua_Number)asked.limits.positions);
    return 3;
}

int nb_open_certificates(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"result", result}, {"limits_in_force", limits_in_force}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    return 0;
}
