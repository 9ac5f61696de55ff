/* The sweep of all subsets. It takes only who wins a packing, but its items may be of any size, and
   it is the faster where most subsets fit in the room. */
#ifndef NB_POOL_SWEEP_SUBSETS_H
#define NB_POOL_SWEEP_SUBSETS_H

#include "games/pool/sweep/sweep.h"

/* Plans the sweep without yet allocating its ring, or leaves *sweep null if it cannot take the
   problem. The caller frees *sweep whatever the status. */
nimber_status nb_plan_subsets(const nb_pool_problem *problem, nb_sweep **sweep);

#endif
