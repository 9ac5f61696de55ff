/* Placement games: cells 1..n start free, and a move needs some of them free and removes some.
   The state is the array of free cells. */
#ifndef NIMBER_PLACEMENT_H
#define NIMBER_PLACEMENT_H

#include "game.h"

#define NIMBER_PLACEMENT_MAX_CELLS 1024
#define NIMBER_PLACEMENT_MAX_MOVES 1000000

typedef struct nimber_cells {
    const int64_t *cells; /* numbered from 1 */
    size_t count;
} nimber_cells;

typedef struct nimber_placement_move {
    nimber_cells needs;
    nimber_cells removes; /* at least one that it needs; the others need not be free */
    nimber_bytes label;   /* an encoded state, or empty for the array `removes` */
} nimber_placement_move;

typedef struct nimber_placement_spec {
    size_t cells;
    const nimber_placement_move *moves;
    size_t count;
    bool misere;
    /* For printing: a grid this wide, or else the free cells by name, or else the state. */
    size_t columns;
    const char *const *names; /* one for each cell, or null */
} nimber_placement_spec;

/* Copies the spec. The game starts with every cell free, and keeps the order of the moves. */
NIMBER_API nimber_status nimber_placement_new(nimber_context *context,
                                              const nimber_placement_spec *spec,
                                              nimber_game **game);

#endif
