/* The numbering of the chunks of the sweep by totals.

   A chunk is named by the high items taken, and layer t holds those whose high items sum to t.
   Only layers up to the horizon exist. In a packing, an item that no longer fits makes no
   difference, so a layer tracks only the kinds that fit, and chunks that agree on those are one.

   Within a layer, chunks are in the order of their counts of each kind, largest kind first. With
   ways[k][x] the number of ways in which the kinds below k, and untracked ones, can make x, each
   pick of kind k adds ways[k][x] to the rank, where x is what the larger picks leave of t. */
#ifndef NB_POOL_SWEEP_RANKS_H
#define NB_POOL_SWEEP_RANKS_H

#include "games/pool/sweep/grid.h"

/* How one layer is numbered. Layers that track the same kinds share a table. */
typedef struct nb_ranking {
    const uint64_t *ways;
    size_t tracked; /* kinds */
} nb_ranking;

typedef struct nb_ranks {
    nimber_context *context;
    const nb_supply *high;
    size_t count; /* of layers */
    uint64_t *tables;
    nb_ranking *rankings; /* in the same block */
    size_t bytes;
} nb_ranks;

/* The tracked picks of a chunk, largest first. */
typedef struct nb_taken {
    size_t count;
    uint8_t kinds[NB_MOST_PICKS];
    /* Before each pick and after the last: what is left of the total, and of the rank. */
    uint32_t totals[NB_MOST_PICKS + 1];
    uint64_t ranks[NB_MOST_PICKS + 1];
} nb_taken;

/* Leaves the tables null if they would be too large. The caller frees them whatever the status. */
nimber_status nb_ranks_init(nb_ranks *ranks, const nb_grid *grid, const nb_supply *high,
                            nb_query *query);
void nb_ranks_free(nb_ranks *ranks);

/* How many chunks a layer has. */
static inline uint64_t nb_ranks_size(const nb_ranks *ranks, size_t total) {
    const nb_ranking *layer = &ranks->rankings[total];
    return layer->ways[layer->tracked * ranks->count + total];
}

static inline void nb_unrank(const nb_ranks *ranks, size_t total, uint64_t rank, nb_taken *taken) {
    const nb_ranking *layer = &ranks->rankings[total];
    size_t count = 0;
    for (size_t kind = layer->tracked; kind-- > 0;) {
        const uint64_t *ways = layer->ways + kind * ranks->count;
        for (; rank >= ways[total]; total -= ranks->high->kinds[kind].item) {
            taken->totals[count] = (uint32_t)total;
            taken->ranks[count] = rank;
            rank -= ways[total];
            taken->kinds[count++] = (uint8_t)kind;
        }
    }
    NB_ASSERT(rank == 0 && count <= NB_MOST_PICKS);
    taken->totals[count] = (uint32_t)total;
    taken->ranks[count] = 0;
    taken->count = count;
}

/* As nb_rank_after, where the two layers track the same kinds. Then only the `larger` picks that
   come before the added one change their terms. */
static inline uint64_t nb_rank_after_in_table(const nb_ranks *ranks, const uint64_t *ways,
                                              const nb_taken *taken, size_t added, size_t larger) {
    ways += ranks->high->kinds[added].item;
    uint64_t rank = taken->ranks[larger] + ways[added * ranks->count + taken->totals[larger]];
    for (size_t i = 0; i < larger; i++)
        rank += ways[taken->kinds[i] * ranks->count + taken->totals[i]];
    return rank;
}

/* The rank, in the layer of `total`, of the chunk that has one pick of `added` more. */
static inline uint64_t nb_rank_after(const nb_ranks *ranks, const nb_taken *taken, size_t added,
                                     size_t total) {
    const nb_ranking *layer = &ranks->rankings[total];
    const nb_stock *kinds = ranks->high->kinds;
    uint64_t rank = 0;
    size_t i = 0;
    while (i < taken->count && taken->kinds[i] >= layer->tracked) i++;
    for (; i < taken->count && taken->kinds[i] > added; i++) {
        rank += layer->ways[taken->kinds[i] * ranks->count + total];
        total -= kinds[taken->kinds[i]].item;
    }
    if (added < layer->tracked) {
        rank += layer->ways[added * ranks->count + total];
        total -= kinds[added].item;
    }
    for (; i < taken->count; i++) {
        rank += layer->ways[taken->kinds[i] * ranks->count + total];
        total -= kinds[taken->kinds[i]].item;
    }
    return rank;
}

#endif
