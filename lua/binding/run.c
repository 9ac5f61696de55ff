#include "binding/run.h"

#include "binding/errors.h"
#include "binding/limits.h"
#include "binding/rules/callback.h"
#include "binding/watch/watch.h"

enum { SANDBOX_NESTING = 16 };

static nimber_status run_once(lua_State *L, nb_lua_host *host, const nimber_limits *limits,
                              nb_lua_job job, void *data) {
    lua_State *outer = host->thread;
    bool was_timed = nb_lua_is_timed(L);
    host->thread = L;
    host->has_cause = host->progress_failed = false;
    nb_lua_begin_era(host);
    nimber_status status = job(data, limits);
    host->thread = outer;
    /* A spot check passes over a rule's error, which must not become the cause of a later one. */
    if (status == NIMBER_OK) host->has_cause = false;
    if (!was_timed) nb_lua_stop_timing(L);
    return status;
}

/* Pushes the error, if there is one. That comes first, since finalizers may leave messages. */
static void finish(lua_State *L, nimber_status status) {
    if (status != NIMBER_OK) nb_lua_push_failure(L, status);
    nb_lua_end_era(L);
}

void nb_lua_finish(lua_State *L, nimber_status status) {
    finish(L, status);
    if (status != NIMBER_OK) lua_error(L);
}

/* A query takes far more of the host's stack than the calls for which Lua's own limit is meant. */
static void check_nesting(lua_State *L, nimber_context *context) {
    if (nimber_running_queries(context, NULL) < SANDBOX_NESTING) return;
    nb_lua_check(L, nimber_report(context, NIMBER_LIMIT, NIMBER_LIMIT_SIZE,
                                  "queries nest deeper than the sandbox's limit of %d",
                                  SANDBOX_NESTING));
}

void nb_lua_run(lua_State *L, int limits_index, nb_lua_job job, void *data) {
    nb_lua_host *host = nb_lua_host_of(L);
    if (host->is_sandboxed) check_nesting(L, host->context);
    luaL_checkstack(L, NB_CALLBACK_SLOTS + 2, NULL);
    nimber_limits limits = {0};
    if (limits_index != 0) limits = nb_lua_push_limits(L, limits_index);
    nb_lua_pace_collector(L);

    nimber_status status = run_once(L, host, &limits, job, data);
    bool lacks_memory =
        status == NIMBER_LIMIT && nimber_limit_reached(host->context) == NIMBER_LIMIT_MEMORY;
    finish(L, status);
    /* The memory may be held by games that nobody can reach. */
    if (lacks_memory && nb_lua_collect(L, host)) {
        lua_pop(L, 1);
        finish(L, status = run_once(L, host, &limits, job, data));
    }
    if (status != NIMBER_OK) lua_error(L);
    if (limits_index != 0) lua_pop(L, 1);
}
