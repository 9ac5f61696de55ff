/* Giving a game a store. */
#include "binding/store.h"

#include <math.h>

#include "binding/errors.h"
#include "binding/game.h"
#include "binding/position.h"

/* After SIGTERM there is still a moment in which to save. */
#define TERMINATED_SECONDS 0.5

/* core.identify(game) -> the text by which its rules identify themselves, which may be empty */
static int identify(lua_State *L) {
    const nimber_game *game = nb_lua_check_game(L, 1);
    nb_lua_results *results = nb_lua_push_results(L);
    nimber_game_identify(game, &results->buffer);
    nb_lua_check(L, results->buffer.status);
    lua_pushlstring(L, (const char *)results->buffer.data, results->buffer.size);
    nb_lua_free_results(results);
    return 1;
}

/* core.set_store(game [, store, spot_check]) */
static int set_store(lua_State *L) {
    nimber_game *game = nb_lua_check_game(L, 1);
    nimber_store *store = lua_isnoneornil(L, 2) ? NULL : luaL_checkudata(L, 2, NB_STORE_TYPE);
    if (store) store->spot_check = lua_toboolean(L, 3);
    nb_lua_check(L, nimber_game_set_store(game, store));
    if (store) *store = (nimber_store){0};
    return 0;
}

static nimber_status spot_check_job(void *position, const nimber_limits *limits) {
    return nimber_spot_check(position, limits);
}

/* core.spot_check(position [, limits]): checks its games against their stores, and adds to the
 * checks */
static int spot_check(lua_State *L) {
    lua_settop(L, 2);
    nb_lua_run(L, 2, spot_check_job, nb_lua_check_position(L, 1));
    return 0;
}

static nimber_status check_wait(void *data, double waited, const char **reason) {
    const nb_lua_host *host = data;
    nimber_context *context = host->context;
    if (!context) return NIMBER_OK;
    nimber_status status =
        host->is_terminated && host->is_terminated() && waited > TERMINATED_SECONDS
            ? nimber_report(context, NIMBER_CANCELLED, NIMBER_LIMIT_NONE, "terminated")
            : nimber_check_wait(context, waited);
    *reason = nimber_message(context);
    return status;
}

static double query_seconds(void *data) {
    const nimber_context *context = ((nb_lua_host *)data)->context;
    double seconds = INFINITY;
    if (context) nimber_running_queries(context, &seconds);
    return seconds;
}

static bool was_cancelled(void *data) {
    const nimber_context *context = ((nb_lua_host *)data)->context;
    return context && nimber_latest_failure(context) == NIMBER_CANCELLED;
}

/* core.book_host() -> what a book needs in order to obey this state's limits and Ctrl-C */
static int book_host(lua_State *L) {
    nb_book_host *host = lua_newuserdatauv(L, sizeof *host, 0);
    *host = (nb_book_host){nb_lua_host_of(L), check_wait, query_seconds, was_cancelled};
    luaL_setmetatable(L, NB_BOOK_HOST_TYPE);
    return 1;
}

static int store_gc(lua_State *L) {
    nimber_store *store = luaL_checkudata(L, 1, NB_STORE_TYPE);
    if (store->release) store->release(store->data);
    *store = (nimber_store){0};
    return 0;
}

int nb_open_store(lua_State *L) {
    static const luaL_Reg functions[] = {{"identify", identify},
                                         {"set_store", set_store},
                                         {"spot_check", spot_check},
                                         {"book_host", book_host},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    nb_lua_new_type(L, NB_BOOK_HOST_TYPE, (luaL_Reg[]){{NULL, NULL}});
    nb_lua_new_type(L, NB_STORE_TYPE, (luaL_Reg[]){{"__gc", store_gc}, {NULL, NULL}});
    return 0;
}
