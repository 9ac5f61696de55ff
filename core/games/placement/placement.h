/* A placement game: its board, and all that has been found out about it. */
#ifndef NB_PLACEMENT_H
#define NB_PLACEMENT_H

#include "games/placement/board.h"
#include "games/placement/memo.h"

typedef struct nb_placement {
    nb_board board;
    const struct nb_width *width;
    nb_memo memo;
    pthread_mutex_t lock; /* over the lens and the memo, for rules that run on several threads */
    void *lens;           /* null until it is needed */
} nb_placement;

#endif
