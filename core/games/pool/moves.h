/* The moves of a pool. */
#ifndef NB_POOL_MOVES_H
#define NB_POOL_MOVES_H

#include "games/pool/tally.h"

/* Emits, labelled and in the pool's order, the legal picks that `wanted` accepts. */
nimber_status nb_pool_emit_picks(nb_tally *tally, bool (*wanted)(const void *data, uint64_t item),
                                 const void *data, nimber_call *call);

nimber_status nb_pool_moves(void *self, nimber_bytes key, nimber_call *call);
nimber_status nb_pool_moves_with_label(void *self, nimber_bytes key, nimber_bytes label,
                                       nimber_call *call);

#endif
