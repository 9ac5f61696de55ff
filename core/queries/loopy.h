/* Sums with loopy parts under normal play, by the values of their parts. */
#ifndef NB_LOOPY_H
#define NB_LOOPY_H

#include "queries/solver.h"
#include "theory/loopy_values.h"

/* Finds the Grundy value of ordinary parts. */
typedef nimber_status (*nb_value_finder)(nb_solver *solver, nimber_bytes list, uint64_t *value);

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

nimber_status nb_add_loopy_values(nb_solver *solver, nimber_bytes list, nb_value_finder find_value,
                                  nb_loopy_sum *sum);

/* Appends the exits of a sum that has one infinite part, as int64_t and in no order. */
nimber_status nb_append_exits(nb_solver *solver, const nb_loopy_sum *sum, nimber_buffer *exits);

nimber_status nb_loopy_outcome(nb_solver *solver, nimber_bytes list, nb_value_finder find_value,
                               nimber_outcome *outcome);

/* Of an option of a loopy part. */
nimber_status nb_value_of_option(nb_solver *solver, nb_option option, nb_loopy_value *found);

#endif
