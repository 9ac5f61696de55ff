#include "binding/methods/search.h"

#include "binding/arguments.h"
#include "binding/limits.h"
#include "binding/methods/queries.h"
#include "binding/position.h"

typedef struct paused {
    nimber_search *search;
    bool stepping;
} paused;

/* The user values that keep its games and its progress function alive. */
enum { POSITION = 1, LIMITS };

typedef struct start_request {
    const nimber_position *position;
    nimber_limits limits;
    nimber_search **search;
} start_request;

static nimber_status start_job(void *data, const nimber_limits *unused) {
    (void)unused;
    const start_request *request = data;
    return nimber_search_new(request->position, &request->limits, request->search);
}

/* p:search([limits]) */
static int new_search(lua_State *L) {
    lua_settop(L, 2);
    const nimber_position *position = nb_lua_check_position(L, 1);
    paused *self = lua_newuserdatauv(L, sizeof *self, LIMITS);
    *self = (paused){0};
    luaL_setmetatable(L, NB_SEARCH_TYPE);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, POSITION);
    nimber_limits limits = nb_lua_push_limits(L, 2);
    lua_setiuservalue(L, -2, LIMITS);
    nb_lua_run(L, 0, start_job, &(start_request){position, limits, &self->search});
    return 1;
}

static paused *check_idle_search(lua_State *L) {
    paused *self = luaL_testudata(L, 1, NB_SEARCH_TYPE);
    if (!self) nb_lua_refuse(L, 1, "self", "a search (call methods with a colon)");
    if (self->stepping) nb_lua_raise(L, NIMBER_RULE, "a search cannot be used during its own step");
    return self;
}

typedef struct step_request {
    paused *self;
    double seconds;
    bool finished;
    nimber_outcome outcome;
} step_request;

static nimber_status step_job(void *data, const nimber_limits *unused) {
    (void)unused;
    step_request *request = data;
    request->self->stepping = true;
    nimber_status status =
        nimber_search_step(request->self->search, request->seconds, &request->outcome);
    request->self->stepping = false;
    request->finished = status == NIMBER_OK;
    return status == NIMBER_PAUSED ? NIMBER_OK : status;
}

/* s:step(seconds) */
static int step(lua_State *L) {
    step_request request = {.self = check_idle_search(L)};
    if (!request.self->search) nb_lua_raise(L, NIMBER_ARGUMENT, "the search has been closed");
    if (lua_type(L, 2) != LUA_TNUMBER) nb_lua_refuse(L, 2, "seconds", "a number");
    request.seconds = lua_tonumber(L, 2);
    nb_lua_run(L, 0, step_job, &request);
    if (request.finished)
        nb_lua_push_outcome(L, request.outcome);
    else
        lua_pushnil(L);
    return 1;
}

static int close_search(lua_State *L) {
    paused *self = check_idle_search(L);
    nimber_search_free(self->search);
    self->search = NULL;
    return 0;
}

int nb_lua_open_search(lua_State *L) {
    nb_lua_new_type(L, NB_SEARCH_TYPE,
                    (luaL_Reg[]){{"__close", close_search}, {"__gc", close_search}, {NULL, NULL}});
    nb_lua_set_methods(L, "search_methods",
                       (luaL_Reg[]){{"step", step}, {"close", close_search}, {NULL, NULL}}, NULL);
    lua_getfield(L, 1, "position_methods");
    luaL_setfuncs(L, (luaL_Reg[]){{"search", new_search}, {NULL, NULL}}, 0);
    return 0;
}
