/* The cost model: which method solves a position that no theorem settles. */
#ifndef NB_POOL_PLAN_H
#define NB_POOL_PLAN_H

#include "games/pool/sweep/sweep.h"

typedef struct nb_plan {
    nb_sweep *sweep;     /* the caller frees it; null if the search is the better method */
    uint64_t head_start; /* the positions that the search might try before it, or 0 */
} nb_plan;

/* Fails if no sweep fits in memory, and it is clear that the search would not either. */
nimber_status nb_pool_plan(const nb_pool_problem *problem, nb_plan *plan);

/* For a plain pool with unlimited copies: whether working out the value of every distance, until
   they repeat, is better than the search. */
bool nb_period_pays(const nb_pool_problem *problem);

#endif
