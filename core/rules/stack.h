/* A stack of keys as words, from which rules read and onto which they write. It is the one place
   that normalises and splits. Long keys have their bytes on a second stack. */
#ifndef NB_STACK_H
#define NB_STACK_H

#include "rules/ask.h"

typedef struct nb_stack {
    nimber_call call;   /* of the rule that is running */
    nimber_words state; /* what `call` is about */
    nb_query *query;
    size_t batch; /* how many keys that rule may write before they are received */
    nimber_buffer words, bytes;
    /* The key that is being asked about, which must stay where it is while the stacks grow. */
    nimber_buffer key;
    uint8_t short_key[NB_PLAIN_BYTES];
} nb_stack;

nb_stack nb_stack_new(nb_query *query);
void nb_stack_free(nb_stack *stack);

/* The pointer lasts until more keys are added. */
static inline nimber_words *nb_stack_at(const nb_stack *stack, size_t index) {
    return NB_ITEMS(nimber_words, stack->words) + index;
}

static inline size_t nb_stack_count(const nb_stack *stack) {
    return NB_COUNT(nimber_words, stack->words);
}

static inline void nb_stack_keep(nb_stack *stack, size_t count) {
    stack->words.size = count * sizeof(nimber_words);
}

/* Sets `words` to a key, which must not lie on the stack of bytes. The second adds them too. */
nimber_status nb_stack_hold(nb_stack *stack, nb_layout *layout, nimber_bytes key,
                            nimber_words *words);
nimber_status nb_stack_push(nb_stack *stack, nb_layout *layout, nimber_bytes key);

/* The bytes of a key, which last until this is next called or a rule is. */
nimber_status nb_stack_unpack(nb_stack *stack, const nb_layout *layout, const nimber_words *words,
                              nimber_bytes *key);

/* Readies stack->call for a rule about `state`. One that reads words gets an empty key. */
static inline nimber_status nb_stack_open_call(nb_stack *stack, const nimber_game *game,
                                               const nimber_words *state, nimber_bytes *key) {
    nb_call_reset(&stack->call, game, stack->query);
    nb_copy_key(&stack->state, state);
    stack->call.batch.state = &stack->state;
    *key = (nimber_bytes){0};
    if (game->rules.flags & NIMBER_READS_WORDS && nb_is_numeric(state->shape)) return NIMBER_OK;
    if (nb_has_layout(state->shape) && game->layout->is_read) return NIMBER_OK;
    return nb_stack_unpack(stack, game->layout, state, key);
}

/* Lets the rule write its next batch just above the stack. False after a failure. */
static inline bool nb_stack_open_batch(nb_stack *stack) {
    size_t bytes = stack->batch * sizeof(nimber_words);
    nimber_words *first = nb_buffer_extend(&stack->words, bytes);
    if (!first) return !nb_call_failed(&stack->call, NIMBER_LIMIT);
    stack->words.size -= bytes;
    nb_call_open_batch(&stack->call, first, stack->batch);
    return true;
}

/* Fails if a key that came in a batch is outside the game's bounds. */
nimber_status nb_stack_check_bounds(const nb_stack *stack, const nimber_game *game,
                                    const nimber_words *key);

/* Puts its representative in the place of the key at `index`. */
nimber_status nb_normalize(nb_stack *stack, const nimber_game *game, size_t index);

/* Adds the representatives of the parts of `whole`, but for finished ones. A key that is among its
   own parts does not split, and is then the one part. */
nimber_status nb_split(nb_stack *stack, const nimber_game *game, nimber_words whole);

/* The same two for keys as bytes. They empty the stack. The representative lasts until its next
   use, but may be the key whose parts are appended to a part list. */
nimber_status nb_representative(nb_stack *stack, const nimber_game *game, nimber_bytes *key);
nimber_status nb_append_parts(nb_stack *stack, nb_part representative, nimber_buffer *list);

#endif
