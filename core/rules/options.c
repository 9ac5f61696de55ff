#include "rules/options.h"

nb_options nb_options_new(nimber_context *context, bool labelled) {
    return (nb_options){.labelled = labelled, .entries.context = context, .bytes.context = context};
}

void nb_options_free(nb_options *options) {
    nimber_buffer_free(&options->entries);
    nimber_buffer_free(&options->bytes);
}

void nb_options_reset(nb_options *options) {
    nb_buffer_reset(&options->entries);
    nb_buffer_reset(&options->bytes);
    options->cut = false;
}

nimber_status nb_options_add(nb_options *options, nb_option option) {
    nb_listed listed = {options->bytes.size,         (uint32_t)option.list.size,
                        (uint32_t)option.label.size, option.points,
                        (uint32_t)option.part,       option.again};
    nimber_buffer_append(&options->bytes, option.list.data, option.list.size);
    nimber_buffer_append(&options->bytes, option.label.data, option.label.size);
    NB_TRY(options->bytes.status);
    nimber_buffer_append(&options->entries, &listed, sizeof listed);
    return options->entries.status;
}

/* Moves that end the game can differ only in their points, and in who is then to move. */
static void write_ending(int64_t points, bool again, nimber_buffer *out) {
    if (points == 0 && !again) {
        nimber_write_array(out, 0);
        return;
    }
    nimber_write_map(out, (size_t)again + (points != 0));
    if (again) nimber_write_string(out, "again", strlen("again"));
    if (again) nimber_write_boolean(out, true);
    if (points != 0) nimber_write_string(out, "points", strlen("points"));
    if (points != 0) nimber_write_integer(out, points);
}

/* The default says what the move leaves, so it does not depend on the order of the moves. */
static void write_label(nimber_call *call, const nimber_option *option, nimber_buffer *out) {
    if (option->label.size > 0) {
        nimber_buffer_append(out, option->label.data, option->label.size);
        return;
    }
    size_t left = 0;
    for (size_t i = 0; i < option->count; i++) left += option->parts[i].size > 0;
    if (left == 0) write_ending(option->points, option->again, out);
    if (left > 0 && option->count > 1) nimber_write_array(out, left);
    for (size_t i = 0; i < option->count; i++) nb_state_of_key(call->game, option->parts[i], out);
}

static bool receive(nimber_call *call, const nimber_option *option) {
    nb_options *options = (nb_options *)call;
    nimber_buffer *bytes = &options->bytes;
    options->cut = options->most > 0 && nb_options_count(options) == options->most;
    if (options->cut) return true;

    size_t at = bytes->size;
    for (size_t i = 0; i < option->count; i++) nb_parts_append(bytes, call->game, option->parts[i]);
    if (option->count == 0) nb_parts_append(bytes, call->game, (nimber_bytes){0});
    size_t label_at = bytes->size;
    if (options->labelled) write_label(call, option, bytes);
    if (nb_call_failed(call, bytes->status)) return true;
    if (bytes->size - at > UINT32_MAX)
        return nimber_fail(call, NIMBER_LIMIT, "a move takes more than the limit of 4 GiB");

    nb_listed listed = {at,
                        (uint32_t)(label_at - at),
                        (uint32_t)(bytes->size - label_at),
                        option->points,
                        (uint32_t)options->part,
                        option->again};
    nimber_bytes label = nb_option_in(bytes, &listed).label;
    if (options->labelled && !nimber_state_is_valid(label))
        return nimber_fail(call, NIMBER_RULE, "the label of move %zu is not an encoded state",
                           call->emitted);
    if (options->only_label.size > 0 && !nb_bytes_equal(label, options->only_label))
        bytes->size = at;
    else
        nimber_buffer_append(&options->entries, &listed, sizeof listed);
    return nb_call_failed(call, options->entries.status);
}

static nimber_call *open_call(nb_options *options, nb_query *query, const nimber_game *game) {
    options->call = nb_call_of(game, query);
    options->call.receive = receive;
    options->call.wants_labels = options->labelled;
    return &options->call;
}

nimber_call *nb_options_open(nb_options *options, nb_query *query, const nimber_game *game) {
    nb_options_reset(options);
    return open_call(options, query, game);
}

static nimber_status add_options_of(nb_options *options, nb_query *query, nb_part part) {
    if (part.key.size == 0) return NIMBER_OK;
    const nimber_rules *rules = &part.game->rules;
    if (rules->least_moves && options->most == 0 && options->only_label.size == 0) {
        double moves = (double)rules->least_moves(part.game->self, part.key);
        NB_TRY(nb_require_memory(query->context, moves * NB_BYTES_PER_MOVE, "the list of moves"));
    }
    return nb_ask_moves(open_call(options, query, part.game), part.key);
}

nimber_status nb_options_of_rule(nb_options *options, nb_query *query, nb_part part) {
    nb_options_reset(options);
    return add_options_of(options, query, part);
}

nimber_status nb_options_of_list(nb_options *options, nb_query *query, const nb_members *members,
                                 nimber_bytes list) {
    nb_options_reset(options);
    nb_part part;
    for (options->part = 0; !options->cut && nb_parts_next(members, &list, &part); options->part++)
        NB_TRY(add_options_of(options, query, part));
    return NIMBER_OK;
}

nimber_status nb_options_legal(nb_options *options, nb_query *query, nb_part part) {
    bool ended = false;
    nimber_outcome outcome;
    if (part.key.size > 0) NB_TRY(nb_ask_has_ended(query, part.game, part.key, &ended, &outcome));
    if (ended) part.key.size = 0;
    return nb_options_of_rule(options, query, part);
}
