/* A sparse space: a way to call heaps common or rare such that few are rare.

   A heap is rare if its value has an even number of the bits of a mask; in some games, if that
   number has the parity of its size (plus a constant). Two common heaps then add up to a value that
   would be rare, so the few splits with a rare heap show exactly which common values are options.
 */
#ifndef NB_HEAP_SPARSE_H
#define NB_HEAP_SPARSE_H

#include "games/heap/column.h"
#include "games/heap/rule.h"

typedef struct nb_rare_heap {
    int64_t minus_size;
    uint32_t value;
} nb_rare_heap;

typedef struct nb_sparse {
    /* Over a value shifted left by one, with the heap's parity bit below it. 0 means that the game
       has no sparse space, and then no rare heaps are listed. */
    uint32_t mask;
    unsigned phase;       /* a heap's parity bit is that of its size plus this */
    nimber_buffer rare;   /* in ascending order, without heap 0 */
    nimber_buffer counts; /* of heaps, by value and parity bit */
    size_t counted, listed;
} nb_sparse;

nb_sparse nb_sparse_new(nimber_context *context);
void nb_sparse_clear(nb_sparse *sparse);
size_t nb_sparse_bytes(const nb_sparse *sparse);

/* Catches up with the column, and now and then looks for a better mask. */
nimber_status nb_sparse_update(nb_sparse *sparse, const nb_heap_rule *rule,
                               const nb_column *values);

static inline uint32_t nb_signature(const nb_sparse *sparse, const nb_column *values, size_t size) {
    return nb_column_at(values, size) << 1 | ((size + sparse->phase) & 1);
}

static inline bool nb_is_common(const nb_sparse *sparse, const nb_column *values, size_t size) {
    return __builtin_parity(nb_signature(sparse, values, size) & sparse->mask);
}

/* Whether a split of `size` tokens needs a rare heap to have this value. */
static inline bool nb_needs_rare_heap(uint32_t mask, size_t size, uint32_t value) {
    return __builtin_parity((value << 1 | (size & 1)) & mask);
}

#endif
