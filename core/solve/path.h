/* The line of play on a search's stack: noticing that it never ends, and saying so. */
#ifndef NB_PATH_H
#define NB_PATH_H

#include "solve/frame.h"

nimber_status nb_examine_path(nb_depth_first *search, size_t anchor);

/* Call for each new top frame. Fails at a cycle and at the depth limit.

   This is Brent's method. Caught in a cycle, the search takes the same way round each time, so it
   is enough to compare with one frame, that at the last power of two. No marks are needed. */
static inline nimber_status nb_check_path(nb_depth_first *search) {
    enum { UNCHECKED_FRAMES = 40 }; /* a cycle soon gets past these, and most games never do */
    if (search->frames.size < UNCHECKED_FRAMES * sizeof(nb_frame) &&
        search->top->depth <= search->query->limits.depth)
        return NIMBER_OK;
    size_t top = nb_frame_count(search) - 1;
    if (top < 2) return NIMBER_OK;
    size_t anchor = (size_t)1 << (63 - __builtin_clzll(top - 1));
    const nimber_words *earlier = nb_position_of(search, nb_frames(search) + anchor);
    bool is_suspect = earlier->word[0] == nb_position_of(search, search->top)->word[0] ||
                      earlier->form == NB_FORM_LIST ||
                      search->top->depth > search->query->limits.depth;
    return is_suspect ? nb_examine_path(search, anchor) : NIMBER_OK;
}

enum { NB_SUSPICIOUS_DEPTH = 10000 };

/* Adds the start of the path, and a hint, to the message of a limit that a deep search hit. */
void nb_blame_path(const nb_depth_first *search);

#endif
