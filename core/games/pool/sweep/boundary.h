/* The positions of a chunk that cannot be lost whatever their options are: those past the room
   and, under misère play, those without a move. */
#ifndef NB_POOL_SWEEP_BOUNDARY_H
#define NB_POOL_SWEEP_BOUNDARY_H

#include "games/pool/kernels/kernel.h"
#include "games/pool/pool.h"

/* A chunk is marked a slice at a time. The 8 smallest items choose the bit within a slice. */
enum {
    NB_SLICE_ITEMS = 8,
    NB_SLICE_BITS = 1 << NB_SLICE_ITEMS,
    NB_SLICES = 1 << (NB_CHUNK_ITEMS - NB_SLICE_ITEMS)
};

typedef struct nb_slice {
    uint8_t bytes[NB_SLICE_BITS / 8];
} nb_slice;

typedef struct nb_boundary {
    bool misere;
    const uint64_t *items; /* the sweep's low ones */
    uint64_t ample_room;   /* with this much, nothing in a chunk is marked */
    uint64_t bit_sums[NB_SLICE_BITS], slice_sums[NB_SLICES];
    uint64_t most_needed;          /* the room that the neediest bit takes to stay unmarked */
    uint64_t needs[NB_SLICE_BITS]; /* all of them in order, where they are too large to index by */
    nb_slice marks[NB_SLICE_BITS + 1];
} nb_boundary;

void nb_boundary_init(nb_boundary *boundary, const uint64_t *low, bool misere);

/* `room` is what the high items leave, and `least_high` is the smallest untaken one, or UINT64_MAX
   if all are taken. Returns false, leaving the chunk alone, if there is nothing to mark. */
bool nb_boundary_mark(const nb_boundary *boundary, uint64_t room, uint64_t least_high,
                      nb_chunk *chunk);

#endif
