/* What a query can find out about a position of its games, which is given as a part list. Each
   function picks the kind of value, and the cheapest question about it.

   Where a pause can become due, any of them may return NIMBER_PAUSED. It goes on from there when it
   is asked the same again. */
#ifndef NB_FIND_H
#define NB_FIND_H

#include "queries/solver.h"
#include "theory/loopy_values.h"
#include "values/kinds.h"
#include "values/remoteness.h"

nimber_status nb_find_outcome(nb_solver *solver, nimber_bytes list, nimber_outcome *outcome);

/* The outcome of the solver's own position, with its lead. */
nimber_status nb_find_verdict(nb_solver *solver, nimber_outcome *outcome);

/* Of a scoring game that is worth `score` from here on. */
static inline nimber_outcome nb_outcome_with_lead(const nb_solver *solver, int64_t score) {
    return (nimber_outcome)(NIMBER_DRAW + (score > -solver->lead) - (score < -solver->lead));
}

/* Whether the outcome is this one or a better. */
nimber_status nb_find_outcome_reaches(nb_solver *solver, nimber_bytes list, nimber_outcome least,
                                      bool *reaches);

nimber_status nb_find_value(nb_solver *solver, nimber_bytes list, uint64_t *value);
nimber_status nb_find_has_value(nb_solver *solver, nimber_bytes list, uint64_t value, bool *has);
nimber_status nb_find_remoteness(nb_solver *solver, nimber_bytes list, nb_remoteness *remoteness);
nimber_status nb_find_score(nb_solver *solver, nimber_bytes list, int64_t *score);

/* What best play seeks: the score in a scoring game, and else a place on the scale of remoteness.
   It is above 0 for a win. */
nimber_status nb_find_worth(nb_solver *solver, nimber_bytes list, int64_t *worth);

/* Whether an option of part `index` is worth at least so much to the mover. */
nimber_status nb_find_move_is_worth(nb_solver *solver, size_t index, nb_option option,
                                    int64_t least, bool *is_worth);

/* The whole value of a kind that has no wider one. */
nimber_status nb_find_fact(nb_solver *solver, const nb_kind *kind, nimber_bytes list,
                           uint64_t *fact);

/* Of a part of a loopy game. */
nimber_status nb_find_loopy_value(nb_solver *solver, nimber_bytes part, nb_loopy_value *found);

/* Under normal play, a sum with loopy parts is decided by their values. */
typedef struct nb_loopy_sum {
    uint64_t finite; /* the XOR of the finite values */
    size_t infinite; /* how many parts are not */
    nb_part part;    /* one of those */
} nb_loopy_sum;

static inline bool nb_is_loopy_part(nb_part part) {
    return part.game->rules.flags & NIMBER_LOOPY;
}

static inline bool nb_is_loopy_sum(const nb_solver *solver) {
    return nb_solver_is(solver, NIMBER_LOOPY) && !solver->misere && nb_solver_count(solver) > 1 &&
           !solver->query.limits.no_shortcuts;
}

/* If it has just one infinite part, this also appends its exits, as int64_t and in no order. */
nimber_status nb_find_loopy_sum(nb_solver *solver, nimber_bytes list, nb_loopy_sum *sum,
                                nimber_buffer *exits);

/* Puts into solver->options what the family's `moves_to_value` gives, or declines. */
nimber_status nb_find_moves_to_value(nb_solver *solver, const nimber_game *game,
                                     nimber_question question);

/* The family's own plan for the position, with its move in solver->options; or NIMBER_DECLINED. */
nimber_status nb_find_plan(nb_solver *solver, nimber_plan *plan);

#endif
