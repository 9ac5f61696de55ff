/* On the scale a game that is won is at the top, and a win in n moves n below it. A draw is 0, and
   losses mirror the wins. So the mover prefers quick wins, slow wins, draws, and slow losses. */
#include "values/remoteness.h"

#include "values/kinds.h"
#include "values/minimax.h"

static const nb_scale scale = {.most = NB_TOP_OF_SCALE, .decays = true};

NB_DEFINE_MINIMAX(scale)

/* The values 0, -most and most, packed. */
enum { DRAWN = 3, LOST = 5, WON = 7 };

uint64_t nb_remoteness_fact(nb_remoteness remoteness) {
    int64_t sign = (int64_t)remoteness.outcome - NIMBER_DRAW;
    return nb_fact_of_value(scale, sign * (scale.most - (int64_t)remoteness.moves));
}

nb_remoteness nb_remoteness_of(uint64_t fact) {
    int64_t value = nb_interval_of(scale, fact).low;
    int64_t moves = value == 0 ? 0 : scale.most - (value > 0 ? value : -value);
    return (nb_remoteness){nb_outcome_of_value(value), (uint64_t)moves};
}

#define EITHER_CONVENTION .of_result = {LOST, DRAWN, WON}, NB_MINIMAX_KIND(scale)

const nb_kind nb_remoteness_kind = {.terminal = LOST, EITHER_CONVENTION};
const nb_kind nb_misere_remoteness_kind = {.misere = true, .terminal = WON, EITHER_CONVENTION};
