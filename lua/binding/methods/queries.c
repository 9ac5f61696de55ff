#include "binding/methods/queries.h"

#include "binding/position.h"
#include "binding/watch/watch.h"

void nb_lua_push_outcome(lua_State *L, nimber_outcome outcome) {
    lua_pushstring(L, outcome == NIMBER_WIN ? "win" : outcome == NIMBER_LOSS ? "loss" : "draw");
}

typedef struct outcome_request {
    const nimber_position *position;
    nimber_outcome outcome;
} outcome_request;

static nimber_status outcome_job(void *data, const nimber_limits *limits) {
    outcome_request *request = data;
    return nimber_outcome_of(request->position, limits, &request->outcome);
}

static nimber_status wins_job(void *data, const nimber_limits *limits) {
    outcome_request *request = data;
    bool wins = false;
    nimber_status status = nimber_wins(request->position, limits, &wins);
    request->outcome = wins ? NIMBER_WIN : NIMBER_LOSS;
    return status;
}

/* The position, if the memo may be asked in the place of a query. */
static inline const nb_lua_position *to_recallable(lua_State *L, const nb_lua_host *host) {
    return lua_gettop(L) == 1 ? nb_lua_to_keyed_position(L, host, 1) : NULL;
}

static inline nimber_outcome find_outcome(lua_State *L, nb_lua_job job) {
    outcome_request request;
    nb_lua_host *host = nb_lua_own_host(L);
    const nb_lua_position *keyed = to_recallable(L, host);
    if (keyed &&
        nimber_recall_outcome(keyed->game->game, (nimber_bytes){keyed->key, keyed->size},
                              &request.outcome) &&
        nb_lua_may_recall(host, keyed->game))
        return request.outcome;
    request.position = nb_lua_check_position(L, 1);
    nb_lua_run(L, 2, job, &request);
    return request.outcome;
}

static int wins(lua_State *L) {
    lua_pushboolean(L, find_outcome(L, wins_job) == NIMBER_WIN);
    return 1;
}

static int outcome(lua_State *L) {
    nb_lua_push_outcome(L, find_outcome(L, outcome_job));
    return 1;
}

typedef nimber_status (*number_query)(const nimber_position *, const nimber_limits *, int64_t *);

typedef struct number_request {
    const nimber_position *position;
    number_query query;
    int64_t number;
} number_request;

static nimber_status number_job(void *data, const nimber_limits *limits) {
    number_request *request = data;
    return request->query(request->position, limits, &request->number);
}

static int push_number(lua_State *L, number_query query) {
    number_request request = {.position = nb_lua_check_position(L, 1), .query = query};
    nb_lua_run(L, 2, number_job, &request);
    lua_pushinteger(L, request.number);
    return 1;
}

static int grundy(lua_State *L) {
    int64_t value;
    nb_lua_host *host = nb_lua_own_host(L);
    const nb_lua_position *keyed = to_recallable(L, host);
    if (!keyed ||
        !nimber_recall_grundy(keyed->game->game, (nimber_bytes){keyed->key, keyed->size}, &value) ||
        !nb_lua_may_recall(host, keyed->game))
        return push_number(L, nimber_grundy);
    lua_pushinteger(L, value);
    return 1;
}

static int remoteness(lua_State *L) {
    return push_number(L, nimber_remoteness);
}

static int score(lua_State *L) {
    return push_number(L, nimber_score);
}

static int explain(lua_State *L) {
    lua_settop(L, 2);
    nb_lua_push_text(L, nb_lua_check_position(L, 1), 2, nimber_explain);
    return 1;
}

int nb_lua_open_queries(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"wins", wins},   {"outcome", outcome}, {"grundy", grundy}, {"remoteness", remoteness},
        {"score", score}, {"explain", explain}, {NULL, NULL}};
    lua_getfield(L, 1, "position_methods");
    nb_lua_set_host_functions(L, methods);
    return 0;
}
