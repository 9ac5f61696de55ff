/* What the grid decides about a chunk. That depends only on the sum and the number of its high
   items, so all the chunks that have one cell of the grid share a set of masks. */
#ifndef NB_POOL_SWEEP_MASKS_H
#define NB_POOL_SWEEP_MASKS_H

#include "games/pool/kernels/kernel.h"
#include "games/pool/sweep/grid.h"

/* A pass of the sweep marks each open position that has no marked option. This says which of the
   finished positions it marks. */
typedef struct nb_pass {
    bool marks[2][NB_STANDINGS]; /* after an even number of picks, and after an odd one */
    bool spares_stuck;           /* an open position without a legal pick is not marked */
} nb_pass;

typedef struct nb_masks {
    nb_chunk finished; /* and marked */
    /* What the kernel must not mark: all that is not open, and all that has an option in
       `finished`. So the kernel need not know of `finished`, which is added after it. */
    nb_chunk barred;
    /* Only where the pass spares the stuck. */
    nb_chunk legal;
    nb_chunk stuck; /* open, and without a legal pick among the low items */
    _Alignas(64) bool has_finished, has_barred;
} nb_masks;

typedef struct nb_mask_table {
    const nb_grid *grid;
    uint64_t low[NB_CHUNK_ITEMS]; /* any that are missing are just past the grid */
    uint32_t *numbers;            /* of each cell's masks, from 1; 0 if no chunk has the cell */
    size_t count;
    nb_masks *masks;
} nb_mask_table;

/* Numbers the cells that the high items make, up to one pick past the horizon. The caller frees
   the table whatever the status. */
nimber_status nb_mask_table_init(nb_mask_table *table, const nb_grid *grid, const uint64_t *low,
                                 const nb_supply *high, nb_query *query);
void nb_mask_table_free(nb_mask_table *table);

/* Makes the masks for a pass in the caller's block, which has so many bytes and is aligned. */
double nb_mask_table_bytes(const nb_mask_table *table);
nimber_status nb_mask_table_fill(nb_mask_table *table, const nb_pass *pass, void *block,
                                 nb_query *query);

/* Null if the whole chunk is forbidden. */
static inline const nb_masks *nb_masks_at(const nb_mask_table *table, uint64_t total,
                                          size_t picks) {
    const nb_grid *grid = table->grid;
    size_t column = picks * grid->step;
    if (total >= grid->totals || column >= grid->width) return NULL;
    uint32_t number = table->numbers[total * grid->width + column];
    return number ? &table->masks[number - 1] : NULL;
}

#endif
