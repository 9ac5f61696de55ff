/* The inner loops of a heap's mex, built once for each instruction set. */
#ifndef NB_HEAP_KERNEL_H
#define NB_HEAP_KERNEL_H

#include "games/heap/column.h"

enum {
    NB_MOST_WANTED = 8,
    NB_SCAN_STEP = 128, /* splits */
    NB_WORD_BITS = 64,
    NB_BATCH_SIZES = 128
};

/* Values that are looked for together. A set of them is a mask of their places here. */
typedef struct nb_wanted_values {
    uint16_t values[NB_MOST_WANTED];
    unsigned count;
    uint8_t tables[4][16]; /* the kernel's own */
} nb_wanted_values;

/* Heaps with one value, whose sizes are among a plan's offsets. See batch.h. */
typedef struct nb_group {
    uint32_t first, count;
    uint32_t index; /* of the value */
} nb_group;

/* The splits that pair some groups' heaps with the heaps of one plane. */
typedef struct nb_pairing {
    const uint8_t *plane; /* at the batch's first size */
    size_t cell;
    const nb_group *groups;
    size_t count;
    const int32_t *offsets;
} nb_pairing;

/* The splits of `size` tokens whose smaller heaps run from `first` to `last`. A scan may look at
   smaller ones too, and `last` must be at least NB_SCAN_STEP. */
typedef struct nb_splits {
    size_t size, first, last;
} nb_splits;

typedef struct nb_heap_kernel {
    const char *name;
    /* Turns 64 marks for each word, bytes of 0 or 0xFF, into bits, and wipes them. */
    void (*pack)(uint8_t *marks, size_t words, uint64_t *bits);
    /* Must come between listing the wanted values and scanning for them. */
    void (*prepare)(nb_wanted_values *wanted);
    /* Returns the set of wanted values that some split has. It stops once it has met all of the
       set `open`, and moves splits->first past what it looked at. Values take 1 or 2 bytes. */
    unsigned (*scan)(const nb_column *values, nb_splits *splits, const nb_wanted_values *wanted,
                     unsigned open);
    /* Adds the values of the splits to `cells`, each of which is NB_BATCH_SIZES bytes. */
    void (*pair)(const nb_pairing *pairing, uint8_t *cells);
} nb_heap_kernel;

extern const nb_heap_kernel nb_portable_heap_kernel;

/* Null unless this processor can run it. */
const nb_heap_kernel *nb_avx2_heap_kernel(void);

/* The smaller heap at which the next step of a scan starts. The last step overlaps the one before.
 */
static inline size_t nb_step_start(size_t first, size_t last) {
    return first + NB_SCAN_STEP <= last ? first : last + 1 - NB_SCAN_STEP;
}

#endif
