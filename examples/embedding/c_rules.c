/* Rules in C, with no Lua: take a square number of tokens. It is valid C++ as well.

       cc c_rules.c $(pkg-config --cflags --libs nimber) -o c_rules && ./c_rules */
#include <nimber.h>
#include <stdio.h>
#include <stdlib.h>

static void check(const nimber_context *context, nimber_status status) {
    if (status == NIMBER_OK) return;
    fprintf(stderr, "%s: %s\n", nimber_status_name(status), nimber_message(context));
    exit(1);
}

static nimber_status take_a_square(void *self, nimber_bytes key, nimber_call *call) {
    (void)self;
    nimber_token heap;
    if (!nimber_read(&key, &heap) || heap.type != NIMBER_INTEGER)
        return nimber_fail(call, NIMBER_STATE, "a heap is an integer");
    for (int64_t root = 1; root <= heap.number / root; root++)
        if (nimber_emit_integer(call, heap.number - root * root)) break;
    return NIMBER_OK;
}

int main(void) {
    nimber_context *context = nimber_context_new(NULL, NULL);
    static nimber_rules rules;
    rules.size = sizeof rules;
    rules.moves = take_a_square;
    nimber_game *game;
    check(context, nimber_game_new(context, &rules, NULL, &game));

    printf("losing heaps:");
    for (int heap = 0; heap <= 40; heap++) {
        nimber_position *position;
        nimber_outcome outcome;
        check(context, nimber_position_of_integer(game, heap, &position));
        check(context, nimber_outcome_of(position, NULL, &outcome));
        if (outcome == NIMBER_LOSS) printf(" %d", heap);
        nimber_position_release(position);
    }
    printf("\n");
    nimber_game_release(game);
    nimber_context_release(context);
}
