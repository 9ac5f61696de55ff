#include "solve/graph.h"

#include <stdlib.h>

typedef struct event {
    uint64_t moment;
    uint32_t vertex;
} event;

static bool is_sum(const nb_graph *graph) {
    return graph->problem->parts > 1;
}

static nimber_bytes key_of(const nb_graph *graph, size_t index) {
    const nb_vertex *vertex = nb_vertex_at(graph, index);
    return (nimber_bytes){graph->keys.data + vertex->key_at, vertex->key_size};
}

static nimber_status append(nimber_buffer *buffer, const void *item, size_t size) {
    nimber_buffer_append(buffer, item, size);
    return buffer->status;
}

static nimber_status set_fact(nb_graph *graph, nimber_buffer *events, uint32_t vertex,
                              uint64_t fact) {
    nb_vertex_at(graph, vertex)->fact = fact;
    event added = {graph->moment_of(fact), vertex};
    return added.moment == NB_NEVER ? NIMBER_OK : append(events, &added, sizeof added);
}

/* --- Exploring -------------------------------------------------------------------------------- */

static nimber_status add_vertex(nb_graph *graph, nimber_bytes key) {
    size_t index = nb_vertex_count(graph);
    if (index == INT32_MAX || key.size > INT32_MAX)
        return nb_fail_memory(graph->keys.context, "the game is too large");
    nb_vertex added = {graph->keys.size, .key_size = (uint32_t)key.size, .is_listed = !key.size};
    NB_TRY(append(&graph->keys, key.data, key.size));
    NB_TRY(append(&graph->vertices, &added, sizeof added));
    uint64_t fact = key.size > 0 ? nb_memo_find(graph->memo, key) : graph->problem->kind->terminal;
    if (fact != 0) NB_TRY(set_fact(graph, &graph->seeds, (uint32_t)index, fact));
    if (key.size > 0) return nb_memo_set(graph->index, key, index + 1);
    graph->over = (uint32_t)index + 1;
    return NIMBER_OK;
}

/* A vertex that is new and unknown waits to be listed, and so does any that `is_needed`. */
static nimber_status find_vertex(nb_graph *graph, nimber_bytes key, bool is_needed,
                                 uint32_t *index) {
    if (key.size > 0 && !is_sum(graph) && graph->game->rules.normalize &&
        !nb_memo_find(graph->memo, key))
        NB_TRY(nb_representative(&graph->sums.stack, graph->game, &key));
    uint64_t found = key.size > 0 ? nb_memo_find(graph->index, key) : graph->over;
    *index = (uint32_t)(found != 0 ? found - 1 : nb_vertex_count(graph));
    if (found == 0) NB_TRY(add_vertex(graph, key));
    nb_vertex *vertex = nb_vertex_at(graph, *index);
    if (vertex->is_listed || (vertex->fact != 0 && !is_needed)) return NIMBER_OK;
    vertex->is_listed = true;
    return append(&graph->to_list, index, sizeof *index);
}

static nimber_status link_option(nb_graph *graph, uint32_t from, nb_option option) {
    nb_part part = {.key = option.list};
    if (!is_sum(graph)) nb_parts_only(graph->problem->members, option.list, &part);
    bool is_needed = graph->lists_known && nb_vertex_at(graph, from)->fact == 0;
    uint32_t to;
    NB_TRY(nb_poll(graph->problem->query));
    NB_TRY(find_vertex(graph, part.key, is_needed, &to));
    nb_edge edge = {nb_vertex_at(graph, to)->last_edge, from, option.again};
    NB_TRY(append(&graph->edges, &edge, sizeof edge));
    nb_vertex_at(graph, to)->last_edge = NB_COUNT(nb_edge, graph->edges);
    return NIMBER_OK;
}

static bool keep_sum_option(void *options, nimber_bytes sum) {
    return nb_options_add(options, (nb_option){sum}) != NIMBER_OK;
}

/* New vertices move the keys, so the options are all listed before any is linked. */
static nimber_status list_options(nb_graph *graph, nimber_bytes key) {
    nb_options *options = &graph->options;
    if (!is_sum(graph))
        return nb_options_of_rule(options, graph->problem->query, (nb_part){graph->game, key});
    nb_options_reset(options);
    NB_TRY(nb_sum_moves(&graph->sums, key, keep_sum_option, options));
    NB_TRY(options->bytes.status);
    return options->entries.status;
}

static nimber_status list_vertex(nb_graph *graph, uint32_t index) {
    nb_query *query = graph->problem->query;
    const nb_kind *kind = graph->problem->kind;
    bool ended = false;
    nimber_outcome outcome;
    NB_TRY(nb_examine(query, 1));
    if (!is_sum(graph))
        NB_TRY(nb_ask_result(query, graph->game, key_of(graph, index), &ended, &outcome));
    if (ended) return set_fact(graph, &graph->seeds, index, kind->of_result[outcome]);
    NB_TRY(list_options(graph, key_of(graph, index)));
    size_t count = nb_options_count(&graph->options);
    nb_vertex_at(graph, index)->options = (uint32_t)count;
    if (count == 0 && nb_vertex_at(graph, index)->fact == 0)
        return set_fact(graph, &graph->seeds, index, kind->terminal);
    for (size_t i = 0; i < count; i++)
        NB_TRY(link_option(graph, index, nb_options_at(&graph->options, i)));
    return NIMBER_OK;
}

static void print_vertex(const nb_graph *graph, size_t index, nimber_buffer *text) {
    enum { STATE_BYTES = 60 };
    nimber_bytes key = key_of(graph, index);
    nb_part first = {graph->game, key};
    if (is_sum(graph)) nb_parts_next(graph->problem->members, &key, &first);
    nb_print_key(first.game, first.key, STATE_BYTES, text);
    if (is_sum(graph) && key.size > 0) nimber_buffer_print(text, " + ...");
}

/* Exploration is breadth first, so the depth is the count of finished levels. */
static nimber_status count_level(nb_graph *graph, uint32_t next) {
    nb_query *query = graph->problem->query;
    if (graph->listed < graph->level_end) return NIMBER_OK;
    graph->level_end = NB_COUNT(uint32_t, graph->to_list);
    if (++query->depth <= query->limits.depth) return NIMBER_OK;
    nimber_buffer text = {.context = query->context};
    print_vertex(graph, 0, &text);
    nimber_buffer_print(&text, " -> ... -> ");
    print_vertex(graph, next, &text);
    nb_fail_limit(query->context, NIMBER_LIMIT_DEPTH,
                  "depth limit of %zu moves reached, on the path %s; does the rule forget to "
                  "stop? A loopy game must have finitely many positions",
                  query->limits.depth, nimber_buffer_text(&text));
    nimber_buffer_free(&text);
    return NIMBER_LIMIT;
}

static int compare_events(const void *left, const void *right) {
    const event *a = left, *b = right;
    if (a->moment != b->moment) return a->moment < b->moment ? -1 : 1;
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

/* Mostly they are all ends of the game, and in order already. */
static void sort_seeds(nb_graph *graph) {
    event *seeds = NB_ITEMS(event, graph->seeds);
    size_t count = NB_COUNT(event, graph->seeds), ordered = 1;
    while (ordered < count && seeds[ordered - 1].moment <= seeds[ordered].moment) ordered++;
    if (ordered < count) qsort(seeds, count, sizeof *seeds, compare_events);
}

nimber_status nb_graph_explore(nb_graph *graph) {
    while (graph->listed < NB_COUNT(uint32_t, graph->to_list)) {
        uint32_t next = NB_ITEMS(uint32_t, graph->to_list)[graph->listed];
        NB_TRY(count_level(graph, next));
        NB_TRY(list_vertex(graph, next));
        if (++graph->listed == NB_COUNT(uint32_t, graph->to_list)) sort_seeds(graph);
        if (graph->problem->query->pause_due) return NIMBER_PAUSED;
    }
    return NIMBER_OK;
}

/* --- Working back ----------------------------------------------------------------------------- */

nimber_status nb_graph_decide(nb_graph *graph, uint32_t vertex, uint64_t fact) {
    NB_ASSERT(nb_vertex_at(graph, vertex)->fact == 0);
    return set_fact(graph, &graph->queue, vertex, fact);
}

static event event_at(const nimber_buffer *events, size_t index) {
    return index < NB_COUNT(event, *events) ? NB_ITEMS(event, *events)[index] : (event){NB_NEVER};
}

bool nb_graph_next(nb_graph *graph, uint64_t end, uint32_t *vertex) {
    event seed = event_at(&graph->seeds, graph->next_seed);
    event queued = event_at(&graph->queue, graph->next_queued);
    bool is_seed = seed.moment <= queued.moment;
    if ((is_seed ? seed : queued).moment >= end) return false;
    *vertex = (is_seed ? seed : queued).vertex;
    ++*(is_seed ? &graph->next_seed : &graph->next_queued);
    return true;
}

nimber_status nb_graph_store(nb_graph *graph, uint64_t otherwise) {
    nb_query *query = graph->problem->query;
    while (graph->stored < nb_vertex_count(graph)) {
        nb_vertex *vertex = nb_vertex_at(graph, graph->stored);
        if (vertex->fact == 0) vertex->fact = otherwise;
        if (vertex->key_size > 0)
            NB_TRY(nb_memo_set(graph->memo, key_of(graph, graph->stored), vertex->fact));
        graph->stored++;
        NB_TRY(nb_poll(query));
        if (query->pause_due) return NIMBER_PAUSED;
    }
    graph->problem->fact = nb_vertex_at(graph, 0)->fact;
    return NIMBER_OK;
}

/* --- Starting --------------------------------------------------------------------------------- */

#define BUFFERS_OF(graph)                                                                          \
    {                                                                                              \
        &(graph)->vertices, &(graph)->keys, &(graph)->edges, &(graph)->to_list, &(graph)->seeds,   \
            &(graph)->queue                                                                        \
    }

void nb_graph_free(nb_graph *graph) {
    nimber_buffer *buffers[] = BUFFERS_OF(graph);
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) nimber_buffer_free(buffers[i]);
    nb_memo_free(graph->index);
    nb_options_free(&graph->options);
    nb_sums_free(&graph->sums);
}

/* A sum's facts go to a loopy game, whose memos forget nothing. */
static nimber_game *loopy_member(const nb_members *members) {
    nimber_game **game = members->games;
    while (!((*game)->rules.flags & NIMBER_LOOPY)) game++;
    return *game;
}

nimber_status nb_graph_start(nb_graph *graph, nb_problem *problem,
                             uint64_t (*moment_of)(uint64_t fact), bool lists_known) {
    nimber_context *context = problem->query->context;
    nb_graph_free(graph);
    *graph = (nb_graph){moment_of,
                        lists_known,
                        problem,
                        .level_end = 1,
                        .sums = nb_sums_new(problem->query, problem->members),
                        .options = nb_options_new(context, false)};
    nimber_buffer *buffers[] = BUFFERS_OF(graph);
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) buffers[i]->context = context;
    nimber_bytes root = problem->part.key;
    if (is_sum(graph)) NB_TRY(nb_sum_canonical(&graph->sums, problem->list, &root));
    nimber_game *game = graph->game =
        is_sum(graph) ? loopy_member(problem->members) : problem->part.game;
    graph->memo = nb_memo_of(game, problem->kind, is_sum(graph) ? NB_OF_SUMS : NB_OF_KEYS);
    graph->index = nb_memo_new(context, is_sum(graph) ? NULL : game->bounds, false);
    if (!graph->memo || !graph->index) return NIMBER_LIMIT;
    problem->query->depth = 0;
    return find_vertex(graph, root, false, &(uint32_t){0});
}
