#include "games/pool/sweep/ranks.h"

#include <string.h>

/* More would let the sweep take larger totals, but the tables are made before it is chosen. */
enum { MOST_ENTRIES = 1 << 24 };

/* Works out the row of one more kind from the row before. */
static void add_kind(nb_stock kind, const uint64_t *before, uint64_t *after, size_t count) {
    for (size_t total = 0; total < count; total++) {
        uint64_t ways = 0;
        for (uint64_t copies = 0; copies <= kind.copies && copies * kind.item <= total; copies++)
            ways = nb_capped_sum(ways, before[total - copies * kind.item]);
        after[total] = ways;
    }
}

/* `untracked` says which totals the kinds from `tracked` up can make. */
static nimber_status fill_table(const nb_ranks *ranks, size_t tracked, const uint64_t *untracked,
                                nb_query *query, uint64_t *ways) {
    for (size_t total = 0; total < ranks->count; total++) ways[total] = untracked[total] > 0;
    for (size_t kind = 0; kind < tracked; kind++, ways += ranks->count) {
        add_kind(ranks->high->kinds[kind], ways, ways + ranks->count, ranks->count);
        NB_TRY(nb_poll(query));
    }
    return NIMBER_OK;
}

/* No layer tracks more than the one before it. */
static size_t kinds_tracked(const nb_grid *grid, const nb_supply *high, size_t total,
                            size_t before) {
    size_t tracked = before < high->count ? before : high->count;
    while (grid->is_packing && tracked > 0 && high->kinds[tracked - 1].item > grid->horizon - total)
        tracked--;
    return tracked;
}

/* The first two rows of the tables are room for the sums of the untracked kinds. */
static nimber_status fill_rankings(nb_ranks *ranks, const nb_grid *grid, nb_query *query) {
    uint64_t *untracked = ranks->tables, *spare = untracked + ranks->count;
    uint64_t *unused = spare + ranks->count;
    untracked[0] = 1;
    for (size_t total = 0, tracked = ranks->high->count; total < ranks->count; total++) {
        nb_ranking *layer = &ranks->rankings[total];
        layer->tracked = kinds_tracked(grid, ranks->high, total, tracked);
        if (total > 0 && layer->tracked == tracked) {
            layer->ways = layer[-1].ways;
        } else {
            while (tracked > layer->tracked) {
                add_kind(ranks->high->kinds[--tracked], untracked, spare, ranks->count);
                memcpy(untracked, spare, ranks->count * sizeof *spare);
            }
            NB_TRY(fill_table(ranks, tracked, untracked, query, unused));
            layer->ways = unused;
            unused += (tracked + 1) * ranks->count;
        }
    }
    return NIMBER_OK;
}

nimber_status nb_ranks_init(nb_ranks *ranks, const nb_grid *grid, const nb_supply *high,
                            nb_query *query) {
    *ranks = (nb_ranks){.context = grid->context, .high = high, .count = grid->horizon + 1};
    uint64_t rows = 2;
    for (size_t total = 0, before = SIZE_MAX; total < ranks->count; total++) {
        size_t tracked = kinds_tracked(grid, high, total, before);
        if (tracked != before) rows += tracked + 1;
        before = tracked;
    }
    if (rows * ranks->count > MOST_ENTRIES) return NIMBER_OK;
    size_t entries = (size_t)rows * ranks->count;
    size_t bytes = entries * sizeof *ranks->tables + ranks->count * sizeof *ranks->rankings;
    if (bytes > nb_memory_left(ranks->context)) return NIMBER_OK;
    ranks->tables = nb_allocate_zeroed(ranks->context, bytes, 1);
    if (!ranks->tables) return NIMBER_LIMIT;
    ranks->bytes = bytes;
    ranks->rankings = (nb_ranking *)(ranks->tables + entries);
    return fill_rankings(ranks, grid, query);
}

void nb_ranks_free(nb_ranks *ranks) {
    if (ranks->tables) nimber_free(ranks->context, ranks->tables, ranks->bytes);
}
