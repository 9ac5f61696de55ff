/* Depth-first search on an explicit stack, so that it can pause and go millions of moves deep. */
#ifndef NB_DEPTH_FIRST_H
#define NB_DEPTH_FIRST_H

#include "solve/frame.h"

/* The search serves this and every later problem of the query. Both must stay where they are. */
void nb_depth_first_init(nb_depth_first *search, nb_problem *problem);
void nb_depth_first_free(nb_depth_first *search);

/* Starts on the problem's position, with its question or one that tells more. */
nimber_status nb_depth_first_start(nb_depth_first *search, const nb_problem *problem,
                                   int64_t question);

/* Starts on the position of another search's frame, with the question of its present round. */
nimber_status nb_depth_first_start_at(nb_depth_first *search, const nb_depth_first *other,
                                      const nb_frame *frame);

/* Works until it has the answer. Returns NIMBER_PAUSED when a pause is due, or once its count of
   opened positions has reached `until`. */
nimber_status nb_depth_first_advance(nb_depth_first *search, uint64_t until);

static inline uint64_t nb_depth_first_answer(const nb_depth_first *search) {
    return (uint64_t)nb_frames(search)->fold.own[0];
}

/* Leaves the outermost position that another search has meanwhile solved. */
void nb_depth_first_catch_up(nb_depth_first *search);

#endif
