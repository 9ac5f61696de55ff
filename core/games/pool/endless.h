/* A plain pool with unlimited copies is a subtraction game on the distance to the target, so the
   heap code works out its values and proves their period. */
#ifndef NB_POOL_ENDLESS_H
#define NB_POOL_ENDLESS_H

#include "games/pool/pool.h"

/* Whether the value at this distance, and so at every smaller one, needs no more work. */
bool nb_endless_is_known(const nb_pool *pool, bool misere, uint64_t distance);

/* Works until it is known. If this returns NIMBER_PAUSED, it may be called again. */
nimber_status nb_endless_reach(nb_pool *pool, bool misere, uint64_t distance, nimber_call *call);

/* The Grundy value, which must be known. */
uint64_t nb_endless_value(const nb_pool *pool, bool misere, uint64_t distance);

void nb_endless_forget(nb_pool *pool);

#endif
