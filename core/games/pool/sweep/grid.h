/* What the rules say of each total and number of picks, both counted from the swept position. */
#ifndef NB_POOL_SWEEP_GRID_H
#define NB_POOL_SWEEP_GRID_H

#include "games/pool/problem.h"
#include "games/pool/variant.h"

typedef struct nb_grid {
    nimber_context *context;
    size_t totals;  /* every total from this one up is forbidden */
    size_t width;   /* the cells of one total */
    size_t step;    /* how many cells one pick moves along: 0 where the picks do not matter */
    size_t horizon; /* the largest total at which play goes on */
    bool has_draws;
    bool is_packing; /* every total up to the horizon is open, and every other is forbidden */
    uint8_t *cells;  /* of nb_standing */
    size_t bytes;    /* of the cells, and of the tables that follow them */

    /* Where the rules see the pick, a cell says only whether play may go on there, and the tables
       below say the rest. These count the supply's kinds, or are 0 if there are no such tables. */
    size_t kinds, lasts;
} nb_grid;

enum { NB_SOMETIMES_ALLOWED = 1, NB_SOMETIMES_FORBIDDEN = 2 };

/* Asks the rules about all that play may reach. It leaves the cells null if they would be too many.
   The caller frees the grid whatever the status. */
nimber_status nb_grid_init(nb_grid *grid, const nb_pool_problem *problem);
void nb_grid_free(nb_grid *grid);

/* For rules that see the pick: about how many calls that takes, if play goes on to the horizon. */
double nb_grid_calls(const nb_pool_problem *problem, uint64_t horizon);

static inline size_t nb_grid_size(const nb_grid *grid) {
    return grid->totals * grid->width;
}

static inline nb_standing nb_grid_at(const nb_grid *grid, uint64_t total, size_t picks) {
    size_t column = picks * grid->step;
    if (total >= grid->totals || column >= grid->width) return NB_FORBIDDEN;
    return grid->cells[total * grid->width + column];
}

/* By cell: the standing after a pick of the kind from there, if any last pick allows it. */
static inline uint8_t *nb_grid_picks(const nb_grid *grid, size_t kind) {
    return grid->cells + (1 + kind) * nb_grid_size(grid);
}

/* By cell: 1 if the kind may be picked from there after the last one. Where play cannot get to
   that pick, it is 0. */
static inline uint8_t *nb_grid_follows(const nb_grid *grid, size_t last, size_t kind) {
    return nb_grid_picks(grid, (1 + last) * grid->kinds + kind);
}

/* Which answers the rule has given for that pair in any cell, as NB_SOMETIMES_ flags. */
static inline uint8_t *nb_grid_answers(const nb_grid *grid, size_t last, size_t kind) {
    return nb_grid_follows(grid, grid->lasts, 0) + last * grid->kinds + kind;
}

/* Fills an array in the shape of the grid with whether some of the items make each cell. */
nimber_status nb_grid_find_sums(const nb_grid *grid, const nb_supply *supply, nb_query *query,
                                bool *is_sum);

#endif
