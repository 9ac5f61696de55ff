#include "binding/checks/measures.h"

#include <inttypes.h>

/* A draw's remoteness is NONE. An infinite loopy value is negative: the bits of its exits, flipped.
 */
enum { NONE = -1, MOST_EXITS = 63 };

/* --- Asking the engine ------------------------------------------------------------------------ */

static nimber_status outcome_of(const nimber_position *position, const nimber_limits *limits,
                                int64_t *value) {
    nimber_outcome outcome;
    NB_TRY(nimber_outcome_of(position, limits, &outcome));
    *value = outcome;
    return NIMBER_OK;
}

static nimber_status remoteness_of(const nimber_position *position, const nimber_limits *limits,
                                   int64_t *value) {
    NB_TRY(outcome_of(position, limits, value));
    if (*value != NIMBER_DRAW) return nimber_remoteness(position, limits, value);
    *value = NONE;
    return NIMBER_OK;
}

static nimber_status loopy_value_of(const nimber_position *position, const nimber_limits *limits,
                                    int64_t *value) {
    nimber_buffer exits = {.context = nimber_game_context(nimber_position_game(position))};
    nimber_status status = nimber_loopy_grundy(position, limits, value, &exits);
    for (size_t i = 0; i < NB_COUNT(int64_t, exits); i++)
        if (NB_ITEMS(int64_t, exits)[i] < MOST_EXITS)
            *value ^= INT64_C(1) << NB_ITEMS(int64_t, exits)[i];
    nimber_buffer_free(&exits);
    return status;
}

static nimber_status grundy_beside_two(const nimber_position *position, const nimber_limits *limits,
                                       int64_t *value) {
    nimber_game *nim;
    nimber_position *heap = NULL, *misere = NULL, *sum = NULL;
    NB_TRY(nimber_nim_new(nimber_game_context(nimber_position_game(position)), &nim));
    nimber_status status = nimber_position_of_integer(nim, 2, &heap);
    if (status == NIMBER_OK) status = nimber_position_misere(heap, &misere);
    if (status == NIMBER_OK) status = nimber_position_add(position, misere, &sum);
    if (status == NIMBER_OK) status = nimber_grundy(sum, limits, value);
    nimber_position_release(sum);
    nimber_position_release(misere);
    nimber_position_release(heap);
    nimber_game_release(nim);
    return status;
}

static nimber_status partisan_value_of(const nimber_position *position, const nimber_limits *limits,
                                       int64_t *value) {
    nimber_value found;
    NB_TRY(nimber_value_of(position, limits, &found));
    *value = found;
    return NIMBER_OK;
}

/* --- A value from those of the options -------------------------------------------------------- */

typedef nimber_status (*fold)(const nb_oracle *oracle, const nb_listing *options, unsigned measure,
                              int64_t *value);

static nimber_status outcome_after(const nb_oracle *oracle, const nimber_move *move,
                                   unsigned measure, int64_t *outcome) {
    NB_TRY(nb_measure(oracle, move->to, measure, outcome));
    if (!move->again) *outcome = NIMBER_WIN - *outcome;
    return NIMBER_OK;
}

static nimber_status best_outcome(const nb_oracle *oracle, const nb_listing *options,
                                  unsigned measure, int64_t *value) {
    *value = NIMBER_LOSS;
    for (size_t i = 0; i < options->moves.count && *value != NIMBER_WIN; i++) {
        int64_t outcome;
        NB_TRY(outcome_after(oracle, &options->moves.items[i], measure, &outcome));
        if (outcome > *value) *value = outcome;
    }
    return options->is_cut && *value != NIMBER_WIN ? NIMBER_DECLINED : NIMBER_OK;
}

static nimber_status best_score(const nb_oracle *oracle, const nb_listing *options,
                                unsigned measure, int64_t *value) {
    *value = INT64_MIN;
    for (size_t i = 0; i < options->moves.count; i++) {
        const nimber_move *move = &options->moves.items[i];
        int64_t score;
        NB_TRY(nb_measure(oracle, move->to, measure, &score));
        if (move->again ? __builtin_add_overflow(move->points, score, &score)
                        : __builtin_sub_overflow(move->points, score, &score))
            return NIMBER_DECLINED;
        if (score > *value) *value = score;
    }
    return NIMBER_OK;
}

static nimber_status mex(const nb_oracle *oracle, const nb_listing *options, unsigned measure,
                         int64_t *value) {
    bool is_taken[NB_MOST_LISTED + 1] = {false};
    for (size_t i = 0; i < options->moves.count; i++) {
        NB_TRY(nb_measure(oracle, options->moves.items[i].to, measure, value));
        if (*value < NB_MOST_LISTED) is_taken[*value] = true;
    }
    *value = 0;
    while (is_taken[*value]) ++*value;
    return NIMBER_OK;
}

static nimber_status simplest_form(const nb_oracle *oracle, const nb_listing *options,
                                   unsigned measure, int64_t *value) {
    if (options->is_cut) return NIMBER_DECLINED;
    nimber_value values[NB_MOST_LISTED + 1], found = 0;
    size_t count = options->moves.count, lefts = 0;
    for (size_t i = 0; i < count; i++) {
        NB_TRY(nb_measure(oracle, options->moves.items[i].to, measure, value));
        values[i] = (nimber_value)*value;
        lefts += !options->moves.items[i].again;
    }
    nimber_value_table *table;
    NB_TRY(nimber_value_table_open(options->moves.context, &table));
    nimber_status status = nimber_value_of_options(table, values, lefts, count - lefts, &found);
    nimber_value_table_release(table);
    *value = found;
    return status;
}

/* The winner hurries and the loser stalls. */
static nimber_status best_remoteness(const nb_oracle *oracle, const nb_listing *options,
                                     unsigned measure, int64_t *value) {
    unsigned of_outcome = measure == NB_REMOTENESS ? NB_OUTCOME : NB_MISERE_OUTCOME;
    int64_t best, outcome, moves;
    NB_TRY(best_outcome(oracle, options, of_outcome, &best));
    *value = NONE;
    for (size_t i = 0; i < options->moves.count && best != NIMBER_DRAW; i++) {
        NB_TRY(outcome_after(oracle, &options->moves.items[i], of_outcome, &outcome));
        if (outcome != best) continue;
        NB_TRY(nb_measure(oracle, options->moves.items[i].to, measure, &moves));
        if (*value == NONE || (best == NIMBER_WIN ? moves + 1 < *value : moves + 1 > *value))
            *value = moves + 1;
    }
    return NIMBER_OK;
}

/* --- Words ------------------------------------------------------------------------------------ */

static void print_outcome(nimber_buffer *text, int64_t value) {
    nimber_buffer_print(text, "%s", (const char *[]){"loss", "draw", "win"}[value]);
}

static void print_number(nimber_buffer *text, int64_t value) {
    nimber_buffer_print(text, "%" PRId64, value);
}

static void print_remoteness(nimber_buffer *text, int64_t value) {
    if (value == NONE)
        nimber_buffer_print(text, "none");
    else
        print_number(text, value);
}

static void print_loopy_value(nimber_buffer *text, int64_t value) {
    if (value >= 0) {
        print_number(text, value);
        return;
    }
    const char *gap = "";
    nimber_buffer_print(text, "infinite with the exits {");
    for (int exit = 0; exit < MOST_EXITS; exit++) {
        if (!((uint64_t)~value >> exit & 1)) continue;
        nimber_buffer_print(text, "%s%d", gap, exit);
        gap = ", ";
    }
    nimber_buffer_print(text, "}");
}

static void print_partisan_value(nimber_buffer *text, int64_t value) {
    enum { MOST_BYTES = 60 };
    nimber_value_table *table;
    if (nimber_value_table_open(text->context, &table) != NIMBER_OK) return;
    nimber_value_print(table, (nimber_value)value, MOST_BYTES, text);
    nimber_value_table_release(table);
}

/* --- The measures ----------------------------------------------------------------------------- */

typedef struct row {
    const char *noun;
    nimber_status (*ask)(const nimber_position *, const nimber_limits *, int64_t *);
    fold by_options; /* null where the options' values do not determine it */
    void (*print)(nimber_buffer *text, int64_t value);
    bool is_misere;
} row;

static const row *row_of(unsigned measure) {
    static const row rows[] = {
        {"outcome", outcome_of, best_outcome, print_outcome, false},
        {"score", nimber_score, best_score, print_number, false},
        {"Grundy value", nimber_grundy, mex, print_number, false},
        {"loopy value", loopy_value_of, NULL, print_loopy_value, false},
        {"remoteness", remoteness_of, best_remoteness, print_remoteness, false},
        {"misère outcome", outcome_of, best_outcome, print_outcome, true},
        {"misère Grundy value", nimber_grundy, mex, print_number, true},
        {"misère remoteness", remoteness_of, best_remoteness, print_remoteness, true},
        {"misère Grundy value beside a Nim heap of 2", grundy_beside_two, NULL, print_number, true},
        {"value", partisan_value_of, simplest_form, print_partisan_value, false}};
    return &rows[__builtin_ctz(measure)];
}

const char *nb_measure_noun(unsigned measure) {
    return row_of(measure)->noun;
}

void nb_print_value(nimber_buffer *text, unsigned measure, int64_t value) {
    row_of(measure)->print(text, value);
}

static bool is(const nimber_game *game, unsigned flag) {
    return nimber_game_flags(game) & flag;
}

unsigned nb_measures_of_part(const nimber_game *game, unsigned measures) {
    bool is_own = is(game, NIMBER_MISERE);
    bool is_misere = is_own || measures & (NB_MISERE_OUTCOME | NB_MISERE_GRUNDY);
    if (is(game, NIMBER_LOOPY)) return measures | (is_misere ? 0 : NB_LOOPY_VALUE);
    if (!nimber_game_has_values(game)) return measures;
    if (!is_misere) return measures | NB_GRUNDY;
    return measures | (is_own ? NB_GRUNDY : NB_MISERE_GRUNDY) | NB_MISERE_BESIDE_TWO;
}

/* Points add up along a line of play, so even a scoring game's outcome rests on scores. */
unsigned nb_measures_relied_on(const nimber_game *game, const nimber_reliance *reliance) {
    if (is(game, NIMBER_LEFT_AND_RIGHT)) return NB_PARTISAN_VALUE;
    if (is(game, NIMBER_SCORING)) return NB_SCORE;
    bool is_turned = reliance->misere && !is(game, NIMBER_MISERE);
    unsigned measures = is_turned ? NB_MISERE_OUTCOME : NB_OUTCOME;
    if (reliance->measure == NIMBER_BY_FORM)
        return NB_OUTCOME | NB_GRUNDY | nb_measures_of_part(game, NB_MISERE_OUTCOME);
    if (reliance->measure == NIMBER_BY_GRUNDY)
        measures |= is(game, NIMBER_LOOPY) ? NB_LOOPY_VALUE
                    : is_turned            ? NB_MISERE_GRUNDY
                                           : NB_GRUNDY;
    if (reliance->measure == NIMBER_BY_REMOTENESS)
        measures |= is_turned ? NB_MISERE_REMOTENESS : NB_REMOTENESS;
    return reliance->is_part ? nb_measures_of_part(game, measures) : measures;
}

unsigned nb_measures_of_game(const nimber_game *game) {
    if (is(game, NIMBER_LEFT_AND_RIGHT)) return NB_PARTISAN_VALUE;
    if (is(game, NIMBER_SCORING)) return NB_OUTCOME | NB_SCORE;
    unsigned measures = NB_OUTCOME | NB_REMOTENESS;
    if (!nimber_game_has_values(game)) return measures;
    return measures | NB_GRUNDY | (is(game, NIMBER_MISERE) ? 0 : NB_MISERE_GRUNDY);
}

/* --- Measuring -------------------------------------------------------------------------------- */

static nimber_status add_part(nimber_game *game, nimber_bytes state, nimber_position **sum) {
    nimber_position *part, *before = *sum;
    NB_TRY(state.size > 0 ? nimber_position_new(game, state, &part)
                          : nimber_position_over(game, &part));
    nimber_status status = before ? nimber_position_add(before, part, sum) : NIMBER_OK;
    if (!before) *sum = nimber_position_retain(part);
    if (status == NIMBER_OK) nimber_position_release(before);
    nimber_position_release(part);
    return status;
}

/* The caller releases *carried, after a failure too. */
static nimber_status carry_over(nimber_game *game, const nimber_position *position,
                                nimber_position **carried) {
    if (!game || game == nimber_position_game(position)) {
        *carried = nimber_position_retain((nimber_position *)position);
        return NIMBER_OK;
    }
    nimber_buffer state = {.context = nimber_game_context(game)};
    nimber_status status = NIMBER_OK;
    for (size_t i = 0; i < nimber_position_count(position) && status == NIMBER_OK; i++) {
        status = nb_key_of_part(position, i, &state);
        if (status == NIMBER_OK) status = add_part(game, nb_buffer_bytes(&state), carried);
    }
    nimber_buffer_free(&state);
    return status;
}

/* A search can do much between two calls of a rule, so its positions are counted too. */
static nimber_status ask(const nb_oracle *oracle, const row *measure,
                         const nimber_position *position, int64_t *value) {
    nb_meter *meter = oracle->meter;
    if (!meter) return measure->ask(position, &oracle->limits, value);
    if (meter->fuel <= 0) return NIMBER_DECLINED;
    nimber_limits limits = oracle->limits;
    limits.positions = 1 + (uint64_t)meter->fuel / NB_OPTION_FUEL;
    uint64_t earlier = nimber_positions_examined(meter->host->context);
    nimber_status status = measure->ask(position, &limits, value);
    uint64_t examined = nimber_positions_examined(meter->host->context) - earlier;
    meter->fuel -= NB_QUERY_FUEL + (int64_t)examined * NB_OPTION_FUEL;
    return status;
}

nimber_status nb_measure(const nb_oracle *oracle, const nimber_position *position, unsigned measure,
                         int64_t *value) {
    const row *which = row_of(measure);
    nimber_position *carried = NULL, *misere = NULL;
    nimber_status status = carry_over(oracle->game, position, &carried);
    if (status == NIMBER_OK && which->is_misere) status = nimber_position_misere(carried, &misere);
    if (status == NIMBER_OK) status = ask(oracle, which, misere ? misere : carried, value);
    nimber_position_release(misere);
    nimber_position_release(carried);
    return status;
}

/* Of a list that is cut short, only a winning move proves anything. */
nimber_status nb_measure_by_options(const nb_oracle *oracle, const nb_listing *options,
                                    unsigned measure, int64_t *value) {
    fold by_options = row_of(measure)->by_options;
    if (!by_options || (options->is_cut && by_options != best_outcome)) return NIMBER_DECLINED;
    return by_options(oracle, options, measure, value);
}
