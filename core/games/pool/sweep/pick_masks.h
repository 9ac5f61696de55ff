/* What the grid decides about a chunk where the rules see the pick. As in masks.h, chunks that have
   one cell share their masks. But there are some for each pick, and even for each pair of picks, so
   only those of the current layer are kept. kernel.h numbers the picks. */
#ifndef NB_POOL_SWEEP_PICK_MASKS_H
#define NB_POOL_SWEEP_PICK_MASKS_H

#include "games/pool/sweep/masks.h"
#include "games/pool/sweep/sweep.h"

typedef struct nb_pick_table {
    const nb_grid *grid;
    const nb_sweep *sweep;
    size_t picks;
    size_t varying; /* pairs of picks whose second is allowed in some cells, but not in all */
    bool *is_sum;   /* whether the high items make each cell */
    size_t cells;   /* that they make, up to the horizon */
    size_t columns; /* the most that the cells of one layer span */

    /* In the caller's block. */
    nb_chunk *none, *all;
    nb_pick_masks *masks;     /* by column, from the layer's first, and then by pick */
    nb_chunk *permissions;    /* by column, and then by varying pair */
    const nb_chunk **follows; /* by column, and then as the kernel takes them */
    uint8_t *bytes;           /* by kind: the open, the finished and the legal of each cell */
    size_t first_column;
} nb_pick_table;

/* It takes over the grid's tables of what follows what. The caller frees it whatever the status. */
nimber_status nb_pick_table_init(nb_pick_table *table, const nb_grid *grid, const nb_sweep *sweep,
                                 nb_query *query);
void nb_pick_table_free(nb_pick_table *table);

/* How many chunks of masks a pass makes. */
double nb_pick_table_chunks(const nb_pick_table *table);

/* Readies the table for a pass in the caller's block, which has so many bytes and is aligned. */
double nb_pick_table_bytes(const nb_pick_table *table);
nimber_status nb_pick_table_begin(nb_pick_table *table, const nb_pass *pass, void *block,
                                  nb_query *query);

/* Makes the masks of the layer with this total. */
nimber_status nb_pick_table_fill(nb_pick_table *table, size_t total, nb_query *query);

/* Gives its masks to a chunk of that layer that has so many high items. */
static inline void nb_set_pick_masks(const nb_pick_table *table, size_t taken, nb_planes *chunk) {
    size_t column = taken - table->first_column, picks = table->picks;
    NB_ASSERT(column < table->columns);
    chunk->picks = picks;
    chunk->masks = table->masks + column * picks;
    chunk->follows = table->grid->lasts > 0 ? table->follows + column * picks * picks : NULL;
}

#endif
