/* What the queries that work in steps share. */
#ifndef NB_STEPPED_H
#define NB_STEPPED_H

#include "queries/solver.h"

/* Clearing any of the games raises it, and makes paused work invalid. */
uint64_t nb_id_total(const nb_members *members);

/* Before each step: fails if one of the games has been cleared, or its rules have changed. */
nimber_status nb_require_same_games(const nb_solver *solver, uint64_t id_total, const char *what);

#endif
