#include "games/heap/cut.h"

#include "rules/options.h"

enum { STATE_BYTES = 60 };

nimber_status nb_check_heap(const char *what, nimber_bytes state, nimber_call *call,
                            nimber_buffer *key) {
    int64_t size;
    if (nb_state_integer(state, &size) && size >= 0) {
        nimber_write_integer(key, size);
        return NIMBER_OK;
    }
    nimber_state_print(key, state, STATE_BYTES);
    return nimber_fail(call, NIMBER_STATE, "%s is an integer from 0 up, not %s", what,
                       nimber_buffer_text(key));
}

nimber_status nb_heap_key_of_state(void *self, nimber_bytes state, nimber_call *call,
                                   nimber_buffer *key) {
    (void)self;
    return nb_check_heap("a heap", state, call, key);
}

bool nb_emit_cut(nimber_call *call, nb_cut cut) {
    bool labelled = nimber_wants_labels(call);
    if (cut.smaller == 0 && !labelled) return nimber_emit_integer(call, cut.larger);
    /* The keys of the parts are the label's last two numbers. */
    uint8_t label[1 + 3 * NB_INTEGER_BYTES];
    size_t size = nb_encode_array_head(label, 3);
    size += nb_encode_integer(label + size, cut.taken);
    nimber_bytes smaller = {label + size, nb_encode_integer(label + size, cut.smaller)};
    size += smaller.size;
    nimber_bytes parts[] = {smaller, {label + size, nb_encode_integer(label + size, cut.larger)}};
    size += parts[1].size;
    size_t count = cut.smaller > 0 ? 2 : 1;
    return nimber_emit_option(
        call, &(nimber_option){parts + 2 - count, count, {label, labelled ? size : 0}, 0});
}

bool nb_emit_take(nimber_call *call, int64_t size, int64_t taken) {
    if (!nimber_wants_labels(call)) return nimber_emit_integer(call, size - taken);
    uint8_t key[NB_INTEGER_BYTES], label[NB_INTEGER_BYTES];
    nimber_bytes part = {key, nb_encode_integer(key, size - taken)};
    return nimber_emit_option(
        call, &(nimber_option){&part, 1, {label, nb_encode_integer(label, taken)}, 0});
}

bool nb_read_cut(nimber_bytes label, int64_t size, nb_cut *cut) {
    nimber_token head;
    return nimber_read(&label, &head) && head.type == NIMBER_ARRAY && head.number == 3 &&
           nb_read_integer(&label, &cut->taken) && nb_read_integer(&label, &cut->smaller) &&
           nb_read_integer(&label, &cut->larger) && cut->taken >= 0 && cut->taken <= size &&
           cut->smaller >= 0 && cut->smaller <= cut->larger &&
           cut->larger == size - cut->taken - cut->smaller;
}

bool nb_emit_triple(nimber_call *call, int64_t smallest, nb_cut cut) {
    uint8_t label[1 + 4 * NB_INTEGER_BYTES];
    size_t size = nb_encode_array_head(label, 4);
    size += nb_encode_integer(label + size, cut.taken);
    const int64_t heaps[] = {smallest, cut.smaller, cut.larger};
    nimber_bytes parts[3];
    for (size_t i = 0; i < 3; size += parts[i++].size)
        parts[i] = (nimber_bytes){label + size, nb_encode_integer(label + size, heaps[i])};
    return nimber_emit_option(
        call, &(nimber_option){parts, 3, {label, nimber_wants_labels(call) ? size : 0}, 0});
}

bool nb_read_triple(nimber_bytes label, int64_t size, int64_t *smallest, nb_cut *cut) {
    nimber_token head;
    return nimber_read(&label, &head) && head.type == NIMBER_ARRAY && head.number == 4 &&
           nb_read_integer(&label, &cut->taken) && nb_read_integer(&label, smallest) &&
           nb_read_integer(&label, &cut->smaller) && nb_read_integer(&label, &cut->larger) &&
           cut->taken >= 0 && cut->taken <= size && *smallest >= 1 && *smallest <= cut->smaller &&
           cut->smaller <= (size - cut->taken) / 2 && cut->smaller <= cut->larger &&
           cut->larger == size - cut->taken - *smallest - cut->smaller;
}

nimber_status nb_require_room_for_moves(nimber_call *call, double count) {
    return nb_require_memory(call->context, count * NB_BYTES_PER_MOVE, "the list of moves");
}

nimber_status nb_new_named_game(nimber_context *context, const nimber_rules *rules,
                                const char *name, nimber_game **game) {
    NB_REQUIRE(context, game);
    nimber_game *made;
    NB_TRY(nimber_game_new(context, rules, NULL, &made));
    nimber_status status = nimber_game_set_name(made, name);
    if (status == NIMBER_OK)
        *game = made;
    else
        nimber_game_release(made);
    return status;
}
