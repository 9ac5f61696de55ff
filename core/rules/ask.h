/* Asking a game's rules about one non-empty key. */
#ifndef NB_ASK_H
#define NB_ASK_H

#include "rules/call.h"
#include "rules/parts.h"

/* For a caller that runs a rule itself: the `self` of the call's thread, and the failure of a rule
   that has returned something other than NIMBER_OK. */
void *nb_self_for(const nimber_call *call);
nimber_status nb_fail_rule(nimber_call *call, nimber_status returned);

/* Checks a state, and appends its key. */
nimber_status nb_key_of_state(const nimber_game *game, nimber_bytes state, nimber_buffer *key);

/* Runs `moves`, `normalize` or `split` into a call that has its receiver. */
typedef nimber_status (*nb_keys_rule)(void *self, nimber_bytes key, nimber_call *call);
nimber_status nb_ask_keys(nimber_call *call, nb_keys_rule rule, nimber_bytes key);

static inline nimber_status nb_ask_moves(nimber_call *call, nimber_bytes key) {
    return nb_ask_keys(call, call->game->rules.moves, key);
}

/* The game must have the rule. */
nimber_status nb_ask_estimate(nimber_call *call, nimber_bytes key, double *standing);

/* The game must have the rule. */
nimber_status nb_ask_to_search(nb_query *query, const nimber_game *game,
                               struct nb_array_search *search);

/* Fails unless `normalize` gave one key. */
nimber_status nb_require_one_key(const nimber_game *game, size_t count);

/* Replaces *key with its representative, kept in `storage`, which must not hold the key. */
nimber_status nb_ask_normalize(nb_query *query, const nimber_game *game, nimber_bytes *key,
                               nimber_buffer *storage);

nimber_status nb_ask_result(nb_query *query, const nimber_game *game, nimber_bytes key, bool *ended,
                            nimber_outcome *outcome);

nimber_status nb_ask_result_in(nimber_call *call, nimber_bytes key, bool *ended,
                               nimber_outcome *outcome);

/* Sets `list` to the representatives of the key's parts. A key that is among its own parts does
   not split: the list is then that key alone. */
nimber_status nb_ask_split(nb_query *query, const nimber_game *game, nimber_bytes key,
                           nimber_buffer *list);

nimber_status nb_ask_has_moves(nb_query *query, const nimber_game *game, nimber_bytes key,
                               bool *has);

#endif
