/* Making the quotients that callers get. */
#ifndef NB_QUOTIENT_H
#define NB_QUOTIENT_H

#include "nimber/misere.h"
#include "queries/solver.h"
#include "theory/monoid.h"

/* Checks the limit on the order that a caller gave, and fills in the default. */
nimber_status nb_check_order(nimber_context *context, size_t *most_order);

/* For a game whose keys are encoded heap sizes, and a monoid whose components are the heaps. */
nimber_status nb_quotient_of_monoid(nimber_game *game, const nb_monoid *monoid,
                                    nimber_quotient **quotient);

/* Of the states 0..heaps of the solver's game, through its rules. After a failure *quotient may
   still be set, to that of fewer heaps. */
nimber_status nb_quotient_of_states(nb_solver *solver, int64_t heaps, size_t most_order,
                                    nimber_quotient **quotient);

#endif
