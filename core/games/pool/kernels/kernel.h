/* The sweep's inner loop, built once for each instruction set.

   A position is a subset of the items, and gets one bit: set if the player to move loses. A chunk
   holds the positions that differ only in the 12 smallest items:

       item    11 10 9 8 7 | 6 5 4 3 | 2 1 0
               which block | byte    | bit
*/
#ifndef NB_POOL_KERNELS_KERNEL_H
#define NB_POOL_KERNELS_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/assert.h"

enum {
    NB_CHUNK_ITEMS = 12,
    NB_CHUNK_BLOCKS = 32,
    NB_BLOCK_BYTES = 16,
    NB_MOST_HIGH_ITEMS = 63, /* those that choose the chunk */
    NB_MOST_LANES = 64,
    NB_MOST_SOURCES = NB_MOST_LANES * (NB_MOST_HIGH_ITEMS + 1),
    NB_MOST_PLANES = NB_CHUNK_ITEMS + 256
};

typedef struct nb_chunk {
    _Alignas(NB_BLOCK_BYTES) uint8_t bytes[NB_CHUNK_BLOCKS * NB_BLOCK_BYTES];
} nb_chunk;

static inline bool nb_is_marked(const nb_chunk *chunk, unsigned bit) {
    return chunk->bytes[bit / 8] >> bit % 8 & 1;
}

/* Chunks that do not depend on one another. A bit set in any of a chunk's sources marks a position
   that is not lost. A chunk may be its own source. */
typedef struct nb_batch {
    unsigned count;
    nb_chunk *chunks[NB_MOST_LANES];
    unsigned starts[NB_MOST_LANES + 1]; /* of each chunk's sources, and the end of the last's */
    const nb_chunk *sources[NB_MOST_SOURCES];
} nb_batch;

static inline void nb_batch_clear(nb_batch *batch) {
    batch->count = batch->starts[0] = 0;
}

/* To add a chunk, write its sources here, and then give their end to nb_batch_add. */
static inline const nb_chunk **nb_next_sources(nb_batch *batch) {
    return batch->sources + batch->starts[batch->count];
}

static inline void nb_batch_add(nb_batch *batch, nb_chunk *chunk, const nb_chunk **end) {
    NB_ASSERT(batch->count < NB_MOST_LANES && end <= batch->sources + NB_MOST_SOURCES);
    batch->chunks[batch->count++] = chunk;
    batch->starts[batch->count] = (unsigned)(end - batch->sources);
}

/* What becomes of one pick in each position of a chunk. A low item is in none of them where it is
   already taken. */
typedef struct nb_pick_masks {
    nb_chunk open;     /* play goes on after it */
    nb_chunk finished; /* it ends the game in a marked position */
    nb_chunk legal;
} nb_pick_masks;

/* One chunk of a pool whose rules see the pick. Picks are numbered: first the low items, and then
   the high kinds. Where the last pick matters, the chunk has a plane of marks for each, and else
   just one. A position is marked unless a pick that may follow its last one leads to a mark. */
typedef struct nb_planes {
    const nb_pick_masks *masks; /* by pick */
    /* Where each pick is allowed, in a row of `picks` for each last one. Null for one plane. */
    const nb_chunk *const *follows;
    size_t picks;
    const nb_chunk *barred; /* null, or by last pick: what must not be marked */
    bool spares_stuck;      /* nor must a position without a legal pick */

    size_t source_count; /* the high picks that are left, and the planes that they lead to */
    uint16_t source_picks[NB_MOST_PLANES];
    const nb_chunk *sources[NB_MOST_PLANES];

    size_t count; /* the planes to solve: those of all the low items, and then any others */
    uint16_t lasts[NB_MOST_PLANES];
    nb_chunk *planes[NB_MOST_PLANES];
} nb_planes;

typedef struct nb_kernel {
    const char *name;
    unsigned lanes; /* the most chunks in a batch */
    void (*solve)(const nb_batch *batch);
    /* Meanwhile it fetches the sources of the next chunk, unless that is null. */
    void (*solve_planes)(const nb_planes *chunk, const nb_planes *next);
} nb_kernel;

extern const nb_kernel nb_portable_kernel;

/* Each is null unless this processor can run it. */
const nb_kernel *nb_avx2_kernel(void);
const nb_kernel *nb_avx512_kernel(void);
const nb_kernel *nb_wasm_kernel(void);

static inline const nb_kernel *nb_best_kernel(void) {
    const nb_kernel *kernel = nb_avx512_kernel();
    if (!kernel) kernel = nb_avx2_kernel();
    if (!kernel) kernel = nb_wasm_kernel();
    return kernel ? kernel : &nb_portable_kernel;
}

#endif
