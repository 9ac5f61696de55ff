/* Several threads on one position.

   Each extra thread solves the same position with a strategy of its own, and all share the memo.
   Whoever finishes first has the answer. Only the calling thread's failures count: another may
   stray where one thread never goes. */
#ifndef NB_PARALLEL_H
#define NB_PARALLEL_H

#include "solve/strategy.h"

/* Whether the limits and the rules allow it. */
bool nb_can_go_parallel(const nb_strategy *strategy);

/* Finishes the strategy's search. NIMBER_PAUSED means that it must go on alone. */
nimber_status nb_go_parallel(nb_strategy *strategy);

#endif
