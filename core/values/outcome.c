/* Outcomes, where Grundy values do not give them: -1 is a loss, 0 a draw and 1 a win. */
#include "values/kinds.h"
#include "values/minimax.h"

static const nb_scale scale = {.most = 1};

NB_DEFINE_MINIMAX(scale)

#define LOSS NB_OUTCOME_FACT(-1, -1)
#define DRAW NB_OUTCOME_FACT(0, 0)
#define WIN NB_OUTCOME_FACT(1, 1)

#define EITHER_CONVENTION .of_result = {LOSS, DRAW, WIN}, NB_MINIMAX_KIND(scale)

const nb_kind nb_outcome_kind = {.terminal = LOSS, EITHER_CONVENTION};
const nb_kind nb_misere_outcome_kind = {.misere = true, .terminal = WIN, EITHER_CONVENTION};
