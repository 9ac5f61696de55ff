#include "binding/checks/twin.h"

/* A listed option becomes a position, which costs more than one that a search receives. */
enum { LISTED_FUEL = 2 * NB_OPTION_FUEL, STATE_BYTES = 200, MOST_SHOWN_PARTS = 8 };

typedef struct lister {
    nb_twin *twin;
    nimber_bytes key;
    nimber_call *call;
} lister;

static void charge(const nb_twin *twin, size_t fuel) {
    if (twin->meter) twin->meter->fuel -= (int64_t)fuel;
}

static bool pass_on(void *data, const nimber_option *option) {
    const lister *self = data;
    nb_listing *listing = self->twin->listing;
    listing->is_cut = nimber_call_count(self->call) == listing->most;
    if (listing->is_cut && self->twin->meter) nb_meter_hurry(self->twin->meter);
    charge(self->twin, LISTED_FUEL + (option->count > 0 ? option->parts[0].size : 0));
    return listing->is_cut || nimber_emit_option(self->call, option);
}

static nimber_status ask_original(const lister *self, nimber_call *call) {
    nb_listing *listing = self->twin->listing;
    void *game;
    const nimber_rules *rules = nimber_game_rules(self->twin->original, &game);
    nimber_question question = {.parts = &self->key,
                                .count = 1,
                                .misere = rules->flags & NIMBER_MISERE,
                                .value = listing->value};
    switch (listing->rule) {
    case NB_RULE_NORMALIZE:
        return rules->normalize(game, self->key, call);
    case NB_RULE_SPLIT:
        return rules->split(game, self->key, call);
    case NB_RULE_GRUNDY:
        return rules->evaluate(game, &question, call, &listing->value);
    case NB_RULE_MOVES_TO_VALUE:
        return rules->moves_to_value(game, &question, call);
    case NB_RULE_MOVES_WITH_LABEL:
        return rules->moves_with_label(game, self->key, listing->label, call);
    default:
        return rules->moves(game, self->key, call);
    }
}

static nimber_status list_aside(void *data, nimber_call *call) {
    const lister *self = data;
    nimber_status status = ask_original(self, call);
    self->twin->listing->is_declined = status == NIMBER_DECLINED;
    return nimber_pass_failure(call, status == NIMBER_DECLINED ? NIMBER_OK : status);
}

static nimber_status moves(void *data, nimber_bytes key, nimber_call *call) {
    nb_twin *twin = data;
    charge(twin, key.size);
    if (!twin->listing) {
        void *game;
        const nimber_rules *rules = nimber_game_rules(twin->original, &game);
        return rules->moves(game, key, call);
    }
    nimber_status status = nimber_run_aside(call, list_aside, pass_on, &(lister){twin, key, call});
    /* A rule that has had to be cut off has still given the start of its list. */
    bool is_too_long = twin->meter && status == NIMBER_LIMIT &&
                       nimber_limit_reached(nimber_game_context(twin->game)) == NIMBER_LIMIT_SIZE;
    twin->listing->is_cut |= is_too_long;
    return nimber_pass_failure(call, is_too_long ? NIMBER_OK : status);
}

static nimber_status result(void *data, nimber_bytes key, nimber_call *call, bool *ended,
                            nimber_outcome *outcome) {
    const nb_twin *twin = data;
    if (twin->listing && twin->listing->rule != NB_RULE_MOVES &&
        twin->listing->rule != NB_RULE_MOVES_WITH_LABEL)
        return NIMBER_OK;
    void *game;
    const nimber_rules *rules = nimber_game_rules(twin->original, &game);
    return rules->result(game, key, call, ended, outcome);
}

nimber_status nb_twin_open(nb_twin *twin, const nimber_game *original, nb_meter *meter,
                           const nimber_limits *limits) {
    const nimber_rules *given = nimber_game_rules(original, NULL);
    nimber_rules rules = {.size = sizeof rules,
                          .flags = given->flags & (NIMBER_MISERE | NIMBER_LOOPY | NIMBER_SCORING |
                                                   NIMBER_PARTISAN | NIMBER_LEFT_AND_RIGHT),
                          .moves = moves,
                          .result = given->result ? result : NULL};
    *twin = (nb_twin){.original = original, .meter = meter, .limits = *limits};
    return nimber_game_new(nimber_game_context(original), &rules, twin, &twin->game);
}

void nb_twin_close(nb_twin *twin) {
    nimber_game_release(twin->game);
    twin->game = NULL;
}

nimber_status nb_list(nb_twin *twin, nimber_bytes key, nb_listing *listing) {
    nimber_position *position;
    NB_TRY(nimber_position_of_key(twin->game, key, &position));
    if (listing->most == 0) listing->most = twin->meter ? NB_MOST_LISTED : SIZE_MAX;
    charge(twin, NB_QUERY_FUEL);
    twin->listing = listing;
    nimber_status status = nimber_legal_moves(position, &twin->limits, &listing->moves);
    twin->listing = NULL;
    nimber_position_release(position);
    return status;
}

nimber_status nb_key_of_part(const nimber_position *position, size_t index, nimber_buffer *key) {
    nb_buffer_reset(key);
    if (nimber_position_count(position) == 1) return nimber_position_state(position, key);
    nimber_position *part;
    NB_TRY(nimber_position_part(position, index, &part));
    nimber_status status = nimber_position_state(part, key);
    nimber_position_release(part);
    return status;
}

void nb_print_state(nimber_buffer *text, nimber_bytes state) {
    if (state.size == 0)
        nimber_buffer_print(text, "nimber.over");
    else
        nimber_state_print(text, state, STATE_BYTES);
}

void nb_print_parts(nimber_buffer *text, const nimber_position *position) {
    nimber_buffer key = {.context = text->context};
    size_t count = nimber_position_count(position);
    for (size_t i = 0; i < count && i < MOST_SHOWN_PARTS; i++) {
        nimber_buffer_print(text, "%s", i > 0 ? " + " : "");
        if (nb_key_of_part(position, i, &key) == NIMBER_OK)
            nb_print_state(text, nb_buffer_bytes(&key));
    }
    if (count > MOST_SHOWN_PARTS) nimber_buffer_print(text, " + ...");
    nimber_buffer_free(&key);
}
