#include "rules/ask.h"

void *nb_self_for(const nimber_call *call) {
    const nb_worker_self *worker = call->query->selves;
    if (!worker) return call->game->self;
    while (worker->game != call->game) worker++;
    return worker->self;
}

/* Only a shortcut may pause or decline. */
nimber_status nb_fail_rule(nimber_call *call, nimber_status returned) {
    if (returned == NIMBER_PAUSED || returned == NIMBER_DECLINED)
        nimber_fail(call, NIMBER_RULE, "only a shortcut may return \"%s\"",
                    nimber_status_name(returned));
    return nb_call_finish(call, returned);
}

static inline nimber_status finish(nimber_call *call, nimber_status returned) {
    if (returned != NIMBER_OK) return nb_fail_rule(call, returned);
    nb_call_hand_over(call);
    return call->status;
}

nimber_status nb_key_of_state(const nimber_game *game, nimber_bytes state, nimber_buffer *key) {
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

nimber_status nb_ask_to_search(nb_query *query, const nimber_game *game,
                               struct nb_array_search *search) {
    nimber_call call = nb_call_of(game, query);
    return game->rules.search_array(nb_self_for(&call), search, &call);
}

nimber_status nb_require_one_key(const nimber_game *game, size_t count) {
    if (count == 1) return NIMBER_OK;
    return nb_fail(game->context, NIMBER_RULE,
                   count == 0 ? "normalize gave no key" : "normalize must give exactly one key");
}

typedef struct key_receiver {
    nimber_call call;
    nimber_buffer *out;
} key_receiver;

static bool receive_representative(nimber_call *call, const nimber_option *option) {
    nimber_buffer *out = ((key_receiver *)call)->out;
    if (option->count != 1 || call->emitted > 1)
        return nb_call_failed(call, nb_require_one_key(call->game, 2));
    nimber_buffer_append(out, option->parts[0].data, option->parts[0].size);
    return nb_call_failed(call, out->status);
}

nimber_status nb_ask_normalize(nb_query *query, const nimber_game *game, nimber_bytes *key,
                               nimber_buffer *storage) {
    if (!game->rules.normalize || key->size == 0) return NIMBER_OK;
    key_receiver receiver = {nb_call_of(game, query), storage};
    receiver.call.receive = receive_representative;
    nimber_buffer_reset(storage);
    NB_TRY(nb_ask_keys(&receiver.call, game->rules.normalize, *key));
    NB_TRY(nb_require_one_key(game, receiver.call.emitted));
    *key = nb_buffer_bytes(storage);
    return NIMBER_OK;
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

static bool receive_parts(nimber_call *call, const nimber_option *option) {
    nimber_buffer *out = ((key_receiver *)call)->out;
    for (size_t i = 0; i < option->count; i++) nb_parts_append(out, call->game, option->parts[i]);
    return nb_call_failed(call, out->status);
}

static nimber_status normalize_parts(nb_query *query, const nimber_game *game, nimber_bytes whole,
                                     nimber_bytes raw, nimber_buffer *list) {
    nb_members members = {(nimber_game **)&game, 1};
    nimber_buffer storage = {.context = game->context};
    nimber_status status = NIMBER_OK;
    nimber_buffer_reset(list);
    for (nb_part part; status == NIMBER_OK && nb_parts_next(&members, &raw, &part);) {
        if (!nb_bytes_equal(part.key, whole))
            status = nb_ask_normalize(query, game, &part.key, &storage);
        bool indivisible = nb_bytes_equal(part.key, whole);
        if (indivisible) list->size = 0;
        if (status == NIMBER_OK && part.key.size > 0) nb_parts_append(list, game, part.key);
        if (indivisible) break;
    }
    nimber_buffer_free(&storage);
    return status != NIMBER_OK ? status : list->status;
}

nimber_status nb_ask_split(nb_query *query, const nimber_game *game, nimber_bytes key,
                           nimber_buffer *list) {
    nimber_buffer raw = {.context = game->context};
    key_receiver receiver = {nb_call_of(game, query), &raw};
    receiver.call.receive = receive_parts;
    nimber_status status = nb_ask_keys(&receiver.call, game->rules.split, key);
    if (status == NIMBER_OK)
        status = normalize_parts(query, game, key, nb_buffer_bytes(&raw), list);
    nimber_buffer_free(&raw);
    return status;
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
