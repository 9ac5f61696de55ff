#include "games/pool/sweep/boundary.h"

#include <stdlib.h>
#include <string.h>

enum { LAST_BIT = NB_SLICE_BITS - 1, LAST_SLICE = NB_SLICES - 1 };

static void sum_subsets(const uint64_t *items, unsigned count, uint64_t *sums) {
    sums[0] = 0;
    for (unsigned item = 0; item < count; item++)
        for (unsigned rest = 0; rest < 1U << item; rest++)
            sums[(1U << item) + rest] = nb_capped_sum(sums[rest], items[item]);
}

/* The last bit's smallest untaken item lies outside the slice, so mark_dead_ends sees to it. */
static uint64_t need_of(const nb_boundary *boundary, unsigned bit) {
    if (!boundary->misere || bit == LAST_BIT) return boundary->bit_sums[bit];
    return nb_capped_sum(boundary->bit_sums[bit], boundary->items[__builtin_ctz(~bit)]);
}

static bool indexes_by_room(const nb_boundary *boundary) {
    return boundary->most_needed < NB_SLICE_BITS;
}

/* Which of the marks a slice with this much room gets. Level 0 marks everything. */
static inline size_t level_of(const nb_boundary *boundary, uint64_t room) {
    if (indexes_by_room(boundary))
        return 1 + (room < boundary->most_needed ? room : boundary->most_needed);
    size_t level = 0;
    for (size_t step = NB_SLICE_BITS / 2; step > 0; step /= 2)
        level += boundary->needs[level + step - 1] <= room ? step : 0;
    return level + (boundary->needs[level] <= room);
}

static void fill_marks(nb_boundary *boundary) {
    size_t levels = level_of(boundary, UINT64_MAX) + 1;
    nb_slice *marks = boundary->marks;
    memset(marks, 0xFF, levels * sizeof *marks);
    for (unsigned bit = 0; bit < NB_SLICE_BITS; bit++)
        marks[level_of(boundary, need_of(boundary, bit))].bytes[bit / 8] ^= 1U << bit % 8;
    for (size_t level = 1; level < levels; level++)
        for (size_t i = 0; i < sizeof *marks; i++)
            marks[level].bytes[i] &= marks[level - 1].bytes[i];
}

void nb_boundary_init(nb_boundary *boundary, const uint64_t *low, bool misere) {
    boundary->misere = misere;
    boundary->items = low;
    sum_subsets(boundary->items, NB_SLICE_ITEMS, boundary->bit_sums);
    sum_subsets(boundary->items + NB_SLICE_ITEMS, NB_CHUNK_ITEMS - NB_SLICE_ITEMS,
                boundary->slice_sums);
    boundary->most_needed = boundary->bit_sums[LAST_BIT];
    boundary->ample_room = nb_capped_sum(boundary->most_needed, boundary->slice_sums[LAST_SLICE]);
    if (!indexes_by_room(boundary)) {
        for (unsigned bit = 0; bit < NB_SLICE_BITS; bit++)
            boundary->needs[bit] = need_of(boundary, bit);
        qsort(boundary->needs, NB_SLICE_BITS, sizeof *boundary->needs, nb_compare_amounts);
    }
    fill_marks(boundary);
}

static void mark_dead_ends(const nb_boundary *boundary, uint64_t room, uint64_t least_high,
                           nb_chunk *chunk) {
    for (unsigned slice = 0; slice < NB_SLICES; slice++) {
        uint64_t sum = nb_capped_sum(boundary->slice_sums[slice], boundary->bit_sums[LAST_BIT]);
        uint64_t least = slice == LAST_SLICE
                             ? least_high
                             : boundary->items[NB_SLICE_ITEMS + __builtin_ctz(~slice)];
        if (nb_capped_sum(sum, least) > room)
            chunk->bytes[(slice + 1) * sizeof(nb_slice) - 1] |= 0x80;
    }
}

bool nb_boundary_mark(const nb_boundary *boundary, uint64_t room, uint64_t least_high,
                      nb_chunk *chunk) {
    if (room >= nb_capped_sum(boundary->ample_room, boundary->misere ? least_high : 0))
        return false;
    for (size_t slice = 0; slice < NB_SLICES; slice++) {
        uint64_t used = boundary->slice_sums[slice];
        size_t level = used > room ? 0 : level_of(boundary, room - used);
        memcpy(chunk->bytes + slice * sizeof(nb_slice), &boundary->marks[level], sizeof(nb_slice));
    }
    if (boundary->misere) mark_dead_ends(boundary, room, least_high, chunk);
    return true;
}
