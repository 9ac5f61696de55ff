/* Asking the rules of a variant. Each is asked once about a total and a number of picks. */
#ifndef NB_POOL_VARIANT_H
#define NB_POOL_VARIANT_H

#include "base/query.h"
#include "games/pool/tally.h"

/* What becomes of a pick. The outcomes are for the player who moves next. */
typedef enum nb_standing {
    NB_FORBIDDEN,
    NB_OPEN,
    NB_AT_TARGET, /* there are no moves, and the convention says who has won */
    NB_LOST,
    NB_DRAWN,
    NB_WON,
    NB_STANDINGS
} nb_standing;

nimber_status nb_variant_allows(const nb_pool *pool, uint64_t total, uint64_t picks,
                                nimber_call *call, bool *allowed);

/* Of the position that so many more picks with this sum lead to. The last of them is the one that
   may be forbidden, and the caller sees to it that they pass no exact target. */
nimber_status nb_standing_after(const nb_tally *tally, uint64_t sum, uint64_t picks,
                                nimber_call *call, nb_standing *standing);

/* Whether `result` ends the game here. It never does in a plain pool. */
nimber_status nb_variant_has_ended(const nb_tally *tally, nimber_call *call, bool *has_ended);

/* The game's `result` rule. */
nimber_status nb_variant_result(void *self, nimber_bytes key, nimber_call *call, bool *ended,
                                nimber_outcome *outcome);

#endif
