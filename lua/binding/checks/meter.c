#include "binding/checks/meter.h"

#include "binding/rules/callback.h"
#include "binding/watch/watch.h"

/* Rules that reach a huge table must still get their checks. */
enum { MOST_CHARGED_ENTRIES = 20000 };

enum { RETURN_FUEL = 15, BYTES_PER_FUEL = 2 };
enum { INSTRUCTIONS_PER_COUNT = 100, HURRIED_FUEL = 20000, ENTRY_FUEL = 10, FAILURE_FUEL = 10000 };

nimber_status nb_meter_cut_off(nimber_call *call) {
    return nimber_fail(call, NIMBER_LIMIT, "a check of the rules took too long");
}

static void count_hook(lua_State *L, lua_Debug *event);

/* A coroutine that a rule made inherits the hook, and may outlive the check. */
static void leave_coroutine(lua_State *L, lua_State *main) {
    lua_Hook hook = lua_gethook(main);
    lua_sethook(L, hook == count_hook ? NULL : hook, lua_gethookmask(main), lua_gethookcount(main));
}

/* One instruction can call the library for any amount of work, which mostly shows in the length of
   the string that comes back. */
static int64_t fuel_of_return(lua_State *L, lua_Debug *event) {
    lua_getinfo(L, "r", event);
    if (event->ntransfer == 0 || !lua_getlocal(L, event, event->ftransfer)) return RETURN_FUEL;
    size_t bytes = lua_type(L, -1) == LUA_TSTRING ? lua_rawlen(L, -1) : 0;
    lua_pop(L, 1);
    return RETURN_FUEL + (int64_t)(bytes / BYTES_PER_FUEL);
}

static void count_hook(lua_State *L, lua_Debug *event) {
    const nb_lua_host *host = nb_lua_host_of(L);
    nb_meter *meter = host->meter;
    if (!meter) {
        leave_coroutine(L, host->main);
        return;
    }
    if (event->event == LUA_HOOKRET) {
        meter->fuel -= fuel_of_return(L, event);
        return;
    }
    if (host->is_sandboxed && meter->hook) meter->hook(L, event);
    if (event->event != LUA_HOOKCOUNT || !host->callback) return;
    nimber_call *call = host->callback->call;
    meter->fuel -= INSTRUCTIONS_PER_COUNT;
    if ((meter->fuel < meter->floor ? nb_meter_cut_off(call) : nimber_poll(call)) == NIMBER_OK)
        return;
    /* From now on every instruction raises, so the rule cannot catch this and go on. */
    lua_sethook(L, count_hook, lua_gethookmask(L), 1);
    luaL_error(L, "the check has been stopped");
}

/* Where a rule queries another game, that game's checks run inside those of the first. */
static void set_hook(nb_meter *meter) {
    nb_lua_host *host = meter->host;
    lua_State *L = nb_lua_thread(host);
    meter->outer = host->meter;
    meter->hook = meter->outer ? meter->outer->hook : lua_gethook(L);
    meter->mask = lua_gethookmask(L);
    meter->count = lua_gethookcount(L);
    host->meter = meter;
    lua_sethook(L, count_hook, LUA_MASKCOUNT | LUA_MASKRET | (host->is_sandboxed ? meter->mask : 0),
                INSTRUCTIONS_PER_COUNT);
}

/* Ctrl-C may have put a hook of its own there, which must stay. */
static void restore_hook(nb_meter *meter) {
    lua_State *L = nb_lua_thread(meter->host);
    meter->host->meter = meter->outer;
    if (lua_gethook(L) == count_hook)
        lua_sethook(L, meter->outer ? count_hook : meter->hook, meter->mask, meter->count);
}

/* --- What the rules write --------------------------------------------------------------------- */

static nb_meter *meter_of(lua_State *L) {
    return ((const nb_lua_callback *)lua_touserdata(L, 1))->data;
}

static int mark(lua_State *L) {
    nb_meter *meter = meter_of(L);
    size_t entries = nb_lua_remember_reach(L, meter->game);
    meter->mark_fuel =
        (int64_t)(entries < MOST_CHARGED_ENTRIES ? entries : MOST_CHARGED_ENTRIES) * ENTRY_FUEL;
    meter->has_mark = true;
    return 0;
}

static int undo(lua_State *L) {
    nb_meter *meter = meter_of(L);
    meter->has_undone |= nb_lua_undo_writes(L, meter->game);
    meter->fuel -= FAILURE_FUEL + meter->mark_fuel;
    return 0;
}

typedef struct errand {
    nb_meter *meter;
    lua_CFunction action;
} errand;

static nimber_status run_errand(void *data, nimber_call *call) {
    const errand *job = data;
    return nb_lua_enter_call(job->meter->host, call, job->action, job->meter);
}

/* Aside, since the call may have failed. */
static nimber_status protect(nb_meter *meter, const nimber_call *call, lua_CFunction action) {
    return nimber_run_aside(call, run_errand, NULL, &(errand){meter, action});
}

/* --- Calls ------------------------------------------------------------------------------------ */

void nb_meter_start(nb_meter *meter, int64_t fuel) {
    *meter = (nb_meter){.host = meter->host, .game = meter->game, .fuel = fuel, .is_on = true};
}

int64_t nb_meter_stop(nb_meter *meter) {
    meter->is_on = false;
    return meter->fuel - meter->mark_fuel;
}

nimber_status nb_stop_among(const nimber_context *context, nimber_status status) {
    if (status != NIMBER_LIMIT) return status == NIMBER_CANCELLED ? status : NIMBER_OK;
    nimber_limit limit = nimber_limit_reached(context);
    return limit == NIMBER_LIMIT_SECONDS || limit == NIMBER_LIMIT_MEMORY ? status : NIMBER_OK;
}

bool nb_meter_is_stopped(const nb_meter *meter, nimber_status status) {
    return meter->fuel <= 0 || nb_stop_among(meter->host->context, status) != NIMBER_OK;
}

/* The engine may ask one rule while it receives an option from another. */
nimber_status nb_meter_enter(nb_meter *meter, nimber_call *call) {
    if (meter->depth == 0) {
        if (meter->fuel <= 0) return nb_meter_cut_off(call);
        if (!meter->has_mark) NB_TRY(nimber_pass_failure(call, protect(meter, call, mark)));
        meter->floor = meter->fuel - NB_LONGEST_CALL_FUEL;
        meter->examined = nimber_positions_examined(meter->host->context);
        set_hook(meter);
    }
    meter->depth++;
    meter->fuel -= NB_CALL_FUEL;
    return NIMBER_OK;
}

nimber_status nb_meter_leave(nb_meter *meter, nimber_call *call, nimber_status status) {
    meter->fuel -= (int64_t)nimber_call_count(call) * NB_OPTION_FUEL;
    if (--meter->depth > 0) return status;
    restore_hook(meter);
    /* The rule may have queried other games. */
    uint64_t examined = nimber_positions_examined(meter->host->context) - meter->examined;
    meter->fuel -= (int64_t)examined * NB_OPTION_FUEL;
    if (nimber_call_status(call) == NIMBER_OK) return status;
    protect(meter, call, undo);
    return nimber_call_status(call);
}

void nb_meter_hurry(nb_meter *meter) {
    if (meter->floor < meter->fuel - HURRIED_FUEL) meter->floor = meter->fuel - HURRIED_FUEL;
}
