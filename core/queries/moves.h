/* Turning options into the moves that a caller gets. */
#ifndef NB_MOVES_H
#define NB_MOVES_H

#include "nimber/queries.h"
#include "queries/find.h"

/* Adds the move that an option of part `index` of the solver's position makes. */
nimber_status nb_moves_add(nimber_moves *moves, nb_solver *solver, size_t index, nb_option option);

/* Adds every option in solver->options. */
nimber_status nb_moves_add_all(nimber_moves *moves, nb_solver *solver, size_t index);

/* For one more move. */
nimber_status nb_moves_make_room(nimber_moves *moves);

void nb_moves_drop_last(nimber_moves *moves);

/* Jobs whose data is the nimber_moves to add to. After a pause they are asked again, with none. */
nimber_status nb_add_winning_move(nb_solver *solver, void *moves);
nimber_status nb_add_best_move(nb_solver *solver, void *moves);

/* For a sum of which nb_is_loopy_sum holds. With `first_only`, the move is one that makes progress,
   so that such moves end the game. */
nimber_status nb_add_loopy_winning_moves(nb_solver *solver, nimber_moves *moves, bool first_only);

/* nb_solve, for a job whose data is the nimber_moves to fill. A failure leaves none. */
nimber_status nb_solve_for_moves(const nimber_position *position, const nimber_limits *limits,
                                 nb_solver_job job, nimber_moves *moves);

#endif
