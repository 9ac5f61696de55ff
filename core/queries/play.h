/* Finding the move that a label names. */
#ifndef NB_QUERIES_PLAY_H
#define NB_QUERIES_PLAY_H

#include "nimber/queries.h"

typedef struct nb_wanted {
    nimber_choice choice;
    /* A further test of a move that fits the choice; may be null. */
    nimber_status (*test)(const void *data, const nimber_move *move, bool *fits);
    const void *data;
    bool takes_first; /* the moves that fit are all alike to the caller */
} nb_wanted;

/* Sets `found` to a list of one, which is to be freed even after a failure. */
nimber_status nb_find_wanted(const nimber_position *position, const nb_wanted *wanted,
                             const nimber_limits *limits, nimber_moves *found);

#endif
