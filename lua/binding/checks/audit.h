/* The checks of a game's rules that run unasked, and when each is due.

   The first checks come before a query's search. They walk from its position to the end of play,
   and compare each state with the game's plain twin. A position that is too large for that, and a
   sample of those that the search meets, are judged after the search, by their options' values.
   Beside both, a sample of the calls of each rule is repeated, to see that it is pure.

   Each kind starts with an allowance, and then earns a small share of the calls that queries make.
   Nothing here reads the clock to decide what to check. */
#ifndef NB_LUA_AUDIT_H
#define NB_LUA_AUDIT_H

#include "binding/checks/calls.h"

/* Gives the rules their hooks, whose `self` must begin with the audit. The game is set later. */
void nb_audit_init(nb_audit *audit, nb_lua_host *host, nimber_rules *rules);
void nb_audit_clear(nb_audit *audit);

/* Before a closed form answers. `argument` is the label or the value that it gets, if any. */
nimber_status nb_audit_closed_form(nb_audit *audit, unsigned tests, nimber_bytes key,
                                   nimber_bytes argument, nimber_call *call);

#endif
