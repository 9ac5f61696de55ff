/* The moves of a pool. */
#ifndef NB_POOL_MOVES_H
#define NB_POOL_MOVES_H

#include "games/pool/tally.h"

/* How many of the smallest kinds may be picked, as far as the target goes. */
size_t nb_pool_kinds_allowed(const nb_tally *tally);

/* For one of those kinds: whether the mover has any left, and a variant allows the pick. */
nimber_status nb_pool_may_pick(const nb_tally *tally, size_t kind, nimber_call *call,
                               bool *is_legal);

/* Emits, labelled and in the pool's order, the legal picks that `wanted` accepts. */
nimber_status nb_pool_emit_picks(nb_tally *tally, bool (*wanted)(void *data, uint64_t item),
                                 void *data, nimber_call *call);

nimber_status nb_pool_moves(void *self, nimber_bytes key, nimber_call *call);
nimber_status nb_pool_moves_with_label(void *self, nimber_bytes key, nimber_bytes label,
                                       nimber_call *call);

#endif
