/* The pieces of the queries about a whole game whose states are integers. */
#ifndef NB_SEQUENCES_H
#define NB_SEQUENCES_H

#include "queries/solver.h"

/* As nb_solve, for the game's position without moves. */
nimber_status nb_solve_game(nimber_game *game, const nimber_limits *limits, nb_solver_job job,
                            void *data);

/* Fails unless it is a heap's size or NIMBER_DEFAULT_HEAPS. */
nimber_status nb_check_heaps(nimber_context *context, int64_t heaps);

nimber_status nb_find_period(nb_solver *solver, int64_t heaps, nimber_period *period);

/* Appends the values of the states 0..last, each as an int64_t. */
nimber_status nb_find_values(nb_solver *solver, int64_t last, nimber_buffer *values);

#endif
