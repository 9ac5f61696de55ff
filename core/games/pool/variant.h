/* Asking the rules of a variant. One that sees only the total and the number of picks is asked
   once about each pair. The others have too many answers to keep. */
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

/* A pick in some line of play from a tally. The caller sees to it that the item is left, and that
   it passes no exact target. */
typedef struct nb_step {
    uint64_t sum, picks; /* of the line, with this pick */
    size_t kind;
    size_t last; /* the pick before it, as in a tally */
} nb_step;

static inline nb_step nb_first_step(const nb_tally *tally, size_t kind) {
    return (nb_step){nb_pool_kind(tally->pool, kind).item, 1, kind, tally->last};
}

/* Whether the kind is the mover's, and the rules allow the pick. */
nimber_status nb_variant_allows(const nb_tally *tally, nb_step step, nimber_call *call,
                                bool *allowed);

/* Of the position that a pick leads to. The first takes it to be allowed. */
nimber_status nb_standing_if_allowed(const nb_tally *tally, nb_step step, nimber_call *call,
                                     nb_standing *standing);
nimber_status nb_standing_after(const nb_tally *tally, nb_step step, nimber_call *call,
                                nb_standing *standing);

/* Whether `result` ends the game here. It never does in a plain pool. */
nimber_status nb_variant_has_ended(const nb_tally *tally, nimber_call *call, bool *has_ended);

/* The game's `result` rule. */
nimber_status nb_variant_result(void *self, nimber_bytes key, nimber_call *call, bool *ended,
                                nimber_outcome *outcome);

#endif
