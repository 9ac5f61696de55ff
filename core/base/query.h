/* A running query: its limits, and the meter that enforces them. One thread uses one nb_query. */
#ifndef NB_QUERY_H
#define NB_QUERY_H

#include "base/context.h"

/* The `self` with which an extra thread calls a game's rules. */
typedef struct nb_worker_self {
    const struct nimber_game *game;
    void *self;
} nb_worker_self;

typedef struct nb_query {
    nimber_context *context;
    nimber_limits limits; /* with every default filled in; no limit is the type's maximum */
    struct nb_query *outer;

    /* The work reports these. Each may be set directly. */
    uint64_t positions;
    size_t depth;
    double fraction;
    uint64_t counted; /* those of its positions that the context knows of, from earlier steps */

    /* Work is counted in positions of the depth-first search, or what takes about as long. Every
       choice of what to do next goes by it. The clock only ever stops a query, or pauses it. */
    uint64_t work, turn_ends;

    double started, pause_at, checked_at, report_at;
    bool is_step_over;
    bool pause_due; /* the step or the turn is over: stop where the work can be resumed */
    int countdown, stride;

    /* Set on the extra threads of a search. */
    unsigned thread;               /* from 1 */
    const nb_worker_self *selves;  /* one for each game of the query */
    const atomic_bool *called_off; /* once true, checks fail as cancelled, without a message */
} nb_query;

/* The limits that a query would have. `limits` may be null. */
nimber_limits nb_fill_limits(nimber_context *context, const nimber_limits *limits);

/* Queries nest: a rule of one game may ask about another. `limits` may be null. */
void nb_query_begin(nb_query *query, nimber_context *context, const nimber_limits *limits);
void nb_query_end(nb_query *query);

/* Reads the clock, enforces seconds, positions and cancellation, and reports progress. */
nimber_status nb_check(nb_query *query);

/* Call after each small piece of work. Checks about every 100 microseconds. */
static inline nimber_status nb_poll(nb_query *query) {
    return --query->countdown > 0 ? NIMBER_OK : nb_check(query);
}

static inline void nb_spend(nb_query *query, uint64_t work) {
    query->work += work;
    if (query->work >= query->turn_ends) query->pause_due = true;
}

/* Makes a pause due after so much more work. Turns nest: this returns what nb_end_turn needs. */
static inline uint64_t nb_begin_turn(nb_query *query, uint64_t work) {
    uint64_t outer = query->turn_ends;
    if (outer > query->work && work < outer - query->work) query->turn_ends = query->work + work;
    return outer;
}

static inline void nb_end_turn(nb_query *query, uint64_t outer) {
    query->turn_ends = outer;
    query->pause_due = query->is_step_over || query->work >= outer;
}

/* Counts positions as examined, and as so much work, and polls. */
static inline nimber_status nb_examine(nb_query *query, uint64_t positions) {
    nb_spend(query, positions);
    query->positions += positions;
    return query->positions > query->limits.positions ? nb_check(query) : nb_poll(query);
}

#endif
