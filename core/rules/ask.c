#include "rules/ask.h"

void *nb_self_for(const nimber_call *call) {
    const nb_worker_self *worker = call->query->selves;
    if (!worker) return call->game->self;
    while (worker->game != call->game) worker++;
    return worker->self;
}

/* Only a shortcut may pause or decline. */
static nimber_status fail_rule(nimber_call *call, nimber_status returned) {
    if (returned == NIMBER_PAUSED || returned == NIMBER_DECLINED)
        nimber_fail(call, NIMBER_RULE, "only a shortcut may return \"%s\"",
                    nimber_status_name(returned));
    return nb_call_finish(call, returned);
}

static inline nimber_status finish(nimber_call *call, nimber_status returned) {
    if (returned != NIMBER_OK) return fail_rule(call, returned);
    nb_call_hand_over(call);
    return call->status;
}

nimber_status nimber_game_key(const nimber_game *game, nimber_bytes state, nimber_buffer *key) {
    if (!nimber_state_is_valid(state))
        return nb_fail(game->context, NIMBER_STATE, "the bytes are not a valid encoded state");
    NB_TRY(nb_check_bounds(game, state));
    if (game->rules.key_of_state) {
        nimber_call call = nb_call_of(game, NULL);
        NB_TRY(nb_call_finish(&call, game->rules.key_of_state(game->self, state, &call, key)));
    } else {
        nimber_buffer_append(key, state.data, state.size);
    }
    return key->status;
}

nimber_status nb_ask_keys(nimber_call *call, nb_keys_rule rule, nimber_bytes key) {
    return finish(call, rule(nb_self_for(call), key, call));
}

nimber_status nb_ask_estimate(nimber_call *call, nimber_bytes key, double *standing) {
    return finish(call, call->game->rules.estimate(nb_self_for(call), key, call, standing));
}

nimber_status nb_ask_result_in(nimber_call *call, nimber_bytes key, bool *ended,
                               nimber_outcome *outcome) {
    *ended = false;
    *outcome = NIMBER_LOSS;
    if (!call->game->rules.result) return NIMBER_OK;
    NB_TRY(finish(call, call->game->rules.result(nb_self_for(call), key, call, ended, outcome)));
    if ((unsigned)*outcome <= NIMBER_WIN) return NIMBER_OK;
    return nb_fail(call->context, NIMBER_RULE, "result gave %d, which is no outcome", *outcome);
}

nimber_status nb_ask_result(nb_query *query, const nimber_game *game, nimber_bytes key, bool *ended,
                            nimber_outcome *outcome) {
    nimber_call call = nb_call_of(game, query);
    return nb_ask_result_in(&call, key, ended, outcome);
}

static bool stop_at_first(nimber_call *call, const nimber_option *option) {
    (void)call;
    (void)option;
    return true;
}

nimber_status nb_ask_has_moves(nb_query *query, const nimber_game *game, nimber_bytes key,
                               bool *has) {
    nimber_call call = nb_call_of(game, query);
    call.receive = stop_at_first;
    NB_TRY(nb_ask_moves(&call, key));
    *has = call.emitted > 0;
    return NIMBER_OK;
}
