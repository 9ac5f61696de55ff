/* A placement game: its board, and all that has been found out about it. */
#ifndef NB_PLACEMENT_H
#define NB_PLACEMENT_H

#include "games/placement/board.h"

typedef struct nb_placement {
    nb_board board;
} nb_placement;

#endif
