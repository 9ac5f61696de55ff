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

/* --- Final points ----------------------------------------------------------------------------- */

void nimber_emit_final_points(nimber_call *call, int64_t points) {
    if (call->game->rules.flags & NIMBER_SCORING)
        nimber_emit_words(call, &(nimber_words){.shape = NIMBER_SHAPE_OVER, .points = points});
    else
        nimber_fail(call, NIMBER_RULE, "result gave points, but %s does not set scoring",
                    nimber_game_title(call->game));
}

/* Leaves the call's batch open where play goes on. */
static nimber_status ask_final_points(nimber_call *call, nimber_bytes key, bool *ended) {
    nimber_outcome unused = NIMBER_LOSS;
    *ended = false;
    nimber_status returned = call->game->rules.result(nb_self_for(call), key, call, ended, &unused);
    if (returned != NIMBER_OK) return fail_rule(call, returned);
    if (nimber_call_count(call) == (size_t)*ended) return call->status;
    return nimber_fail(call, NIMBER_RULE,
                       "in a scoring game, result must call nimber_emit_final_points once where "
                       "it sets *ended, and nowhere else");
}

nimber_status nb_ask_final_points_or_moves(nimber_call *call, nimber_bytes key) {
    bool ended;
    NB_TRY(ask_final_points(call, key, &ended));
    return ended ? finish(call, NIMBER_OK) : nb_ask_keys(call, call->game->rules.moves, key);
}

typedef struct ending {
    nimber_call call;
    int64_t points;
} ending;

static bool note_points(nimber_call *call, const nimber_option *option) {
    ((ending *)call)->points = option->points;
    return false;
}

/* Asks about the state of `outer`, which hears nothing of it. */
static nimber_status find_final_points(const nimber_call *outer, nimber_bytes key, bool *ended,
                                       int64_t *points) {
    ending found = {nb_call_of(outer->game, outer->query)};
    found.call.batch.state = outer->batch.state;
    found.call.receive = note_points;
    NB_TRY(ask_final_points(&found.call, key, ended));
    *points = found.points;
    return NIMBER_OK;
}

nimber_status nb_ask_has_ended(nb_query *query, const nimber_game *game, nimber_bytes key,
                               bool *ended, nimber_outcome *outcome) {
    nimber_call call = nb_call_of(game, query);
    if (!nb_has_final_points(&game->rules)) return nb_ask_result_in(&call, key, ended, outcome);
    int64_t points;
    NB_TRY(find_final_points(&call, key, ended, &points));
    *outcome = points > 0 ? NIMBER_WIN : points < 0 ? NIMBER_LOSS : NIMBER_DRAW;
    return NIMBER_OK;
}

/* --- The other rules -------------------------------------------------------------------------- */

nimber_status nb_ask_estimate(nimber_call *call, nimber_bytes key, double *standing) {
    bool ended = false;
    int64_t points;
    if (nb_has_final_points(&call->game->rules))
        NB_TRY(find_final_points(call, key, &ended, &points));
    if (ended) {
        *standing = (double)points;
        return NIMBER_OK;
    }
    return finish(call, call->game->rules.estimate(nb_self_for(call), key, call, standing));
}

nimber_status nb_ask_result_in(nimber_call *call, nimber_bytes key, bool *ended,
                               nimber_outcome *outcome) {
    *ended = false;
    *outcome = NIMBER_LOSS;
    if (!nb_has_verdicts(&call->game->rules)) return NIMBER_OK;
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
