/* Values are given out in rounds: first every 0, then every 1, and so on. In round m, a position
   that has options of all lower values gets m once each of its options that is still without a
   value has an option of value m. What is left at the end is infinite. */
#include "theory/loopy_values.h"

#include "solve/graph.h"

#define FACT_OF(value, rank) (((rank) + UINT64_C(1)) << 32 | (value))

const nb_kind nb_loopy_kind = {
    .terminal = FACT_OF(0, 0), .answers = nb_whole_answers, .join = nb_whole_join};

/* One for each vertex, whose `options` are those that have no value yet. */
typedef struct tally {
    uint32_t open;     /* those of them without an option of the round's value */
    uint32_t reaches;  /* 1 more than the latest round in which an option got its value */
    uint32_t next_mex; /* its options have every value below this */
    bool has_value;    /* and its predecessors have heard of that */
} tally;

typedef struct analysis {
    nb_graph graph;
    nimber_buffer tallies;
    nimber_buffer candidates; /* uint32_t: the vertices that may get the round's value */
    uint32_t round;
} analysis;

static tally *tally_at(const analysis *self, uint32_t vertex) {
    return NB_ITEMS(tally, self->tallies) + vertex;
}

/* By value, and then by rank. */
static uint64_t moment_of(uint64_t fact) {
    nb_loopy_value known = nb_loopy_value_of(fact);
    return known.value == NB_INFINITE ? NB_NEVER : (uint64_t)known.value << 32 | known.rank;
}

static bool is_candidate(const analysis *self, uint32_t vertex) {
    return nb_vertex_at(&self->graph, vertex)->fact == 0 &&
           tally_at(self, vertex)->next_mex == self->round;
}

/* A move to this vertex can now be answered with one to the round's value, at this rank. */
static nimber_status close_moves_to(analysis *self, uint32_t vertex, uint32_t rank) {
    size_t next = nb_vertex_at(&self->graph, vertex)->last_edge;
    for (nb_edge edge; nb_next_edge(&self->graph, &next, &edge);)
        if (is_candidate(self, edge.from) && --tally_at(self, edge.from)->open == 0)
            NB_TRY(nb_graph_decide(&self->graph, edge.from, FACT_OF(self->round, rank + 1)));
    return nb_poll(self->graph.problem->query);
}

static nimber_status tell_predecessors(analysis *self, uint32_t vertex) {
    nb_graph *graph = &self->graph;
    nb_loopy_value known = nb_loopy_value_of(nb_vertex_at(graph, vertex)->fact);
    NB_ASSERT(known.value == self->round);
    tally_at(self, vertex)->has_value = true;
    size_t next = nb_vertex_at(graph, vertex)->last_edge;
    for (nb_edge edge; nb_next_edge(graph, &next, &edge);) {
        tally *from = tally_at(self, edge.from);
        nb_vertex_at(graph, edge.from)->options--;
        if (from->has_value || from->reaches > known.value) continue;
        from->reaches = known.value + 1;
        if (from->next_mex == known.value) from->next_mex++;
        NB_TRY(close_moves_to(self, edge.from, known.rank));
    }
    return nb_poll(graph->problem->query);
}

static nimber_status begin_round(analysis *self) {
    uint32_t *candidates = NB_ITEMS(uint32_t, self->candidates);
    size_t kept = 0;
    for (size_t i = 0; i < NB_COUNT(uint32_t, self->candidates); i++) {
        uint32_t vertex = candidates[i];
        if (!is_candidate(self, vertex)) continue;
        candidates[kept++] = vertex;
        tally_at(self, vertex)->open = nb_vertex_at(&self->graph, vertex)->options;
        if (tally_at(self, vertex)->open == 0)
            NB_TRY(nb_graph_decide(&self->graph, vertex, FACT_OF(self->round, 0)));
    }
    self->candidates.size = kept * sizeof *candidates;
    return NIMBER_OK;
}

static nimber_status begin_first_round(analysis *self) {
    size_t count = nb_vertex_count(&self->graph);
    tally *tallies = nb_buffer_extend(&self->tallies, count * sizeof *tallies);
    uint32_t *candidates = nb_buffer_extend(&self->candidates, count * sizeof *candidates);
    if (!tallies || !candidates) return NIMBER_LIMIT;
    memset(tallies, 0, self->tallies.size);
    for (uint32_t vertex = 0; vertex < count; vertex++) candidates[vertex] = vertex;
    return begin_round(self);
}

static nimber_status run(void *state, nb_problem *problem) {
    analysis *self = state;
    NB_TRY(nb_graph_explore(&self->graph));
    if (self->tallies.size == 0) NB_TRY(begin_first_round(self));
    while (self->candidates.size > 0) {
        uint32_t vertex;
        bool goes_on = nb_graph_next(&self->graph, (self->round + UINT64_C(1)) << 32, &vertex);
        self->round += !goes_on;
        NB_TRY(goes_on ? tell_predecessors(self, vertex) : begin_round(self));
        if (problem->query->pause_due) return NIMBER_PAUSED;
    }
    return nb_graph_store(&self->graph, FACT_OF(NB_INFINITE, 0));
}

static nb_role suits(const nb_problem *problem) {
    return problem->kind == &nb_loopy_kind ? NB_MAIN : NB_UNSUITED;
}

static nimber_status start(void *state, nb_problem *problem) {
    analysis *self = state;
    self->round = 0;
    self->tallies.context = self->candidates.context = problem->query->context;
    nb_buffer_reset(&self->tallies);
    nb_buffer_reset(&self->candidates);
    return nb_graph_start(&self->graph, problem, moment_of, true);
}

static void free_analysis(void *state) {
    analysis *self = state;
    nb_graph_free(&self->graph);
    nimber_buffer_free(&self->tallies);
    nimber_buffer_free(&self->candidates);
}

const nb_method nb_loopy_values_method = {
    .size = sizeof(analysis), .suits = suits, .start = start, .run = run, .free = free_analysis};
