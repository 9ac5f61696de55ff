#include "rules/stack.h"

nb_stack nb_stack_new(nb_query *query) {
    nimber_buffer empty = {.context = query->context};
    return (nb_stack){.query = query, .words = empty, .bytes = empty, .key = empty};
}

void nb_stack_free(nb_stack *stack) {
    nimber_buffer_free(&stack->words);
    nimber_buffer_free(&stack->bytes);
    nimber_buffer_free(&stack->key);
}

nimber_status nb_stack_hold(nb_stack *stack, nb_layout *layout, nimber_bytes key,
                            nimber_words *words) {
    if (nb_pack_short(layout, key, words)) return NIMBER_OK;
    if (key.size >> NB_KEY_SIZE_BITS)
        return nb_fail_limit(stack->query->context, NIMBER_LIMIT_SIZE,
                             "the states of a sum take more than the limit of 1 GiB");
    nimber_words packed = nb_pack_long(key, stack->bytes.size);
    nb_copy_key(words, &packed);
    nimber_buffer_append(&stack->bytes, key.data, key.size);
    return stack->bytes.status;
}

nimber_status nb_stack_push(nb_stack *stack, nb_layout *layout, nimber_bytes key) {
    nimber_words *added = nb_buffer_extend(&stack->words, sizeof *added);
    if (!added) return NIMBER_LIMIT;
    *added = (nimber_words){0};
    return nb_stack_hold(stack, layout, key, added);
}

nimber_status nb_stack_unpack(nb_stack *stack, const nb_layout *layout, const nimber_words *words,
                              nimber_bytes *key) {
    if (words->shape != NB_SHAPE_LONG && !nb_has_layout(words->shape)) {
        *key = nb_unpack_plain(words, stack->short_key);
        return NIMBER_OK;
    }
    uint8_t room[NB_UNPACKED_BYTES];
    *key = nb_unpack(layout, words, stack->bytes.data, room);
    nb_buffer_reset(&stack->key);
    nimber_buffer_append(&stack->key, key->data, key->size);
    key->data = stack->key.data;
    return stack->key.status;
}

nimber_status nb_stack_check_bounds(const nb_stack *stack, const nimber_game *game,
                                    const nimber_words *key) {
    uint8_t room[NB_UNPACKED_BYTES];
    if (!game->bounds || nb_bounds_number(game->bounds, key, &(uint64_t){0})) return NIMBER_OK;
    return nb_check_bounds(game, nb_unpack(game->layout, key, stack->bytes.data, room));
}

/* --- Rules that give keys --------------------------------------------------------------------- */

static bool collect_batch(nimber_call *call, size_t count) {
    nb_stack *stack = (nb_stack *)call;
    const nimber_words *first = nb_stack_at(stack, nb_stack_count(stack));
    for (size_t i = 0; call->game->bounds && i < count; i++)
        if (nb_call_failed(call, nb_stack_check_bounds(stack, call->game, first + i))) return true;
    stack->words.size += count * sizeof *first;
    return !nb_stack_open_batch(stack);
}

static bool collect_option(nimber_call *call, const nimber_option *option) {
    nb_stack *stack = (nb_stack *)call;
    for (size_t i = 0; i < option->count; i++)
        if (nb_call_failed(call, nb_stack_push(stack, call->game->layout, option->parts[i])))
            return true;
    return !nb_stack_open_batch(stack);
}

static inline nimber_status collect(nb_stack *stack, const nimber_game *game, nb_keys_rule rule,
                                    nimber_words state) {
    enum { BATCH = 8 }; /* few positions have more parts */
    nimber_bytes key;
    NB_TRY(nb_stack_open_call(stack, game, &state, &key));
    stack->call.receive = collect_option;
    stack->call.receive_batch = collect_batch;
    stack->batch = BATCH;
    return nb_stack_open_batch(stack) ? nb_ask_keys(&stack->call, rule, key) : stack->call.status;
}

nimber_status nb_normalize(nb_stack *stack, const nimber_game *game, size_t index) {
    if (!game->rules.normalize || nb_stack_at(stack, index)->shape == NIMBER_SHAPE_OVER)
        return NIMBER_OK;
    size_t count = nb_stack_count(stack);
    NB_TRY(collect(stack, game, game->rules.normalize, *nb_stack_at(stack, index)));
    if (nb_stack_count(stack) != count + 1)
        return nb_fail(game->context, NIMBER_RULE,
                       nb_stack_count(stack) == count ? "normalize gave no key"
                                                      : "normalize must give exactly one key");
    nb_stack_keep(stack, count);
    nb_copy_key(nb_stack_at(stack, index), nb_stack_at(stack, count));
    return NIMBER_OK;
}

nimber_status nb_split(nb_stack *stack, const nimber_game *game, nimber_words whole) {
    size_t first = nb_stack_count(stack), kept = first;
    NB_TRY(collect(stack, game, game->rules.split, whole));
    for (size_t i = first, end = nb_stack_count(stack); i < end; i++) {
        if (!nb_keys_equal(nb_stack_at(stack, i), &whole, stack->bytes.data))
            NB_TRY(nb_normalize(stack, game, i));
        const nimber_words *part = nb_stack_at(stack, i);
        bool is_whole = nb_keys_equal(part, &whole, stack->bytes.data);
        if (is_whole) kept = first;
        if (part->shape != NIMBER_SHAPE_OVER) *nb_stack_at(stack, kept++) = *part;
        if (is_whole) break;
    }
    nb_stack_keep(stack, kept);
    return NIMBER_OK;
}

/* --- Keys as bytes ---------------------------------------------------------------------------- */

static nimber_status start_with(nb_stack *stack, const nimber_game *game, nimber_bytes key) {
    nb_buffer_reset(&stack->words);
    nb_buffer_reset(&stack->bytes);
    return nb_stack_push(stack, game->layout, key);
}

nimber_status nb_representative(nb_stack *stack, const nimber_game *game, nimber_bytes *key) {
    if (!game->rules.normalize) return NIMBER_OK;
    NB_TRY(start_with(stack, game, *key));
    NB_TRY(nb_normalize(stack, game, 0));
    return nb_stack_unpack(stack, game->layout, nb_stack_at(stack, 0), key);
}

nimber_status nb_append_parts(nb_stack *stack, nb_part representative, nimber_buffer *list) {
    const nimber_game *game = representative.game;
    if (representative.key.size == 0) return NIMBER_OK;
    if (!game->rules.split) {
        nb_parts_append(list, game, representative.key);
        return list->status;
    }
    NB_TRY(start_with(stack, game, representative.key));
    NB_TRY(nb_split(stack, game, *nb_stack_at(stack, 0)));
    uint8_t room[NB_UNPACKED_BYTES];
    for (size_t i = 1; i < nb_stack_count(stack); i++)
        nb_parts_append(list, game,
                        nb_unpack(game->layout, nb_stack_at(stack, i), stack->bytes.data, room));
    return list->status;
}
