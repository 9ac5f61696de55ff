/* The one source of solve_planes, for every kernel.

   Chunks differ in their masks here, so they are solved one at a time, from the last vector to the
   first. The inner items choose a position within its vector. A pick of any other, an outer one,
   leads to a vector that is already solved. The inner picks take a round for each item. */
#ifndef NB_POOL_KERNEL_PLANES_BODY_H
#define NB_POOL_KERNEL_PLANES_BODY_H

#include "games/pool/kernels/body.h"

typedef uint64_t words __attribute__((vector_size(LANES)));

enum { WORD_ITEMS = 6, INNER_ITEMS = LANES == 16 ? 7 : LANES == 32 ? 8 : 9 };

INLINE words load(const nb_chunk *chunk, size_t at) {
    words bits;
    memcpy(&bits, chunk->bytes + at, LANES);
    return bits;
}

INLINE void store(nb_chunk *chunk, size_t at, words bits) {
    memcpy(chunk->bytes + at, &bits, LANES);
}

/* Gives each position that lacks an inner item the bit of the one that has it. */
INLINE words across(words bits, unsigned item) {
    bool is_backward = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ && item >= 3;
    if (item < WORD_ITEMS) return is_backward ? bits << (1U << item) : bits >> (1U << item);
    words swapped = bits;
    UNROLLED for (unsigned word = 0; word < LANES / sizeof(uint64_t); word++) {
        swapped[word] = bits[word ^ 1U << (item - WORD_ITEMS)];
    }
    return swapped;
}

/* One vector of a chunk, and for each pick, the positions from which it leads to a mark. */
typedef struct slice {
    const nb_planes *chunk;
    size_t at, outer_count;
    uint16_t outer_picks[NB_MOST_PLANES];
    words outer[NB_MOST_PLANES];
} slice;

INLINE words leads_to_mark(const nb_pick_masks *masks, size_t at, words marked_after) {
    return (marked_after & load(&masks->open, at)) | load(&masks->finished, at);
}

INLINE void add_outer(slice *part, size_t pick, words marked_after) {
    part->outer_picks[part->outer_count] = (uint16_t)pick;
    part->outer[part->outer_count++] =
        leads_to_mark(&part->chunk->masks[pick], part->at, marked_after);
}

INLINE void list_outer(slice *part, bool has_lasts) {
    const nb_planes *chunk = part->chunk;
    part->outer_count = 0;
    for (size_t item = INNER_ITEMS; item < NB_CHUNK_ITEMS; item++) {
        size_t after = part->at | (size_t)LANES << (item - INNER_ITEMS);
        if (after != part->at)
            add_outer(part, item, load(chunk->planes[has_lasts ? item : 0], after));
    }
    for (size_t i = 0; i < chunk->source_count; i++)
        add_outer(part, chunk->source_picks[i], load(chunk->sources[i], part->at));
}

/* Those of the positions in which the pick may follow the last one. */
INLINE words if_follows(const slice *part, size_t last, size_t pick, words bits, bool has_lasts) {
    const nb_planes *chunk = part->chunk;
    return has_lasts ? bits & load(chunk->follows[last * chunk->picks + pick], part->at) : bits;
}

INLINE words find_stuck(const slice *part, size_t last, bool has_lasts) {
    words legal = {0};
    for (size_t i = 0; i < INNER_ITEMS + part->outer_count; i++) {
        size_t pick = i < INNER_ITEMS ? i : part->outer_picks[i - INNER_ITEMS];
        words bits = load(&part->chunk->masks[pick].legal, part->at);
        legal |= if_follows(part, last, pick, bits, has_lasts);
    }
    return ~legal;
}

/* What stays unmarked in a plane, whatever the inner picks lead to. */
INLINE words find_unmarked(const slice *part, size_t last, bool has_lasts) {
    const nb_planes *chunk = part->chunk;
    words unmarked = chunk->barred ? load(&chunk->barred[last], part->at) : (words){0};
    if (chunk->spares_stuck) unmarked |= find_stuck(part, last, has_lasts);
    for (size_t i = 0; i < part->outer_count; i++)
        unmarked |= if_follows(part, last, part->outer_picks[i], part->outer[i], has_lasts);
    return unmarked;
}

INLINE words find_marked(const slice *part, size_t last, words unmarked, const words *inner,
                         bool has_lasts) {
    UNROLLED for (size_t item = 0; item < INNER_ITEMS; item++) {
        unmarked |= if_follows(part, last, item, inner[item], has_lasts);
    }
    return ~unmarked;
}

/* After round r, the positions with at most r inner items left are right. */
INLINE void solve_one_plane(const slice *part) {
    const nb_pick_masks *masks = part->chunk->masks;
    words unmarked = find_unmarked(part, 0, false), marked = ~unmarked, open[INNER_ITEMS];
    UNROLLED for (unsigned item = 0; item < INNER_ITEMS; item++) {
        open[item] = load(&masks[item].open, part->at);
        unmarked |= load(&masks[item].finished, part->at);
    }
    for (unsigned round = 1; round <= INNER_ITEMS; round++) {
        words parents = unmarked;
        UNROLLED for (unsigned item = 0; item < INNER_ITEMS; item++) {
            parents |= across(marked, item) & open[item];
        }
        marked = ~parents;
    }
    store(part->chunk->planes[0], part->at, marked);
}

/* The same, but a plane counts only where its item is taken, so the last round is not needed. */
INLINE void solve_each_plane(const slice *part) {
    const nb_planes *chunk = part->chunk;
    words unmarked[INNER_ITEMS], inner[INNER_ITEMS];
    for (unsigned item = 0; item < INNER_ITEMS; item++) {
        unmarked[item] = find_unmarked(part, item, true);
        inner[item] = (words){0};
    }
    for (unsigned round = 0; round < INNER_ITEMS; round++) {
        UNROLLED for (unsigned item = 0; item < INNER_ITEMS; item++) {
            words marked = find_marked(part, item, unmarked[item], inner, true);
            inner[item] = leads_to_mark(&chunk->masks[item], part->at, across(marked, item));
            store(chunk->planes[item], part->at, marked);
        }
    }
    for (size_t plane = INNER_ITEMS; plane < chunk->count; plane++) {
        size_t last = chunk->lasts[plane];
        store(chunk->planes[plane], part->at,
              find_marked(part, last, find_unmarked(part, last, true), inner, true));
    }
}

TARGET static void solve_planes(const nb_planes *chunk, const nb_planes *next) {
    slice part;
    part.chunk = chunk;
    for (part.at = sizeof(nb_chunk); part.at > 0;) {
        part.at -= LANES;
        for (size_t i = 0; next && part.at % 64 == 0 && i < next->source_count; i++)
            __builtin_prefetch(next->sources[i]->bytes + part.at, 0, 2);
        list_outer(&part, chunk->follows != NULL);
        if (chunk->follows)
            solve_each_plane(&part);
        else
            solve_one_plane(&part);
    }
}

#endif
