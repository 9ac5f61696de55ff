/* Which splits a batch marks. See batch.h. */
#ifndef NB_HEAP_BATCH_PLAN_H
#define NB_HEAP_BATCH_PLAN_H

#include "games/heap/splits/kernel.h"
#include "games/heap/splits/sparse.h"

enum { NB_CELL_VALUES = 16, NB_CELL_INDEXES = 8 };

/* Every smaller heap is at least NB_BATCH_SIZES, so that all the larger heaps of a batch are known
   before it starts. Rare heaps are paired with every plane. Common ones are witnesses: they only
   spare scans, so each is paired with the planes where it is likely to show something new. */
typedef struct nb_batch_plan {
    size_t cells;
    unsigned implied_bit;        /* of a value: the one that its index leaves out */
    size_t reach;                /* the largest heap in the plan */
    size_t first_rare, end_rare; /* those that it has, as places in the sparse space's list */
    nimber_buffer offsets;       /* minus the heaps' sizes, by group */
    nimber_buffer groups;        /* the rare ones, and then each plane's witnesses */
    nimber_buffer starts;        /* in `groups`, of each plane's witnesses, and their end */
} nb_batch_plan;

static inline uint32_t nb_index_of(const nb_batch_plan *plan, uint32_t value) {
    uint32_t below = (1U << plan->implied_bit) - 1;
    return (value >> 1 & ~below) | (value & below);
}

/* The plan is of no use unless this sets *pays. */
nimber_status nb_plan_batches(nb_batch_plan *plan, const nb_sparse *sparse, const nb_column *values,
                              bool *pays);

#endif
