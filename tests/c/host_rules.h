/* Rules in C, as a host would write them: take 1, 2 or 3. Multiples of 4 are lost. */
#ifndef NIMBER_TESTS_HOST_RULES_H
#define NIMBER_TESTS_HOST_RULES_H

#include "nimber.h"

static inline nimber_status take_up_to_three(void *self, nimber_bytes key, nimber_call *call) {
    (void)self;
    nimber_token heap;
    if (!nimber_read(&key, &heap) || heap.type != NIMBER_INTEGER)
        return nimber_fail(call, NIMBER_STATE, "a heap is an integer");
    for (int64_t take = 1; take <= 3 && take <= heap.number; take++)
        if (nimber_emit_integer(call, heap.number - take)) break;
    return NIMBER_OK;
}

/* The position holds the only reference to a new game. */
static inline nimber_status host_heap(nimber_context *context, unsigned flags, int64_t size,
                                      nimber_position **position) {
    nimber_rules rules = {.size = sizeof rules, .flags = flags, .moves = take_up_to_three};
    nimber_game *game = NULL;
    nimber_status status = nimber_game_new(context, &rules, NULL, &game);
    if (status == NIMBER_OK) status = nimber_position_of_integer(game, size, position);
    nimber_game_release(game);
    return status;
}

#endif
