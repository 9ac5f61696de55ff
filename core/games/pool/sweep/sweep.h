/* A sweep solves all the positions of a problem backward, one bit each.

   The NB_CHUNK_ITEMS smallest items are low, and choose a position's bit in its chunk. The others
   are high, and choose the chunk. An order sorts the chunks into layers, so that the options of
   each lie in itself and in layers with larger numbers, and layer 0 is the problem's own chunk.
   A pass solves the layers from the last to layer 0, and marks each position that has no marked
   option. A chunk's place is its number in that sequence.

   Options lie only so many places back, so the chunks share a ring. A layer is solved in rounds,
   whose spans the threads claim, and the ring is large enough that no round overwrites a chunk that
   it reads:

       places   | overwritten | may be options | this round | to come |
                              |<------- ring_size --------->|
*/
#ifndef NB_POOL_SWEEP_SWEEP_H
#define NB_POOL_SWEEP_SWEEP_H

#include "base/query.h"
#include "games/pool/kernels/kernel.h"
#include "games/pool/problem.h"

typedef struct nb_sweep nb_sweep;

typedef struct nb_sweep_order {
    size_t size; /* of its sweeps, whose first member is an nb_sweep */
    nimber_status (*begin_pass)(nb_sweep *sweep, nb_query *query);
    /* Solves the chunks with these ranks in the current layer, and returns how many of them hold
       any position. Several threads may call it at once. */
    uint64_t (*solve_span)(const nb_sweep *sweep, uint64_t first, uint64_t end);
    /* Fills in the values that the pass has shown. Returns whether another pass is needed. */
    bool (*end_pass)(nb_sweep *sweep);
    /* These may be null. */
    void (*release)(nb_sweep *sweep);
    nimber_status (*begin_layer)(nb_sweep *sweep, nb_query *query);
} nb_sweep_order;

typedef struct nb_layer {
    uint64_t size;
    uint64_t place, slot; /* of its first chunk: in a pass, and in the ring */
} nb_layer;

struct nb_sweep {
    const nb_sweep_order *order;
    nimber_context *context;
    const nb_kernel *kernel;
    nb_supply supply, high;
    uint64_t low[NB_CHUNK_ITEMS]; /* any that are missing are UINT64_MAX, and never fit */
    size_t low_count;
    uint8_t low_kinds[NB_CHUNK_ITEMS]; /* in the supply; the high kinds are its last */
    uint64_t values[NB_MOST_KINDS];    /* as a problem's */

    nb_layer *layers;
    size_t layer_count;
    uint64_t chunks;

    /* The order sets these when it plans the sweep. */
    uint64_t ring_size, round_size; /* in chunks */
    size_t planes;                  /* that the ring holds of each chunk; 1 unless it is set */
    uint64_t span;                  /* the chunks that a thread claims at once; it has a default */
    double extra_bytes;             /* that it needs after the ring */
    double work;                    /* of a pass, in the query's unit */
    uint64_t horizon;               /* the largest sum of picks after which play can go on */
    unsigned passes;                /* at most, or 0 if that is not known */

    void *memory;
    size_t memory_size;
    nb_chunk *ring;

    uint64_t pass;
    size_t layer;
    uint64_t round_end; /* 0 before a pass */
    _Atomic uint64_t unclaimed;
};

/* --- For the planner -------------------------------------------------------------------------- */

/* What it has yet to allocate. */
double nb_sweep_bytes(const nb_sweep *sweep);

/* Fills in the problem's values. If this returns NIMBER_PAUSED, it may be called again. */
nimber_status nb_sweep_run(nb_sweep *sweep, nb_query *query, uint64_t *values);

void nb_sweep_free(void *data);

/* --- For an order ----------------------------------------------------------------------------- */

/* Makes a sweep with so many empty layers, unless there is no memory for it. */
nimber_status nb_sweep_new(const nb_pool_problem *problem, const nb_sweep_order *order,
                           size_t layers, nb_sweep **sweep);

/* Sets the layers' places and the number of chunks, once the layers have their sizes. */
void nb_place_layers(nb_sweep *sweep);

/* The first of its planes. */
static inline nb_chunk *nb_chunk_at(const nb_sweep *sweep, const nb_layer *layer, uint64_t rank) {
    NB_ASSERT(rank < layer->size && layer->size <= sweep->ring_size);
    NB_ASSERT(layer->place + rank < sweep->round_end);
    NB_ASSERT(layer->place + rank + sweep->ring_size >= sweep->round_end);
    uint64_t slot = layer->slot + rank;
    return &sweep->ring[(slot < sweep->ring_size ? slot : slot - sweep->ring_size) * sweep->planes];
}

/* The bit of the position that has only one of this kind taken, or 0 if the kind is not low. */
unsigned nb_low_bit(const nb_sweep *sweep, size_t kind);

#endif
