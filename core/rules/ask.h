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

/* To a search, a scoring game's `result` is one more move, which takes the final points and leaves
   nothing. So no method need know of it. Players never see that move: see nb_ask_has_ended. */
static inline bool nb_has_final_points(const nimber_rules *rules) {
    return rules->result && rules->flags & NIMBER_SCORING;
}

/* Whether the game has a `result` that a search must ask, with nb_ask_result. */
static inline bool nb_has_verdicts(const nimber_rules *rules) {
    return rules->result && !(rules->flags & NIMBER_SCORING);
}

nimber_status nb_ask_final_points_or_moves(nimber_call *call, nimber_bytes key);

static inline nimber_status nb_ask_moves(nimber_call *call, nimber_bytes key) {
    const nimber_rules *rules = &call->game->rules;
    return nb_has_final_points(rules) ? nb_ask_final_points_or_moves(call, key)
                                      : nb_ask_keys(call, rules->moves, key);
}

/* The game must have the rule. */
nimber_status nb_ask_estimate(nimber_call *call, nimber_bytes key, double *standing);

nimber_status nb_ask_result(nb_query *query, const nimber_game *game, nimber_bytes key, bool *ended,
                            nimber_outcome *outcome);

nimber_status nb_ask_result_in(nimber_call *call, nimber_bytes key, bool *ended,
                               nimber_outcome *outcome);

/* As a player sees it: final points end the game too, and their sign is the outcome. */
nimber_status nb_ask_has_ended(nb_query *query, const nimber_game *game, nimber_bytes key,
                               bool *ended, nimber_outcome *outcome);

nimber_status nb_ask_has_moves(nb_query *query, const nimber_game *game, nimber_bytes key,
                               bool *has);

#endif
