/* The sweep by totals. It visits only the chunks in which play can still go on, and takes copies,
   the rules of a variant, draws and Grundy values. Its totals must be small enough to tabulate. */
#ifndef NB_POOL_SWEEP_TOTALS_H
#define NB_POOL_SWEEP_TOTALS_H

#include "games/pool/sweep/sweep.h"

/* As nb_plan_subsets. This asks a variant's rules all that the sweep needs to know. */
nimber_status nb_plan_totals(const nb_pool_problem *problem, nb_sweep **sweep);

/* For rules that see the pick, without asking them: the work to solve a chunk, and how many planes
   the ring holds of each. */
double nb_planes_work(const nb_pool_problem *problem);
size_t nb_planes_kept(const nb_pool_problem *problem);

#endif
