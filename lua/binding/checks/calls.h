/* Which calls of a game's rules are looked at: those are repeated, to see that the rule is pure,
   and their states are offered for the later checks. */
#ifndef NB_LUA_CALLS_H
#define NB_LUA_CALLS_H

#include "binding/checks/ledger.h"

/* The querying thread counts each call of moves, normalize, split and result. One that is due goes
   through nb_audit_call, and its key may then still be empty. */
static inline bool nb_audit_is_due(nb_audit *audit, nb_lua_rule rule) {
    return --audit->of_rule[rule - NB_RULE_MOVES].countdown <= 0;
}

nimber_status nb_audit_call(nb_audit *audit, nb_ask asked, nimber_call *call);

/* After any other call that has used math.random. */
nimber_status nb_audit_chance(nb_audit *audit, nb_ask asked, nimber_call *call);

/* For rules that are new. */
void nb_start_sampling(nb_audit *audit);

/* Each query gets its first calls repeated too, as far as the calls so far can pay for that. */
void nb_sample_next_calls(nb_audit *audit);

/* Adds the checks' share of so many calls to their allowances. */
void nb_earn(nb_audit *audit, int calls);

#endif
