/* Heap games. The state is a heap's size. Where a move can split a heap, its label is
   {taken, smaller heap, larger heap}, with 0 for no heap, and a move that leaves three heaps has a
   fourth entry. Moves come in order of the amount, then of the label's length, then of its heaps.
 */
#ifndef NIMBER_HEAP_H
#define NIMBER_HEAP_H

#include "misere.h"

#define NIMBER_OCTAL_MAX_DIGITS 1000 /* after the point */

/* A take-and-break game, from a code such as "0.77", ".77" or "4.3". Digit k governs taking k
   tokens: 1 allows leaving no heap, 2 one heap, 4 two, and 8 three. Digits are hexadecimal. */
NIMBER_API nimber_status nimber_octal_new(nimber_context *context, const char *code, bool misere,
                                          nimber_game **game);

/* Either `amounts` or `allows`. */
typedef struct nimber_subtraction_spec {
    const int64_t *amounts; /* `count` positive integers, in any order */
    size_t count;
    /* Says whether a move may take this amount. It must be pure, and runs on the querying thread.
       To fail, it returns what nimber_fail does. `data` must last as long as the game. */
    nimber_status (*allows)(void *data, int64_t amount, nimber_call *call, bool *allowed);
    void *data;
    bool misere;
} nimber_subtraction_spec;

/* A move takes one of the amounts from the heap, and that amount is its label. */
NIMBER_API nimber_status nimber_subtraction_new(nimber_context *context,
                                                const nimber_subtraction_spec *spec,
                                                nimber_game **game);

/* A move splits a heap into two unequal heaps. */
NIMBER_API nimber_status nimber_grundys_game_new(nimber_context *context, nimber_game **game);

/* A move takes any number of tokens from a heap, or splits it in two. */
NIMBER_API nimber_status nimber_laskers_nim_new(nimber_context *context, nimber_game **game);

/* As nimber_find_period, but where there is no plain period it looks for one after which each value
   is larger by period->saltus. */
NIMBER_API nimber_status nimber_find_arithmetic_period(nimber_game *game, int64_t heaps,
                                                       const nimber_limits *limits,
                                                       nimber_period *period);

/* The misère quotient of the heaps 0..heaps, for any game whose states those are. It stops sooner
   once a period is proved, and then holds for all heaps. NIMBER_DEFAULT_HEAPS leaves it to the game
   how far to go, and `most_order` is as for nimber_quotient_new. After a failure *quotient is null
   or the quotient of fewer heaps, which the caller frees too. */
NIMBER_API nimber_status nimber_find_quotient(nimber_game *game, int64_t heaps, size_t most_order,
                                              const nimber_limits *limits,
                                              nimber_quotient **quotient);

#endif
