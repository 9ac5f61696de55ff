/* Outcomes, where Grundy values do not give them: -1 is a loss, 0 a draw and 1 a win. */
#include "values/kinds.h"
#include "values/minimax.h"

static const nb_scale scale = {.most = 1};

NB_DEFINE_MINIMAX(scale)

#define LOSS NB_OUTCOME_FACT(-1, -1)
#define DRAW NB_OUTCOME_FACT(0, 0)
#define WIN NB_OUTCOME_FACT(1, 1)

/* Under misère play too, the mover loses exactly where the Grundy value is 0. */
static uint64_t shortcut_value(int64_t threshold) {
    (void)threshold;
    return 0;
}

static uint64_t of_shortcut(uint64_t value, int64_t threshold) {
    (void)threshold;
    return value == 0 ? LOSS : value == NIMBER_DRAWN_VALUE ? DRAW : WIN;
}

/* Stored, it is a nimber_outcome. */
static bool from_stored(const nb_kind *kind, uint64_t stored, uint64_t *fact) {
    if (stored <= NIMBER_WIN) *fact = kind->of_result[stored];
    return stored <= NIMBER_WIN;
}

#define EITHER_CONVENTION                                                                          \
    .of_result = {LOSS, DRAW, WIN}, .loss = LOSS, .win = WIN, .scale = &scale, .begin = begin,     \
    .answers = nb_minimax_answers, .join = nb_minimax_join, .outcome = nb_minimax_outcome,         \
    .topics = {"outcome"}, .claim = nb_minimax_claim_outcome,                                      \
    .read_claim = nb_minimax_read_outcome, .from_stored = from_stored

const nb_kind nb_outcome_kind = {.name = "outcome",
                                 .terminal = LOSS,
                                 .shortcut_value = shortcut_value,
                                 .of_shortcut = of_shortcut,
                                 EITHER_CONVENTION};

const nb_kind nb_misere_outcome_kind = {.name = "misere outcome",
                                        .misere = true,
                                        .terminal = WIN,
                                        .shortcut_value = shortcut_value,
                                        .of_shortcut = of_shortcut,
                                        EITHER_CONVENTION};
