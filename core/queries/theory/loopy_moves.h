/* The winning moves of a sum for which nb_is_loopy_sum holds. */
#ifndef NB_LOOPY_MOVES_H
#define NB_LOOPY_MOVES_H

#include "nimber/queries.h"
#include "queries/loopy.h"

/* With `first_only`, the move is one that makes progress, so that such moves end the game. */
nimber_status nb_loopy_winning_moves(nb_solver *solver, nimber_moves *moves, bool first_only);

#endif
