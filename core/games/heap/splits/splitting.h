/* The next Grundy value of a game whose moves can split a heap. */
#ifndef NB_HEAP_SPLITTING_H
#define NB_HEAP_SPLITTING_H

#include "games/heap/splits/batch.h"

#define NB_LARGEST_SPLITTING_VALUE UINT16_MAX

/* All of it can be worked out again from the rule and the values. */
typedef struct nb_splitting {
    const nb_heap_kernel *kernel;
    nb_sparse sparse;
    nb_batch_marker batch;
    size_t sample;      /* how many splits have their values marked one by one */
    uint64_t scan_work; /* a moving sum */

    /* The rest is laid out for this mask and for sets of values of this many words. */
    uint32_t mask;
    size_t words;
    nimber_buffer memory;
    uint8_t *marks;
    uint64_t *options;    /* the values that the heap's options are known to have */
    uint64_t *settled[2]; /* those that need a rare heap, by the parity of the tokens split */
    /* Heaps close in size split the same numbers of tokens. A ring of rows holds, for the latest,
       that number, its sample, and the values that its splits are known to have. */
    uint64_t *rows;
    size_t row_count; /* a power of two */
} nb_splitting;

nb_splitting nb_splitting_new(nimber_context *context);
void nb_splitting_clear(nb_splitting *splitting);
size_t nb_splitting_bytes(const nb_splitting *splitting);

/* Gives the value of the heap after the column's last, and adds to *work. */
nimber_status nb_splitting_next(nb_splitting *splitting, const nb_heap_rule *rule,
                                const nb_column *values, uint32_t *value, uint64_t *work);

#endif
