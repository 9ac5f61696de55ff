#ifndef NB_PARTISAN_VALUE_H
#define NB_PARTISAN_VALUE_H

#include "nimber/partisan.h"
#include "queries/solver.h"

/* Fails unless every part of the position has a value. */
nimber_status nb_require_partisan_values(const nimber_position *position, const char *what);

/* Comes first in a query for a value. */
nimber_status nb_audit_values(nb_solver *solver);

/* Of the solver's position. It may pause, as the functions of find.h do. */
nimber_status nb_find_partisan_value(nb_solver *solver, nimber_value *value);

#endif
