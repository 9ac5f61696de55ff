#include "store/kinds.h"

#include "store/partisan_values.h"
#include "values/grundy.h"
#include "values/kinds.h"
#include "values/minimax.h"
#include "values/partisan/partisan.h"
#include "values/remoteness.h"
#include "values/score.h"

/* --- Outcomes --------------------------------------------------------------------------------- */

static void claim_outcome(const nb_kind *kind, uint64_t fact, nb_claims *claims) {
    nimber_outcome outcome;
    if (kind->outcome(kind, fact, &outcome, &(int64_t){0})) nb_claim_outcome(claims, outcome);
}

static bool read_outcome(const nb_kind *kind, const nimber_game *game, const nb_claim *claim,
                         uint64_t *fact) {
    (void)game;
    nimber_bytes value = claim->value;
    nimber_outcome outcome;
    if (!nb_read_outcome(&value, &outcome)) return false;
    int64_t most = kind->scale->most, sign = (int64_t)outcome - NIMBER_DRAW;
    nb_interval known = {sign < 0 ? -most : sign, sign > 0 ? most : sign};
    *fact = nb_fact_of(*kind->scale, known, true);
    return true;
}

static bool outcome_of_number(const nb_kind *kind, uint64_t number, uint64_t *fact) {
    if (number <= NIMBER_WIN) *fact = kind->of_result[number];
    return number <= NIMBER_WIN;
}

/* --- Grundy values ---------------------------------------------------------------------------- */

static void claim_grundy(const nb_kind *kind, uint64_t fact, nb_claims *claims) {
    if (nb_is_exact(fact)) {
        nimber_write_integer(&claims->value, (int64_t)nb_value_of(fact));
        nb_make_claim(claims, "grundy", 0);
    }
    for (int64_t value = 1; !nb_is_exact(fact) && value < NB_SMALL_VALUES; value++) {
        if (!kind->answers(kind, fact, value)) continue;
        nimber_write_boolean(&claims->value, false);
        nb_make_claim(claims, "has grundy", value);
    }
    claim_outcome(kind, fact, claims);
}

static bool read_grundy(const nb_kind *kind, const nimber_game *game, const nb_claim *claim,
                        uint64_t *fact) {
    nimber_bytes value = claim->value;
    nimber_outcome outcome;
    int64_t number;
    if (nb_is_on(claim, "grundy")) {
        if (!nb_read_natural(&value, &number)) return false;
        *fact = nb_exactly((uint64_t)number);
    } else if (nb_is_on(claim, "has grundy")) {
        if (kind->misere || claim->number >= NB_SMALL_VALUES || value.data[0] != NB_TAG_FALSE)
            return false;
        *fact = nb_anything_but((uint64_t)claim->number);
    } else if (nimber_game_has_values(game)) {
        if (!nb_read_outcome(&value, &outcome) || outcome == NIMBER_DRAW) return false;
        *fact = outcome == NIMBER_LOSS ? nb_exactly(0) : nb_anything_but(0);
    }
    return true;
}

/* The number is the fact itself. */
static bool grundy_of_number(const nb_kind *kind, uint64_t number, uint64_t *fact) {
    *fact = number;
    return !kind->misere || nb_is_exact(number);
}

/* --- Remoteness ------------------------------------------------------------------------------- */

#define MOST_MOVES (NB_TOP_OF_SCALE / 8)

static void claim_remoteness(const nb_kind *kind, uint64_t fact, nb_claims *claims) {
    if (kind->answers(kind, fact, NB_WHOLE_VALUE)) {
        nimber_write_array(&claims->value, 2);
        nb_write_outcome(&claims->value, nb_remoteness_of(fact).outcome);
        nimber_write_integer(&claims->value, (int64_t)nb_remoteness_of(fact).moves);
        nb_make_claim(claims, "remoteness", 0);
    }
    claim_outcome(kind, fact, claims);
}

static bool read_remoteness(const nb_kind *kind, const nimber_game *game, const nb_claim *claim,
                            uint64_t *fact) {
    (void)kind, (void)game;
    nimber_bytes value = claim->value;
    nimber_outcome outcome;
    int64_t moves;
    if (nb_read_array(&value) != 2 || !nb_read_outcome(&value, &outcome) ||
        !nb_read_natural(&value, &moves) || moves > MOST_MOVES)
        return false;
    *fact = nb_remoteness_fact((nb_remoteness){outcome, (uint64_t)moves});
    return true;
}

/* The number is | moves | outcome: 2 bits |. */
static bool remoteness_of_number(const nb_kind *kind, uint64_t number, uint64_t *fact) {
    (void)kind;
    if ((number & 3) > NIMBER_WIN || number >> 2 > MOST_MOVES) return false;
    *fact = nb_remoteness_fact((nb_remoteness){(nimber_outcome)(number & 3), number >> 2});
    return true;
}

/* --- Scores ----------------------------------------------------------------------------------- */

static void claim_score(const nb_kind *kind, uint64_t fact, nb_claims *claims) {
    if (kind->answers(kind, fact, NB_WHOLE_VALUE)) {
        nimber_write_integer(&claims->value, nb_score_of(kind, fact));
        nb_make_claim(claims, "score", 0);
    } else {
        claim_outcome(kind, fact, claims);
    }
}

static bool read_score(const nb_kind *kind, const nimber_game *game, const nb_claim *claim,
                       uint64_t *fact) {
    int64_t score;
    if (nb_is_on(claim, "outcome"))
        return !(nimber_game_flags(game) & NIMBER_SCORING) || read_outcome(kind, game, claim, fact);
    if (!nb_state_integer(claim->value, &score) || score == INT64_MIN) return false;
    *fact = nb_score_fact(kind, score);
    return true;
}

/* The scores 0, -1, 1, -2... are numbered from 0. */
static bool score_of_number(const nb_kind *kind, uint64_t number, uint64_t *fact) {
    *fact = nb_score_fact(kind, nb_unzigzag(number));
    return true;
}

/* --- All kinds -------------------------------------------------------------------------------- */

/* The number of a partisan value means nothing to another run, so no block holds one. */
static bool no_number(const nb_kind *kind, uint64_t number, uint64_t *fact) {
    (void)kind, (void)number;
    *fact = 0;
    return false;
}

#define GRUNDY claim_grundy, read_grundy, grundy_of_number
#define SCORE claim_score, read_score, score_of_number
#define OUTCOME claim_outcome, read_outcome, outcome_of_number
#define REMOTENESS claim_remoteness, read_remoteness, remoteness_of_number
#define PARTISAN nb_claim_partisan_value, nb_read_partisan_value, no_number

const nb_stored_kind nb_stored_kinds[] = {
    {&nb_grundy_kind, "grundy", {"grundy", "has grundy", "outcome"}, GRUNDY},
    {&nb_misere_grundy_kind, "misere grundy", {"grundy", "has grundy"}, GRUNDY},
    {&nb_score_kind, "score", {"score", "outcome"}, SCORE},
    {&nb_large_score_kind, "score", {"score"}, SCORE},
    {&nb_outcome_kind, "outcome", {"outcome"}, OUTCOME},
    {&nb_misere_outcome_kind, "misere outcome", {"outcome"}, OUTCOME},
    {&nb_remoteness_kind, "remoteness", {"remoteness"}, REMOTENESS},
    {&nb_misere_remoteness_kind, "misere remoteness", {"remoteness"}, REMOTENESS},
    {&nb_partisan_kind, "value", {"value"}, PARTISAN},
    {NULL}};

const nb_stored_kind *nb_stored_kind_of(const nb_kind *kind) {
    const nb_stored_kind *stored = nb_stored_kinds;
    while (stored->kind && stored->kind != kind) stored++;
    return stored->kind ? stored : NULL;
}

/* Bounds are the codes of minimax.h for the low and the high end, with 0 for no bound. */
size_t nb_numbers_of_fact(const nb_kind *kind, uint64_t fact, uint64_t numbers[2]) {
    if (kind == &nb_partisan_kind) return 0;
    if (kind->scale) {
        nb_scale scale = *kind->scale;
        nb_interval known = nb_interval_of(scale, fact);
        numbers[0] = known.low == -scale.most ? 0 : nb_code_of_end(scale, known.low);
        numbers[1] = known.high == scale.most ? 0 : nb_code_of_end(scale, known.high);
        return 2;
    }
    numbers[0] = kind == &nb_large_score_kind ? nb_zigzag(nb_score_of(kind, fact)) : fact;
    return kind != &nb_misere_grundy_kind || nb_is_exact(fact);
}

bool nb_read_bounds(const nb_kind *kind, const uint64_t numbers[2], uint64_t *fact) {
    nb_scale scale = *kind->scale;
    uint64_t highest = scale.most == 1 ? 3 : (uint64_t)NB_TOP_OF_SCALE / 4;
    if (numbers[0] > highest || numbers[1] > highest) return false;
    nb_interval known = {nb_end_of_code(scale, numbers[0], -scale.most),
                         nb_end_of_code(scale, numbers[1], scale.most)};
    bool is_possible = known.low <= known.high;
    *fact = is_possible && (numbers[0] | numbers[1]) ? nb_fact_of(scale, known, true) : 0;
    return is_possible;
}
