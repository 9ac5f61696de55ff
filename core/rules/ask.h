/* Asking a game's rules about one non-empty key. */
#ifndef NB_ASK_H
#define NB_ASK_H

#include "rules/call.h"
#include "rules/parts.h"

/* The `self` with which the call's thread runs the game's rules. */
void *nb_self_for(const nimber_call *call);

/* Runs `moves`, `normalize` or `split` into a call that has its receiver. */
typedef nimber_status (*nb_keys_rule)(void *self, nimber_bytes key, nimber_call *call);
nimber_status nb_ask_keys(nimber_call *call, nb_keys_rule rule, nimber_bytes key);

static inline nimber_status nb_ask_moves(nimber_call *call, nimber_bytes key) {
    return nb_ask_keys(call, call->game->rules.moves, key);
}

/* The game must have the rule. */
nimber_status nb_ask_estimate(nimber_call *call, nimber_bytes key, double *standing);

nimber_status nb_ask_result(nb_query *query, const nimber_game *game, nimber_bytes key, bool *ended,
                            nimber_outcome *outcome);

nimber_status nb_ask_result_in(nimber_call *call, nimber_bytes key, bool *ended,
                               nimber_outcome *outcome);

nimber_status nb_ask_has_moves(nb_query *query, const nimber_game *game, nimber_bytes key,
                               bool *has);

#endif
