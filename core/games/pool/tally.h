/* A pool position, and its key.

   A key is a series of base-128 numbers, low digits first. The first is the distance to the
   target, or in a variant there are two: the total and the number of picks. In a pool of at most 64
   distinct items the rest is a bit mask of those taken, in whole bytes. In any other it is, for
   each kind that has been picked, the gap in kinds since the one before and, if the pool has
   copies, how many were taken.

   Where the last pick is kept, two numbers come before all that: 0, and its kind plus 1. No picks
   have the total 0, so such a key is never that of a position without a last pick. */
#ifndef NB_POOL_TALLY_H
#define NB_POOL_TALLY_H

#include "games/pool/pool.h"

enum { NB_FEW_PICKS = 64, NB_NUMBER_BYTES = 10 };

typedef struct nb_picks {
    size_t kind;
    uint64_t count;
    uint64_t lasts_for; /* without a mask: the longest distance in which the kind cannot run out */
} nb_picks;

typedef struct nb_tally {
    const nb_pool *pool;
    uint64_t distance;     /* to the target; 0 once it is reached or passed */
    uint64_t total, taken; /* only in a variant: the sum and the number of the picks */
    size_t last;           /* the kind of the last pick plus 1; 0 if none is kept */
    nb_picks *picks;       /* in ascending order of kind */
    size_t count;
    uint64_t mask; /* of the same picks, where the key has one */
    uint8_t *key;  /* room for the key of any option */
    size_t heap_size;
    nb_picks few_picks[NB_FEW_PICKS];
    uint8_t short_key[(2 * NB_FEW_PICKS + 4) * NB_NUMBER_BYTES];
} nb_tally;

/* The caller frees the tally if this succeeds. */
nimber_status nb_tally_read(const nb_pool *pool, nimber_bytes key, nb_tally *tally);
void nb_tally_free(nb_tally *tally);

/* How many of a kind are still in the pool. */
uint64_t nb_tally_left(const nb_tally *tally, size_t kind);

/* The largest untaken item, once `skipped` of the largest have been set aside; or 0. */
uint64_t nb_tally_largest(const nb_tally *tally, uint64_t skipped);

/* The sum of the picks, unless the key has forgotten some. */
uint64_t nb_tally_sum(const nb_tally *tally);

/* The key after picking an item. It lasts until the next call. */
nimber_bytes nb_tally_after(nb_tally *tally, size_t kind);

/* A key with the same game tree, that forgets the picks of any kind that can no longer run out. */
nimber_bytes nb_tally_merged_after(nb_tally *tally, size_t kind);

nimber_status nb_pool_key_of_state(void *self, nimber_bytes state, nimber_call *call,
                                   nimber_buffer *key);
void nb_pool_state_of_key(void *self, nimber_bytes key, nimber_buffer *state);

#endif
