/* Several threads on one problem.

   Each further thread has a scheduler of its own, and all share the memo; solve/sharing.h keeps
   them out of each other's way. Whoever finishes first has the answer. Only the calling thread's
   failures count: another may stray where one thread never goes. */
#ifndef NB_THREADS_H
#define NB_THREADS_H

#include "queries/scheduler.h"

/* Whether the limits, the rules and the methods allow it, and the problem has proved worth it. */
bool nb_wants_threads(const nb_scheduler *scheduler);

/* Finishes the problem. NIMBER_PAUSED means that the scheduler must go on alone. */
nimber_status nb_solve_on_threads(nb_scheduler *scheduler);

#endif
