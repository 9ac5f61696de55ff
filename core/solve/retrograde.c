/* Retrograde analysis, for the outcome and the remoteness in a loopy game: work back from the ends
   in order of remoteness. What is never reached that way is a draw. */
#include "solve/graph.h"
#include "values/minimax.h"
#include "values/remoteness.h"

static uint64_t moment_of(uint64_t fact) {
    nb_remoteness known = nb_remoteness_of(fact);
    return known.outcome == NIMBER_DRAW ? NB_NEVER : known.moves;
}

/* The first winning move is the quickest win; the last losing one is the longest resistance. */
static nimber_status tell_predecessors(nb_graph *graph, uint32_t index) {
    nb_remoteness after = nb_remoteness_of(nb_vertex_at(graph, index)->fact);
    size_t next = nb_vertex_at(graph, index)->last_edge;
    for (nb_edge edge; nb_next_edge(graph, &next, &edge);) {
        nb_vertex *from = nb_vertex_at(graph, edge.from);
        nb_remoteness brings = {edge.again ? after.outcome : nb_opposite(after.outcome),
                                after.moves + 1};
        if (from->fact == 0 && (brings.outcome == NIMBER_WIN || --from->options == 0))
            NB_TRY(nb_graph_decide(graph, edge.from, nb_remoteness_fact(brings)));
    }
    return NIMBER_OK;
}

static nimber_status run(void *graph, nb_problem *problem) {
    NB_TRY(nb_graph_explore(graph));
    for (uint32_t vertex; nb_graph_next(graph, NB_NEVER, &vertex);) {
        NB_TRY(tell_predecessors(graph, vertex));
        NB_TRY(nb_poll(problem->query));
        if (problem->query->pause_due) return NIMBER_PAUSED;
    }
    return nb_graph_store(graph, problem->kind->of_result[NIMBER_DRAW]);
}

static nb_role suits(const nb_problem *problem) {
    return problem->is_loopy && problem->kind->scale ? NB_MAIN : NB_UNSUITED;
}

static nimber_status start(void *graph, nb_problem *problem) {
    return nb_graph_start(graph, problem, moment_of, false);
}

static void free_graph(void *graph) {
    nb_graph_free(graph);
}

const nb_method nb_retrograde_method = {
    .size = sizeof(nb_graph), .suits = suits, .start = start, .run = run, .free = free_graph};
