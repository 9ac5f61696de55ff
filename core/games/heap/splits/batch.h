/* Marking the splits of many consecutive sizes at once, in a game with a sparse space.

   Whether a value is common or rare implies one of its four low bits. Leaving that bit out gives
   the value's index, and the index of an XOR is the XOR of the indexes:

       index    ... 5 4 3 | 2 1 0
                   cell   |  bit

   Each cell has a plane, with a byte for each recent heap. A common heap sets the one bit that its
   index names. So one load from a plane, a smaller heap's size back, gives the values of that
   heap's partners for a whole run of sizes; an OR joins all the heaps of one value; and one shuffle
   of cells and bits adds that value to theirs. */
#ifndef NB_HEAP_BATCH_H
#define NB_HEAP_BATCH_H

#include "games/heap/splits/batch_plan.h"

typedef struct nb_batch_marker {
    nb_batch_plan plan;
    bool active;
    /* What the game was like at the latest attempt at a plan. */
    uint32_t mask, bits;
    size_t heaps, rare_heaps;

    nimber_buffer memory;
    uint8_t *planes;
    size_t plane_size;
    int64_t base;    /* the heap at the start of each plane; it may be negative */
    size_t entered;  /* the heaps before this one are in the planes */
    size_t *latest;  /* each plane's latest heap, or 0 */
    uint8_t *sums;   /* of the batch: the cells of the settled values, then those of the others */
    size_t first;    /* the batch's first size, or 0 if there is no batch */
    uint8_t *parity; /* of each cell's bits under the mask */
    uint16_t values_of[2][256]; /* a set of indexes as values, by their low bits' parity */
} nb_batch_marker;

nb_batch_marker nb_batch_new(nimber_context *context);
void nb_batch_clear(nb_batch_marker *batch);
size_t nb_batch_bytes(const nb_batch_marker *batch);

/* Plans anew if the game has outgrown the plan. The sparse space must be up to date. */
nimber_status nb_batch_update(nb_batch_marker *batch, const nb_sparse *sparse,
                              const nb_column *values);

/* Whether the plan's splits of `size` tokens are marked; it starts a batch if it can. */
bool nb_batch_covers(nb_batch_marker *batch, const nb_heap_kernel *kernel, const nb_sparse *sparse,
                     const nb_column *values, size_t size, uint64_t *work);

/* Adds the values of those splits to a set. */
void nb_batch_add_values(const nb_batch_marker *batch, size_t size, uint64_t *set);

#endif
