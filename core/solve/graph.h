/* The graph of a loopy game: every position that play can reach, with the moves turned round. An
   analysis explores it, works back from the positions that it knows, and stores what it has found.
   A sum is taken as one game, whose keys are canonical part lists. */
#ifndef NB_GRAPH_H
#define NB_GRAPH_H

#include "memo/memos.h"
#include "solve/method.h"
#include "solve/sum.h"

typedef struct nb_vertex {
    size_t key_at;
    size_t last_edge; /* into it, counted from 1 */
    uint64_t fact;    /* 0 until it is known */
    uint32_t options; /* an analysis may count them down */
    uint32_t key_size : 31, is_listed : 1;
} nb_vertex;

typedef struct nb_edge {
    size_t previous; /* into the same vertex */
    uint32_t from;
    bool again;
} nb_edge;

#define NB_NEVER UINT64_MAX

typedef struct nb_graph {
    /* When the predecessors of a vertex with this fact are to hear of it, or NB_NEVER. */
    uint64_t (*moment_of)(uint64_t fact);
    bool lists_known; /* the options of an unknown vertex have theirs listed, even if known */

    nb_problem *problem;
    nimber_game *game;
    nb_memo *memo;
    nb_memo *index; /* from a representative to its vertex, counted from 1 */
    nimber_buffer vertices, keys, edges, to_list;
    nimber_buffer seeds, queue; /* vertices that were known, and that the analysis has decided */
    size_t listed, level_end, next_seed, next_queued, stored;
    uint32_t over; /* the vertex of the position without moves, counted from 1 */
    nb_sums sums;
    nb_options options;
} nb_graph;

/* The graph is all zeros, or has been started before. The problem's position is vertex 0. */
nimber_status nb_graph_start(nb_graph *graph, nb_problem *problem,
                             uint64_t (*moment_of)(uint64_t fact), bool lists_known);
void nb_graph_free(nb_graph *graph);

/* This and nb_graph_store may pause. Once it is done it does nothing more. */
nimber_status nb_graph_explore(nb_graph *graph);

/* Facts must be given in the order of their moments. */
nimber_status nb_graph_decide(nb_graph *graph, uint32_t vertex, uint64_t fact);

/* The next vertex that has a fact, if its moment is before `end`. */
bool nb_graph_next(nb_graph *graph, uint64_t end, uint32_t *vertex);

/* Puts every fact into the memo, with `otherwise` where there is none, and answers the problem. */
nimber_status nb_graph_store(nb_graph *graph, uint64_t otherwise);

static inline size_t nb_vertex_count(const nb_graph *graph) {
    return NB_COUNT(nb_vertex, graph->vertices);
}

static inline nb_vertex *nb_vertex_at(const nb_graph *graph, size_t index) {
    NB_ASSERT(index < nb_vertex_count(graph));
    return NB_ITEMS(nb_vertex, graph->vertices) + index;
}

/* Steps through the edges into a vertex. *next starts as its `last_edge`. */
static inline bool nb_next_edge(const nb_graph *graph, size_t *next, nb_edge *edge) {
    if (*next == 0) return false;
    *edge = NB_ITEMS(nb_edge, graph->edges)[*next - 1];
    *next = edge->previous;
    return true;
}

#endif
