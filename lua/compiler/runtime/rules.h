/* A compiled program behind the rules interface. */
#ifndef NC_RULES_H
#define NC_RULES_H

#include "compiler/runtime/program.h"

typedef struct nc_rules nc_rules;

/* The game's interpreted rules will go on to show its states and word its errors. An earlier build
   goes at once. Null when out of memory. The program is still to be loaded. */
nc_rules *nc_rules_new(nimber_game *game, nc_program **program);
void nc_rules_free(nc_rules *rules);

/* The game runs them from now on, and owns them. */
void nc_rules_install(nc_rules *self);

#endif
