/* Scores: the mover's points minus the opponent's. */
#ifndef NB_SCORE_H
#define NB_SCORE_H

#include "values/kind.h"

/* Of a fact of either kind of score that gives the whole value. */
int64_t nb_score_of(const nb_kind *kind, uint64_t fact);

/* The reverse, or 0 for a score that the kind cannot hold. */
uint64_t nb_score_fact(const nb_kind *kind, int64_t score);

/* What a move is worth that leads to a position with this score. Fails if that overflows. */
nimber_status nb_score_of_move(nimber_context *context, int64_t after, int64_t points, bool again,
                               int64_t *score);

#endif
