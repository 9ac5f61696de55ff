/* Most positions lie near the end of the game, and take only a few more to solve. Where the
   question is just who wins, a plain recursion does for those what the depth-first search would do,
   in the same order and in less time.

   It cannot pause, and knows nothing of cycles, sums, long keys or moving again. Where it meets one
   of those it gives up, and the search opens the position itself. The facts that were found on the
   way stay in the memo. */
#ifndef NB_RECURSION_H
#define NB_RECURSION_H

#include "solve/frame.h"

/* Before each turn of the search: whether its game is one for the recursion. */
void nb_recursion_prepare(nb_depth_first *search);
void nb_recursion_free(nb_depth_first *search);

/* Whether it is worth a try on the top frame's next option, whose fact belongs in `memo`. */
static inline bool nb_recursion_is_due(const nb_depth_first *search, const nb_memo *memo) {
    enum { MOST_WORK = 256, ONE_ABANDONED_IN = 16 };
    const nb_frame *frame = search->top;
    return search->recurses && frame->lists_moves && frame->memo == memo &&
           nb_next_option(search)->form == NB_FORM_KEY &&
           nb_order_work(search->order, frame->depth + 1) < MOST_WORK &&
           search->abandoned * ONE_ABANDONED_IN <= search->opened;
}

/* Solves that option, or else sets *fact to 0. `known` is what the memo has of it. */
nimber_status nb_recurse(nb_depth_first *search, uint64_t known, uint64_t *fact);

#endif
