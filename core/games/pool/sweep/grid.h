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
} nb_grid;

/* Asks the rules about all that play may reach. It leaves the cells null if they would be too many.
   The caller frees the grid whatever the status. */
nimber_status nb_grid_init(nb_grid *grid, const nb_pool_problem *problem);
void nb_grid_free(nb_grid *grid);

static inline size_t nb_grid_size(const nb_grid *grid) {
    return grid->totals * grid->width;
}

static inline nb_standing nb_grid_at(const nb_grid *grid, uint64_t total, size_t picks) {
    size_t column = picks * grid->step;
    if (total >= grid->totals || column >= grid->width) return NB_FORBIDDEN;
    return grid->cells[total * grid->width + column];
}

/* Fills an array in the shape of the grid with whether some of the items make each cell. */
nimber_status nb_grid_find_sums(const nb_grid *grid, const nb_supply *supply, nb_query *query,
                                bool *is_sum);

#endif
