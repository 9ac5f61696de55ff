/* A walk along one layer, that keeps the load and the options' ranks up to date.

   The rank of the set c_0 < c_1 < ... is the sum of choose(c_i, i + 1). Adding an item leaves the
   terms below it alone and moves those above it up a column, so the option's rank differs from
   the set's by an amount that only the members above the item decide. A step changes just a few
   low members, and what was worked out above them stays. */
#ifndef NB_POOL_WALK_H
#define NB_POOL_WALK_H

#include "games/pool/layers.h"

/* What is known from one item upward. */
typedef struct nb_suffix {
    uint64_t load;
    uint64_t shift; /* in rank, if an item is added below */
    size_t untaken;
} nb_suffix;

typedef struct nb_walk {
    uint64_t taken;
    nb_suffix from[NB_MOST_HIGH_ITEMS + 1];
    /* For each untaken item, largest first: the item, and its option's rank less the set's. */
    uint64_t items[NB_MOST_HIGH_ITEMS + 1], offsets[NB_MOST_HIGH_ITEMS + 1];
} nb_walk;

/* Works out the items below `end` afresh. */
static inline void nb_walk_update(nb_walk *walk, const nb_layers *layers, unsigned layer,
                                  unsigned end) {
    nb_suffix suffix = walk->from[end];
    size_t below = layer - (layers->count - end - suffix.untaken);
    for (unsigned item = end; item-- > 0;) {
        uint64_t is_taken = walk->taken >> item & 1;
        const uint64_t *choose = &layers->choose[item][below];
        walk->items[suffix.untaken] = layers->items[item];
        walk->offsets[suffix.untaken] = suffix.shift + choose[1];
        suffix.load = nb_capped_sum(suffix.load, layers->items[item] & -is_taken);
        suffix.shift += (choose[1] - choose[0]) & -is_taken;
        suffix.untaken += 1 - is_taken;
        below -= is_taken;
        walk->from[item] = suffix;
    }
}

static inline void nb_walk_begin(nb_walk *walk, const nb_layers *layers, unsigned layer,
                                 uint64_t rank) {
    walk->taken = nb_set_of_rank(layers, layer, rank);
    walk->from[layers->count] = (nb_suffix){0};
    nb_walk_update(walk, layers, layer, layers->count);
}

/* Moves to a later set of the same layer. */
static inline void nb_walk_to(nb_walk *walk, const nb_layers *layers, unsigned layer,
                              uint64_t taken) {
    unsigned end = 64 - (unsigned)__builtin_clzll(walk->taken ^ taken);
    walk->taken = taken;
    nb_walk_update(walk, layers, layer, end);
}

#endif
