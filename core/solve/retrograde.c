/* Retrograde analysis, for loopy games: find every position that play can reach, then work back
   from the ends in order of remoteness. What is never reached that way is a draw. A sum is
   analysed as one game, whose keys are canonical part lists. */
#include <stdlib.h>

#include "memo/memos.h"
#include "rules/options.h"
#include "solve/search.h"
#include "solve/sum.h"
#include "values/minimax.h"
#include "values/remoteness.h"

typedef struct node {
    size_t key_at;
    uint64_t fact;    /* a draw until decided */
    size_t last_edge; /* into this node, counted from 1 */
    uint32_t key_size;
    uint32_t open_options; /* not yet known to lose */
} node;

typedef struct edge {
    size_t from; /* twice the node, plus 1 if the mover moves again */
    size_t previous_edge;
} edge;

typedef struct decided {
    uint64_t moves;
    size_t node;
} decided;

typedef struct nb_retrograde {
    nb_search search;
    nb_query *query;
    const nb_members *members;
    nimber_game *game;
    bool is_sum;
    const nb_kind *kind;
    nb_memo *memo;
    nb_memo *index; /* from a representative to its node, counted from 1 */
    nimber_buffer nodes, keys, edges;
    nimber_buffer seeds; /* decided by the memo or the rules, in order of remoteness once sorted */
    nimber_buffer queue; /* decided by the analysis, which finds them in that order */
    nimber_buffer given, representative;
    nb_options options;
    nb_sums sums;
    nimber_buffer sum_options; /* each is its size, as an encoded integer, and then a key */
    size_t explored, level_end, next_seed, next_queued, stored;
    bool sorted;
    uint64_t known; /* about the root, if there is nothing to do */
} nb_retrograde;

/* Leaves it as it was made. */
static void reset(nb_retrograde *analysis) {
    nimber_buffer empty = {.context = analysis->options.entries.context};
    nb_memo_free(analysis->index);
    nb_options_free(&analysis->options);
    nb_sums_free(&analysis->sums);
    nimber_buffer *buffers[] = {&analysis->nodes,          &analysis->keys,       &analysis->edges,
                                &analysis->seeds,          &analysis->queue,      &analysis->given,
                                &analysis->representative, &analysis->sum_options};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) nimber_buffer_free(buffers[i]);
    *analysis = (nb_retrograde){analysis->search, analysis->query, analysis->members,
                                .options = analysis->options, .sums = analysis->sums};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) *buffers[i] = empty;
}

static node *node_at(const nb_retrograde *analysis, size_t index) {
    return &NB_ITEMS(node, analysis->nodes)[index];
}

static size_t node_count(const nb_retrograde *analysis) {
    return NB_COUNT(node, analysis->nodes);
}

static nimber_bytes key_of(const nb_retrograde *analysis, size_t index) {
    const node *at = node_at(analysis, index);
    return (nimber_bytes){analysis->keys.data + at->key_at, at->key_size};
}

static nimber_status find_node(nb_retrograde *analysis, nimber_bytes key, size_t *index) {
    if (key.size > 0 && !analysis->is_sum && analysis->game->rules.normalize &&
        !nb_memo_find(analysis->memo, key))
        NB_TRY(nb_ask_normalize(analysis->query, analysis->game, &key, &analysis->representative));
    uint64_t found = key.size > 0 ? nb_memo_find(analysis->index, key) : 0;
    if (found != 0) {
        *index = (size_t)found - 1;
        return NIMBER_OK;
    }
    *index = node_count(analysis);
    node fresh = {.key_at = analysis->keys.size,
                  .fact = analysis->kind->of_result[NIMBER_DRAW],
                  .key_size = (uint32_t)key.size};
    nimber_buffer_append(&analysis->keys, key.data, key.size);
    NB_TRY(analysis->keys.status);
    nimber_buffer_append(&analysis->nodes, &fresh, sizeof fresh);
    NB_TRY(analysis->nodes.status);
    if (key.size == 0) return NIMBER_OK;
    return nb_memo_set(analysis->index, key, *index + 1);
}

static nimber_status decide(nb_retrograde *analysis, nimber_buffer *list, size_t index,
                            uint64_t fact) {
    node_at(analysis, index)->fact = fact;
    node_at(analysis, index)->open_options = 0;
    nb_remoteness found = nb_remoteness_of(fact);
    if (found.outcome != NIMBER_DRAW)
        nimber_buffer_append(list, &(decided){found.moves, index}, sizeof(decided));
    return list->status;
}

static nimber_status link_option(nb_retrograde *analysis, size_t from, nimber_bytes key,
                                 bool again) {
    size_t to;
    NB_TRY(nb_poll(analysis->query));
    NB_TRY(find_node(analysis, key, &to));
    edge link = {2 * from + again, node_at(analysis, to)->last_edge};
    nimber_buffer_append(&analysis->edges, &link, sizeof link);
    node_at(analysis, to)->last_edge = NB_COUNT(edge, analysis->edges);
    node_at(analysis, from)->open_options++;
    return analysis->edges.status;
}

static bool keep_sum_option(void *data, nimber_bytes option) {
    nimber_buffer *options = data;
    nimber_write_integer(options, (int64_t)option.size);
    nimber_buffer_append(options, option.data, option.size);
    return options->status != NIMBER_OK;
}

/* New nodes move the keys, so the options are all listed before any is linked. */
static nimber_status link_sum_options(nb_retrograde *analysis, size_t from) {
    nimber_buffer *options = &analysis->sum_options;
    nimber_buffer_reset(options);
    NB_TRY(nb_sum_moves(&analysis->sums, key_of(analysis, from), keep_sum_option, options));
    NB_TRY(options->status);
    nimber_bytes rest = nb_buffer_bytes(options);
    for (int64_t size; nimber_read_integer(&rest, &size); rest.data += size, rest.size -= size)
        NB_TRY(link_option(analysis, from, (nimber_bytes){rest.data, (size_t)size}, false));
    return NIMBER_OK;
}

static nimber_status link_options(nb_retrograde *analysis, size_t from) {
    nb_members members = {&analysis->game, 1};
    size_t count = nb_options_count(&analysis->options);
    for (size_t i = 0; i < count; i++) {
        nb_part option;
        nb_parts_only(&members, nb_options_at(&analysis->options, i).list, &option);
        NB_TRY(link_option(analysis, from, option.key, nb_options_at(&analysis->options, i).again));
    }
    return NIMBER_OK;
}

static void print_node(const nb_retrograde *analysis, size_t index, nimber_buffer *text) {
    enum { STATE_BYTES = 60 };
    nimber_bytes key = key_of(analysis, index);
    nb_part first = {analysis->game, key};
    if (analysis->is_sum) nb_parts_next(analysis->members, &key, &first);
    nb_print_key(first.game, first.key, STATE_BYTES, text);
    if (analysis->is_sum && key.size > 0) nimber_buffer_print(text, " + ...");
}

/* Exploration is breadth first, so the depth is the count of finished levels. */
static nimber_status count_level(nb_retrograde *analysis) {
    nb_query *query = analysis->query;
    if (analysis->explored < analysis->level_end) return NIMBER_OK;
    analysis->level_end = node_count(analysis);
    if (++query->depth <= query->limits.depth) return NIMBER_OK;
    nimber_buffer text = {.context = query->context};
    print_node(analysis, 0, &text);
    nimber_buffer_print(&text, " -> ... -> ");
    print_node(analysis, analysis->explored, &text);
    nb_fail_limit(query->context, NIMBER_LIMIT_DEPTH,
                  "depth limit of %zu moves reached, on the path %s; does the rule forget to "
                  "stop? A loopy game must have finitely many positions",
                  query->limits.depth, nimber_buffer_text(&text));
    nimber_buffer_free(&text);
    return NIMBER_LIMIT;
}

static nimber_status explore_next(nb_retrograde *analysis) {
    NB_TRY(count_level(analysis));
    size_t index = analysis->explored++;
    nimber_bytes key = key_of(analysis, index);
    uint64_t fact = key.size > 0 ? nb_memo_find(analysis->memo, key) : analysis->kind->terminal;
    if (fact != 0) return decide(analysis, &analysis->seeds, index, fact);

    NB_TRY(nb_examine(analysis->query, 1));
    if (analysis->is_sum) return link_sum_options(analysis, index); /* its parts all have moves */
    bool ended;
    nimber_outcome outcome;
    NB_TRY(nb_ask_result(analysis->query, analysis->game, key, &ended, &outcome));
    if (ended) return decide(analysis, &analysis->seeds, index, analysis->kind->of_result[outcome]);
    NB_TRY(nb_options_of_rule(&analysis->options, analysis->query, (nb_part){analysis->game, key}));
    if (nb_options_count(&analysis->options) > 0) return link_options(analysis, index);
    return decide(analysis, &analysis->seeds, index, analysis->kind->terminal);
}

static int compare_remoteness(const void *left, const void *right) {
    const decided *a = left, *b = right;
    return (a->moves > b->moves) - (a->moves < b->moves);
}

static void sort_seeds(nb_retrograde *analysis) {
    decided *seeds = NB_ITEMS(decided, analysis->seeds);
    size_t count = NB_COUNT(decided, analysis->seeds), ordered = 1;
    while (ordered < count && seeds[ordered - 1].moves <= seeds[ordered].moves) ordered++;
    if (ordered < count) qsort(seeds, count, sizeof *seeds, compare_remoteness);
    analysis->sorted = true;
}

/* The nearest to the end of the decided nodes whose predecessors have not heard of them yet. */
static bool next_decided(nb_retrograde *analysis, size_t *index) {
    const decided *seeds = NB_ITEMS(decided, analysis->seeds);
    const decided *queue = NB_ITEMS(decided, analysis->queue);
    bool has_seed = analysis->next_seed < NB_COUNT(decided, analysis->seeds);
    bool has_queued = analysis->next_queued < NB_COUNT(decided, analysis->queue);
    if (has_seed &&
        (!has_queued || seeds[analysis->next_seed].moves <= queue[analysis->next_queued].moves))
        *index = seeds[analysis->next_seed++].node;
    else if (has_queued)
        *index = queue[analysis->next_queued++].node;
    return has_seed || has_queued;
}

/* The first winning move is the quickest win; the last losing one is the longest resistance. */
static nimber_status tell_predecessors(nb_retrograde *analysis, size_t index) {
    nb_remoteness after = nb_remoteness_of(node_at(analysis, index)->fact);
    for (size_t next = node_at(analysis, index)->last_edge; next > 0;) {
        edge link = NB_ITEMS(edge, analysis->edges)[next - 1];
        node *from = node_at(analysis, link.from / 2);
        next = link.previous_edge;
        if (from->open_options == 0) continue;
        nb_remoteness brings = {link.from % 2 ? after.outcome : nb_opposite(after.outcome),
                                after.moves + 1};
        if (brings.outcome == NIMBER_WIN || --from->open_options == 0)
            NB_TRY(decide(analysis, &analysis->queue, link.from / 2, nb_remoteness_fact(brings)));
    }
    return NIMBER_OK;
}

static nimber_status store(nb_retrograde *analysis, nimber_bytes key, size_t index) {
    return key.size > 0 ? nb_memo_set(analysis->memo, key, node_at(analysis, index)->fact)
                        : NIMBER_OK;
}

/* Its memos forget nothing. */
static nimber_game *loopy_member(const nb_retrograde *analysis) {
    nimber_game **game = analysis->members->games;
    while (!((*game)->rules.flags & NIMBER_LOOPY)) game++;
    return *game;
}

static nimber_status start(nb_search *search, const nb_goal *goal) {
    nb_retrograde *analysis = (nb_retrograde *)search;
    nb_part root;
    reset(analysis);
    analysis->is_sum = !nb_parts_only(analysis->members, goal->list, &root);
    if (analysis->is_sum) NB_TRY(nb_sum_canonical(&analysis->sums, goal->list, &root.key));
    nimber_game *game = analysis->game = analysis->is_sum ? loopy_member(analysis) : root.game;
    analysis->kind = goal->kind;
    analysis->memo = nb_memo_of(game, goal->kind, analysis->is_sum ? NB_OF_SUMS : NB_OF_KEYS);
    analysis->known =
        root.key.size > 0 ? nb_memo_find(analysis->memo, root.key) : goal->kind->terminal;
    if (analysis->known != 0) return NIMBER_OK;
    analysis->index = nb_memo_new(game->context, analysis->is_sum ? NULL : game->bounds, false);
    if (!analysis->memo || !analysis->index) return NIMBER_LIMIT;
    analysis->level_end = 1;
    analysis->query->depth = 0;
    nimber_buffer_append(&analysis->given, root.key.data, root.key.size);
    NB_TRY(analysis->given.status);
    size_t index;
    return find_node(analysis, root.key, &index);
}

static nimber_status advance(nb_retrograde *analysis) {
    if (analysis->explored < node_count(analysis)) return explore_next(analysis);
    if (!analysis->sorted) sort_seeds(analysis);
    size_t index;
    if (next_decided(analysis, &index)) return tell_predecessors(analysis, index);
    index = analysis->stored++;
    return store(analysis, key_of(analysis, index), index);
}

static nimber_status run(nb_search *search, uint64_t *fact) {
    nb_retrograde *analysis = (nb_retrograde *)search;
    *fact = analysis->known;
    if (*fact != 0) return NIMBER_OK;
    for (;;) {
        NB_TRY(advance(analysis));
        if (analysis->stored == node_count(analysis)) break;
        NB_TRY(nb_poll(analysis->query));
        if (analysis->query->pause_due) return NIMBER_PAUSED;
    }
    *fact = node_at(analysis, 0)->fact;
    return store(analysis, nb_buffer_bytes(&analysis->given), 0);
}

static void free_search(nb_search *search) {
    nb_retrograde *analysis = (nb_retrograde *)search;
    reset(analysis);
    nb_free(analysis->nodes.context, analysis, sizeof *analysis);
}

nb_search *nb_retrograde_search_new(nb_query *query, const nb_members *members) {
    nb_retrograde *analysis = nb_allocate(query->context, sizeof *analysis);
    if (!analysis) return NULL;
    *analysis = (nb_retrograde){{start, run, free_search},
                                query,
                                members,
                                .options = nb_options_new(query->context, false),
                                .sums = nb_sums_new(query, members)};
    return &analysis->search;
}
