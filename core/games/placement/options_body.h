/* One thread's stacks of options and of their parts, and its way to the memo. */
#ifndef NB_PLACEMENT_OPTIONS_BODY_H
#define NB_PLACEMENT_OPTIONS_BODY_H

#include "games/placement/shapes_body.h"
#include "games/placement/strides_body.h"
#include "games/placement/width.h"

/* A region, with a fact that is sure to be true of it. */
typedef struct note {
    cells region;
    nb_fact fact;
} note;

typedef struct part {
    cells region;
    uint64_t hash;
    nb_fact fact;
    uint32_t weight;
} part;

/* The parts whose values are still unknown, the largest first, and the XOR of the others'. */
typedef struct option {
    size_t first;
    uint32_t rank;
    uint16_t count, value;
    bool deferred;
} option;

/* One thread at work on an inquiry. */
typedef struct search {
    nb_inquiry *inquiry;
    nb_placement *game;
    nb_prover *prover;
    nb_worker *worker;
    matcher *eye;
} search;

enum { SMALL_REGION = 12 }; /* larger ones seldom come again in the very same place */
enum { FEWEST_RECENT = 64, MOST_RECENT_BYTES = 1 << 18 };

static inline note *recent_slot(const search *s, cells region) {
    size_t slots = NB_COUNT(note, s->prover->recent);
    return NB_ITEMS(note, s->prover->recent) + (hash_of_cells(region) & (slots - 1));
}

static inline void take_note(const search *s, const part *piece) {
    if (size_of(piece->region) <= SMALL_REGION)
        *recent_slot(s, piece->region) = (note){piece->region, piece->fact};
}

/* The cache grows with the search, so that a small question pays little for it. */
static nimber_status fit_recent(nb_prover *prover) {
    nimber_buffer *recent = &prover->recent;
    size_t slots = NB_COUNT(note, *recent), size = 4 * recent->size;
    if (slots > 0 && (slots > 8 * prover->positions || size > MOST_RECENT_BYTES ||
                      size > nb_memory_left(recent->context) / 16))
        return NIMBER_OK;
    if (slots == 0) size = FEWEST_RECENT * sizeof(note);
    nimber_buffer_free(recent);
    if (nb_buffer_extend(recent, size)) memset(recent->data, 0, size);
    return recent->status;
}

static void enter_shape(search *s, const shape *found, uint64_t positions) {
    s->prover->entries +=
        nb_regions_put(&s->game->memo, found->hash, found->region.word, found->fact, positions);
}

/* Brings the part's fact up to what the memo knows. */
static shape look_up(search *s, part *piece) {
    shape found = recognise(s->game, s->eye, piece->region, piece->hash);
    if (found.is_new) enter_shape(s, &found, 0);
    piece->fact = found.fact = nb_grundy_joined(found.fact, piece->fact);
    take_note(s, piece);
    return found;
}

static inline nb_fact recent_fact(const search *s, cells region) {
    if (size_of(region) > SMALL_REGION) return 0;
    const note *slot = recent_slot(s, region);
    return are_equal(slot->region, region) ? slot->fact : 0;
}

static inline option *begin_option(search *s) {
    option *added = nb_buffer_extend(&s->prover->options, sizeof *added);
    if (added) *added = (option){.first = NB_COUNT(part, s->prover->parts)};
    return added;
}

/* False when out of memory. The part is left to be painted. */
static ALWAYS_INLINE bool add_part(search *s, option *added, cells region) {
    nb_fact fact = recent_fact(s, region);
    if (nb_is_exact(fact)) {
        added->value ^= nb_value_of(fact);
        return true;
    }
    if (!nb_buffer_extend(&s->prover->parts, sizeof(part))) return false;
    part *parts = NB_ITEMS(part, s->prover->parts) + added->first;
    size_t at = added->count++;
    for (; at > 0 && size_of(parts[at - 1].region) < size_of(region); at--)
        parts[at] = parts[at - 1];
    parts[at] = (part){.region = region, .fact = fact};
    return true;
}

static nimber_status add_option(search *s, cells free) {
    option *added = begin_option(s);
    if (!added) return NIMBER_LIMIT;
    view *graph = &s->eye->position;
    look_at_position(&s->game->board, free, graph);
    while (!is_empty(graph->live))
        if (!add_part(s, added, take_region(graph))) return NIMBER_LIMIT;
    return nb_poll(s->worker->query);
}

static inline nimber_status add_several_options(search *s, const uint64_t *free, size_t count) {
    sets live, regions[64];
    memcpy(&live, free, sizeof live);
    size_t most = split_several(&s->game->board, live, regions);
    for (size_t lane = 0; lane < count && lane < AT_ONCE; lane++) {
        option *added = begin_option(s);
        if (!added) return NIMBER_LIMIT;
        for (size_t i = 0; i < most && regions[i][lane]; i++)
            if (!add_part(s, added, (cells){{regions[i][lane]}})) return NIMBER_LIMIT;
    }
    return NIMBER_OK;
}

#endif
