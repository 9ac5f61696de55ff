/* Values are given out in rounds: first every 0, then every 1, and so on. In round m, a position
   that has options of all lower values gets m once each of its options that is still without a
   value has an option of value m. What is left at the end is infinite. */
#include "theory/loopy_values.h"

#include <stdlib.h>

#include "memo/memo.h"
#include "rules/options.h"

typedef struct known_values {
    nb_cache cache;
    nb_memo *memo;
} known_values;

typedef struct node {
    size_t key_at, key_size;
    size_t last_edge; /* into this node, counted from 1 */
    nb_loopy_value found;
    uint32_t unvalued; /* options that have no value yet */
    uint32_t open;     /* those of them without an option of the round's value */
    uint32_t reaches;  /* 1 more than the latest round in which an option got its value */
    uint32_t next_mex; /* its options have every value below this */
    bool is_known;     /* from an earlier query */
    bool has_value, is_listed;
} node;

typedef struct edge {
    size_t from, previous_edge;
} edge;

typedef struct valued {
    nb_loopy_value found;
    size_t node;
} valued;

typedef struct analysis {
    nb_query *query;
    nimber_game *game;
    nb_memo *memo, *index;
    nb_options options;
    nimber_buffer nodes, keys, edges, representative;
    nimber_buffer to_list;    /* size_t: the new nodes and their options, whose options count */
    nimber_buffer candidates; /* size_t: the new nodes that may get the round's value */
    nimber_buffer seeds, queue;
    size_t next_seed;
} analysis;

static void free_values(nb_cache *cache) {
    nb_memo_free(((known_values *)cache)->memo);
}

static void add_usage(const nb_cache *cache, nimber_stats *stats) {
    const nb_memo *memo = ((const known_values *)cache)->memo;
    if (!memo) return;
    stats->positions += nb_memo_usage_of(memo).positions;
    stats->bytes += nb_memo_usage_of(memo).bytes;
}

static const nb_cache_type values_type = {sizeof(known_values), free_values, add_usage};

static uint64_t fact_of(nb_loopy_value found) {
    return (found.rank + UINT64_C(1)) << 32 | found.value;
}

static nb_loopy_value value_of(uint64_t fact) {
    return (nb_loopy_value){(uint32_t)fact, (uint32_t)(fact >> 32) - 1};
}

static node *node_at(const analysis *a, size_t index) {
    return &NB_ITEMS(node, a->nodes)[index];
}

static nimber_bytes key_of(const analysis *a, size_t index) {
    return (nimber_bytes){a->keys.data + node_at(a, index)->key_at, node_at(a, index)->key_size};
}

static nimber_status append(nimber_buffer *buffer, const void *item, size_t size) {
    nimber_buffer_append(buffer, item, size);
    return buffer->status;
}

static nimber_status add_node(analysis *a, nimber_bytes key, uint64_t fact) {
    size_t index = NB_COUNT(node, a->nodes);
    if (index == INT32_MAX) return nb_fail_memory(a->query->context, "the game is too large");
    node fresh = {a->keys.size, key.size, .found = {NB_INFINITE, 0}, .is_known = fact != 0,
                  .is_listed = key.size == 0};
    if (fact != 0) fresh.found = value_of(fact);
    NB_TRY(append(&a->keys, key.data, key.size));
    NB_TRY(append(&a->nodes, &fresh, sizeof fresh));
    if (fact == 0) return append(&a->candidates, &index, sizeof index);
    if (fresh.found.value == NB_INFINITE) return NIMBER_OK;
    return append(&a->seeds, &(valued){fresh.found, index}, sizeof(valued));
}

/* Node 0 is the position without moves. */
static nimber_status find_node(analysis *a, nimber_bytes key, bool is_needed, size_t *index) {
    NB_TRY(nb_ask_normalize(a->query, a->game, &key, &a->representative));
    *index = key.size > 0 ? (size_t)nb_memo_find(a->index, key) : 0;
    if (*index == 0 && key.size > 0) {
        *index = NB_COUNT(node, a->nodes);
        NB_TRY(add_node(a, key, nb_memo_find(a->memo, key)));
        NB_TRY(nb_memo_set(a->index, key, *index));
    }
    node *found = node_at(a, *index);
    if (found->is_listed || (found->is_known && !is_needed)) return NIMBER_OK;
    found->is_listed = true;
    return append(&a->to_list, index, sizeof *index);
}

static nimber_status link_options(analysis *a, size_t from) {
    nb_members members = {&a->game, 1};
    NB_TRY(nb_examine(a->query, 1));
    NB_TRY(nb_options_of_rule(&a->options, a->query, (nb_part){a->game, key_of(a, from)}));
    node_at(a, from)->unvalued = (uint32_t)nb_options_count(&a->options);
    for (size_t i = 0, to; i < nb_options_count(&a->options); i++) {
        nb_part option;
        if (!nb_parts_only(&members, nb_options_at(&a->options, i).list, &option))
            return nb_fail(a->query->context, NIMBER_UNSUPPORTED,
                           "a move of a loopy game cannot leave a sum");
        NB_TRY(nb_poll(a->query));
        NB_TRY(find_node(a, option.key, !node_at(a, from)->is_known, &to));
        NB_TRY(append(&a->edges, &(edge){from, node_at(a, to)->last_edge}, sizeof(edge)));
        node_at(a, to)->last_edge = NB_COUNT(edge, a->edges);
    }
    return NIMBER_OK;
}

/* Breadth first, so the depth is the count of finished levels. */
static nimber_status explore(analysis *a) {
    nb_query *query = a->query;
    query->depth = 0;
    for (size_t next = 0, level_end = 1; next < NB_COUNT(size_t, a->to_list); next++) {
        if (next == level_end) {
            level_end = NB_COUNT(size_t, a->to_list);
            query->depth++;
        }
        if (query->depth > query->limits.depth)
            return nb_fail_limit(query->context, NIMBER_LIMIT_DEPTH,
                                 "depth limit of %zu moves reached; does the rule forget to stop? "
                                 "A loopy game must have finitely many positions",
                                 query->limits.depth);
        NB_TRY(link_options(a, NB_ITEMS(size_t, a->to_list)[next]));
    }
    return NIMBER_OK;
}

static nimber_status give_value(analysis *a, size_t index, nb_loopy_value found) {
    node_at(a, index)->found = found;
    node_at(a, index)->next_mex = NB_INFINITE;
    return append(&a->queue, &(valued){found, index}, sizeof(valued));
}

/* A move to this node can now be answered with one to `reply`. */
static nimber_status close_moves_to(analysis *a, size_t index, nb_loopy_value reply) {
    for (size_t next = node_at(a, index)->last_edge; next > 0;) {
        edge link = NB_ITEMS(edge, a->edges)[next - 1];
        node *from = node_at(a, link.from);
        next = link.previous_edge;
        if (!from->is_known && from->next_mex == reply.value && --from->open == 0)
            NB_TRY(give_value(a, link.from, (nb_loopy_value){reply.value, reply.rank + 1}));
    }
    return nb_poll(a->query);
}

static nimber_status tell_predecessors(analysis *a, valued of) {
    node_at(a, of.node)->has_value = true;
    for (size_t next = node_at(a, of.node)->last_edge; next > 0;) {
        edge link = NB_ITEMS(edge, a->edges)[next - 1];
        node *from = node_at(a, link.from);
        next = link.previous_edge;
        from->unvalued--;
        if (from->has_value || from->reaches > of.found.value) continue;
        from->reaches = of.found.value + 1;
        if (from->next_mex == of.found.value) from->next_mex++;
        NB_TRY(close_moves_to(a, link.from, of.found));
    }
    return nb_poll(a->query);
}

static int compare_valued(const void *left, const void *right) {
    nb_loopy_value a = ((const valued *)left)->found, b = ((const valued *)right)->found;
    if (a.value != b.value) return a.value < b.value ? -1 : 1;
    return (a.rank > b.rank) - (a.rank < b.rank);
}

/* Takes the nodes of this value in order of rank, whether they are old or new. */
static nimber_status spread(analysis *a, uint32_t value) {
    const valued *seeds = NB_ITEMS(valued, a->seeds);
    for (size_t next = 0;;) {
        const valued *queued =
            next < NB_COUNT(valued, a->queue) ? NB_ITEMS(valued, a->queue) + next : NULL;
        const valued *seed = seeds + a->next_seed;
        bool has_seed = a->next_seed < NB_COUNT(valued, a->seeds) && seed->found.value == value;
        if (has_seed && (!queued || compare_valued(seed, queued) <= 0)) {
            a->next_seed++;
            NB_TRY(tell_predecessors(a, *seed));
        } else if (queued) {
            next++;
            NB_TRY(tell_predecessors(a, *queued));
        } else {
            return NIMBER_OK;
        }
    }
}

static nimber_status give_values(analysis *a) {
    size_t *candidates = NB_ITEMS(size_t, a->candidates), count = NB_COUNT(size_t, a->candidates);
    qsort(a->seeds.data, NB_COUNT(valued, a->seeds), sizeof(valued), compare_valued);
    for (uint32_t value = 0; count > 0; value++) {
        size_t kept = 0;
        a->queue.size = 0;
        for (size_t i = 0; i < count; i++) {
            node *candidate = node_at(a, candidates[i]);
            if (candidate->next_mex != value) continue;
            candidates[kept++] = candidates[i];
            candidate->open = candidate->unvalued;
            if (candidate->open == 0)
                NB_TRY(give_value(a, candidates[i], (nb_loopy_value){value, 0}));
        }
        count = kept;
        NB_TRY(spread(a, value));
    }
    return NIMBER_OK;
}

static nimber_status analyse(analysis *a, nimber_bytes key, nb_loopy_value *found) {
    size_t root;
    if (!a->index) return NIMBER_LIMIT;
    NB_TRY(add_node(a, (nimber_bytes){0}, fact_of((nb_loopy_value){0, 0})));
    NB_TRY(find_node(a, key, false, &root));
    NB_TRY(explore(a));
    NB_TRY(give_values(a));
    for (size_t i = 1; i < NB_COUNT(node, a->nodes); i++)
        NB_TRY(nb_memo_set(a->memo, key_of(a, i), fact_of(node_at(a, i)->found)));
    *found = node_at(a, root)->found;
    return nb_memo_set(a->memo, key, fact_of(*found));
}

nimber_status nb_find_loopy_value(nb_query *query, nb_part part, nb_loopy_value *found) {
    nimber_context *context = query->context;
    *found = (nb_loopy_value){0, 0};
    if (part.key.size == 0) return NIMBER_OK;
    known_values *known = nb_game_cache(part.game, &values_type);
    if (!known && !(known = nb_game_add_cache(part.game, &values_type))) return NIMBER_LIMIT;
    if (!known->memo && !(known->memo = nb_memo_new(context, part.game->bounds, false)))
        return NIMBER_LIMIT;
    uint64_t fact = nb_memo_find(known->memo, part.key);
    if (fact != 0) *found = value_of(fact);
    if (fact != 0) return NIMBER_OK;

    analysis a = {query, part.game, known->memo, nb_memo_new(context, NULL, false),
                  .options = nb_options_new(context, false)};
    nimber_buffer *buffers[] = {&a.nodes,   &a.keys,       &a.edges, &a.representative,
                                &a.to_list, &a.candidates, &a.seeds, &a.queue};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) buffers[i]->context = context;
    nimber_status status = analyse(&a, part.key, found);
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) nimber_buffer_free(buffers[i]);
    nb_options_free(&a.options);
    nb_memo_free(a.index);
    return status;
}
