/* The checks of a game's rules that run unasked, and when each is due.

   The first checks come before a query's search. They walk from its position to the end of play,
   and compare each state with the game's plain twin. A position that is too large for that, and a
   sample of those that the search meets, are judged after the search, by their options' values.
   Beside both, a sample of the calls of each rule is repeated, to see that it is pure.

   Each kind starts with an allowance, and then earns a small share of the calls that queries make.
   Nothing here reads the clock to decide what to check. */
#ifndef NB_LUA_AUDIT_H
#define NB_LUA_AUDIT_H

#include "binding/checks/purity.h"
#include "binding/checks/refusals.h"
#include "binding/checks/walk.h"

typedef struct nb_sampling {
    int countdown; /* to the next call that is looked at */
    int gap;       /* what that began as */
    unsigned in_a_row, repeated, repeated_in_checks;
    uint64_t calls;
} nb_sampling;

typedef struct nb_audit {
    nb_sampling of_rule[NB_RULE_RESULT];
    nb_meter meter;  /* it has the host and the game */
    bool is_trusted; /* only the use of chance is looked for */
    bool may_hold_turn, has_loses;
    nb_refusals refusals;

    /* The rest starts again when the game is cleared. */
    bool is_impure, has_searched, is_out_of_time;
    unsigned random_calls; /* that have been run again, up to a limit */
    uint32_t seed;
    int64_t spare_calls;
    nb_probes probes;

    int64_t first_fuel, purity_fuel, later_fuel, turn_fuel;
    unsigned granted; /* the tests that have had their allowance */
    nb_twin twin;
    nb_visits visits;

    unsigned relied_on; /* by a running query that the first checks have not settled */
    bool has_met_sum;   /* as an option, in the running query */
    nimber_buffer samples;
    uint64_t offered;

    nimber_bytes adding; /* the position that is about to enter a sum; clearing keeps it */
} nb_audit;

/* Gives the rules their hooks, whose `self` must begin with the audit. The game is set later. */
void nb_audit_init(nb_audit *audit, nb_lua_host *host, nimber_rules *rules);
void nb_audit_clear(nb_audit *audit);

/* The querying thread counts each call of moves, normalize, split and result. One that is due goes
   through nb_audit_call, and its key may then still be empty. */
static inline bool nb_audit_is_due(nb_audit *audit, nb_lua_rule rule) {
    return --audit->of_rule[rule - NB_RULE_MOVES].countdown <= 0;
}

nimber_status nb_audit_call(nb_audit *audit, nb_ask asked, nimber_call *call);

/* After any other call that has used math.random. */
nimber_status nb_audit_chance(nb_audit *audit, nb_ask asked, nimber_call *call);

/* Before a closed form answers. `argument` is the label or the value that it gets, if any. */
nimber_status nb_audit_closed_form(nb_audit *audit, unsigned tests, nimber_bytes key,
                                   nimber_bytes argument, nimber_call *call);

#endif
