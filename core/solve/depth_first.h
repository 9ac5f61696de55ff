/* Depth-first search on an explicit stack, so that it can pause and go millions of moves deep. */
#ifndef NB_DEPTH_FIRST_H
#define NB_DEPTH_FIRST_H

#include "solve/frame.h"

/* One position, and what is asked about it. */
typedef struct nb_root {
    const nb_kind *kind;
    nb_part position;
    nb_form form; /* a key, or a canonical sum whose first part is of that game */
    int64_t question;
} nb_root;

/* `search` must stay where it is. */
void nb_depth_first_init(nb_depth_first *search, nb_query *query, const nb_members *members,
                         nb_order *order);

/* Gives its memory back. It can be started again. */
void nb_depth_first_free(nb_depth_first *search);

nimber_status nb_depth_first_start(nb_depth_first *search, const nb_root *root, bool prunes);

/* Works until it has the answer, or returns NIMBER_PAUSED after so many steps or when a pause is
   due. */
nimber_status nb_depth_first_advance(nb_depth_first *search, unsigned steps);

static inline uint64_t nb_depth_first_answer(const nb_depth_first *search) {
    return (uint64_t)nb_frames(search)->fold.own[0];
}

/* Leaves the outermost position that another search has meanwhile solved. */
void nb_depth_first_catch_up(nb_depth_first *search);

#endif
