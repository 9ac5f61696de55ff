/* The sweep by totals. It visits only the chunks in which play can still go on, and takes copies,
   the rules of a variant, draws and Grundy values. Its totals must be small enough to tabulate. */
#ifndef NB_POOL_SWEEP_TOTALS_H
#define NB_POOL_SWEEP_TOTALS_H

#include "games/pool/sweep/sweep.h"

/* As nb_plan_subsets. This asks a variant's rules all that the sweep needs to know. */
nimber_status nb_plan_totals(const nb_pool_problem *problem, nb_sweep **sweep);

#endif
