/* Checks run rules on states that no query has asked about, where a call may take for ever. The
   meter counts their work, cuts such a call off, and takes back what it had written, since a cache
   that is left half filled would give wrong answers later. */
#ifndef NB_LUA_METER_H
#define NB_LUA_METER_H

#include "binding/host.h"

/* Fuel is counted in instructions of Lua. Other work is charged at about what it takes beside one.
 */
enum {
    NB_CALL_FUEL = 100,
    NB_OPTION_FUEL = 20,
    NB_QUERY_FUEL = 150,
    NB_LONGEST_CALL_FUEL = 500000
};

typedef struct nb_meter {
    nb_lua_host *host;
    const nimber_game *game;
    int64_t fuel;      /* no call starts without any */
    int64_t floor;     /* at which the running call is cut off */
    int64_t mark_fuel; /* to go through all that the rules reach */
    uint64_t examined; /* by all queries, when the running call began */
    unsigned depth;
    bool is_on, has_mark;
    bool has_undone; /* so states that the rules made up may have lost their meaning */

    struct nb_meter *outer;
    lua_Hook hook; /* the thread's own, with its mask and count */
    int mask, count;
} nb_meter;

void nb_meter_start(nb_meter *meter, int64_t fuel);

/* Returns the fuel that is left, which may be negative. */
int64_t nb_meter_stop(nb_meter *meter);

/* A check passes over most failures. This keeps only those that stop the query that it is part of,
   which are cancellation and the limits on time and memory. */
nimber_status nb_stop_among(const nimber_context *context, nimber_status status);

/* Whether a check must end, after a piece of its work that has given this status. */
bool nb_meter_is_stopped(const nb_meter *meter, nimber_status status);

/* Around each call of a rule while the meter is on. Leave only after entering succeeded. */
nimber_status nb_meter_enter(nb_meter *meter, nimber_call *call);
nimber_status nb_meter_leave(nb_meter *meter, nimber_call *call, nimber_status status);

/* The running call has nothing more to tell, and gets only a little time to finish. */
void nb_meter_hurry(nb_meter *meter);

/* Fails the call, as having run out of fuel. */
nimber_status nb_meter_cut_off(nimber_call *call);

#endif
