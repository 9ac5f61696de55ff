#include "binding/checks/judge.h"

#include <inttypes.h>

/* At each state, so many values and so many labels are tried. */
enum { MOST_TRIED = 6, MOST_SHOWN = 8, LABEL_BYTES = 60 };

typedef struct trial {
    nb_judge *judge;
    nimber_bytes key;
    unsigned tests;
    nimber_position *position;
    nb_listing options; /* listed when they are first needed */
} trial;

static nimber_status list_options(trial *t) {
    if (t->options.rule == NB_RULE_MOVES) return NIMBER_OK;
    t->options.rule = NB_RULE_MOVES;
    return nb_list(t->judge->twin, t->key, &t->options);
}

static nimber_status true_value(trial *t, unsigned measure, int64_t *value) {
    nb_oracle oracle = t->judge->oracle;
    if (!t->judge->is_local) return nb_measure(&oracle, t->position, measure, value);
    NB_TRY(list_options(t));
    if (t->options.moves.count > 0)
        return nb_measure_by_options(&oracle, &t->options, measure, value);
    oracle.game = NULL;
    return t->options.is_cut ? NIMBER_DECLINED : nb_measure(&oracle, t->position, measure, value);
}

static nimber_buffer *blame(trial *t, const char *culprit, unsigned tests) {
    t->judge->failed = tests;
    t->judge->culprit = culprit;
    nb_buffer_reset(&t->judge->counterexample);
    return &t->judge->counterexample;
}

static unsigned lowest(unsigned bits) {
    return bits & (0U - bits);
}

nimber_status nb_first_difference(const nb_oracle *oracle, const nimber_position *const pair[2],
                                  unsigned measures, unsigned *measure, int64_t values[2]) {
    for (; (*measure = lowest(measures)) != 0; measures ^= *measure) {
        for (int i = 0; i < 2; i++) NB_TRY(nb_measure(oracle, pair[i], *measure, &values[i]));
        if (values[0] != values[1]) break;
    }
    return NIMBER_OK;
}

/* --- Reductions ------------------------------------------------------------------------------- */

static void print_clause(nimber_buffer *text, unsigned measure, int64_t value) {
    nimber_buffer_print(text, ", whose %s is ", nb_measure_noun(measure));
    nb_print_value(text, measure, value);
}

static nimber_status compare(trial *t, const char *rule, const nimber_position *reduced) {
    if (nimber_position_equal(t->position, reduced)) return NIMBER_OK;
    for (unsigned left = t->tests & NB_MEASURES, measure; (measure = lowest(left));
         left ^= measure) {
        int64_t expected, found;
        nimber_status status = true_value(t, measure, &expected);
        if (status == NIMBER_DECLINED && t->judge->is_local) continue;
        NB_TRY(status);
        NB_TRY(nb_measure(&t->judge->oracle, reduced, measure, &found));
        if (found == expected) continue;
        nimber_buffer *text = blame(t, rule, measure);
        nimber_buffer_print(text, "it turns ");
        nb_print_state(text, t->key);
        print_clause(text, measure, expected);
        nimber_buffer_print(text, ", into ");
        nb_print_parts(text, reduced);
        print_clause(text, measure, found);
        break;
    }
    return NIMBER_OK;
}

/* The sum of what a rule gives. The caller releases it, after a failure too. */
static nimber_status reduce(nb_twin *twin, nb_lua_rule rule, nimber_bytes key,
                            nimber_position **sum) {
    nb_listing parts = {.rule = rule};
    nimber_status status = nb_list(twin, key, &parts);
    if (status == NIMBER_OK && parts.is_cut) status = NIMBER_DECLINED;
    if (status == NIMBER_OK && parts.moves.count == 0)
        status = nimber_position_over(twin->game, sum);
    for (size_t i = 0; i < parts.moves.count && status == NIMBER_OK; i++) {
        nimber_position *before = *sum, *part = parts.moves.items[i].to;
        if (before) status = nimber_position_add(before, part, sum);
        if (!before) *sum = nimber_position_retain(part);
        if (status == NIMBER_OK) nimber_position_release(before);
    }
    nimber_moves_free(&parts.moves);
    return status;
}

static nimber_status judge_split(nb_judge *judge, nimber_bytes key, unsigned tests) {
    if (key.size == 0) return NIMBER_OK;
    trial t = {.judge = judge, .key = key, .tests = tests};
    nimber_position *sum = NULL;
    nimber_status status = nimber_position_of_key(judge->twin->game, key, &t.position);
    if (status == NIMBER_OK) status = reduce(judge->twin, NB_RULE_SPLIT, key, &sum);
    if (status == NIMBER_OK) status = compare(&t, "split", sum);
    nimber_position_release(sum);
    nimber_position_release(t.position);
    nimber_moves_free(&t.options.moves);
    return status;
}

/* The engine hands `split` only representatives. */
static nimber_status judge_reductions(trial *t) {
    nb_judge *judge = t->judge;
    const nimber_rules *rules = nimber_game_rules(judge->twin->original, NULL);
    if (!rules->normalize) return rules->split ? judge_split(judge, t->key, t->tests) : NIMBER_OK;
    nimber_position *representative = NULL;
    nimber_buffer key = {.context = judge->counterexample.context};
    nimber_status status = reduce(judge->twin, NB_RULE_NORMALIZE, t->key, &representative);
    if (status == NIMBER_OK) status = compare(t, "normalize", representative);
    if (status == NIMBER_OK) status = nb_key_of_part(representative, 0, &key);
    if (status == NIMBER_OK && rules->split && !judge->failed)
        status = judge_split(judge, nb_buffer_bytes(&key), t->tests);
    nimber_position_release(representative);
    nimber_buffer_free(&key);
    return status;
}

/* --- Closed forms for values ------------------------------------------------------------------ */

static void print_claim(nimber_buffer *text, const nb_judge *judge, uint64_t value) {
    bool has_grundy = nimber_game_flags(judge->twin->original) & NIMBER_DIRECT_VALUES;
    if (value == NIMBER_OTHER_VALUE || !has_grundy)
        nimber_buffer_print(text, ", but loses gives %s", value == 0 ? "true" : "false");
    else if (value == 0 && judge->has_loses)
        nimber_buffer_print(text, ", but loses gives true or grundy gives 0");
    else
        nimber_buffer_print(text, ", but grundy gives %" PRIu64, value);
}

static nimber_status judge_claim(trial *t, unsigned test) {
    bool is_exact = test == NB_CLAIMED_GRUNDY;
    nb_listing claim = {.rule = NB_RULE_GRUNDY, .value = is_exact ? NIMBER_ANY_VALUE : 0};
    nimber_status status = nb_list(t->judge->twin, t->key, &claim);
    nimber_moves_free(&claim.moves);
    if (status != NIMBER_OK || claim.is_declined || claim.is_cut) return status;
    int64_t value;
    NB_TRY(true_value(t, is_exact ? NB_GRUNDY : NB_OUTCOME, &value));
    if (is_exact ? claim.value == (uint64_t)value : (claim.value == 0) == (value == NIMBER_LOSS))
        return NIMBER_OK;
    nimber_buffer *text = blame(t, "closed form", test);
    nimber_buffer_print(text, "%s", is_exact ? "the Grundy value of " : "");
    nb_print_state(text, t->key);
    nimber_buffer_print(text, " is %s", is_exact ? "" : "a ");
    nb_print_value(text, is_exact ? NB_GRUNDY : NB_OUTCOME, value);
    print_claim(text, t->judge, claim.value);
    return NIMBER_OK;
}

/* --- Closed forms for moves ------------------------------------------------------------------- */

/* Some of a listing's moves, as an array of pointers. */
typedef const nimber_move *chosen;

static void choose(nimber_buffer *selection, chosen move) {
    nimber_buffer_append(selection, (const void *)&move, sizeof(chosen));
}

static bool is_same_move(chosen a, chosen b) {
    return nb_same_bytes(a->label, b->label) && nimber_position_equal(a->to, b->to) &&
           a->points == b->points && a->again == b->again;
}

/* The search starts at the same place, where the move nearly always is. */
static bool is_among(const nimber_buffer *some, const nimber_buffer *all) {
    size_t count = NB_COUNT(chosen, *all);
    for (size_t i = 0; i < NB_COUNT(chosen, *some); i++) {
        size_t tried = 0;
        while (tried < count && !is_same_move(NB_ITEMS(chosen, *some)[i],
                                              NB_ITEMS(chosen, *all)[(i + tried) % count]))
            tried++;
        if (tried == count) return false;
    }
    return true;
}

static bool agree(const nimber_buffer *found, const nimber_buffer *expected, unsigned tests) {
    if (tests & NB_MOVES_IN_ORDER) {
        bool is_same = found->size == expected->size;
        for (size_t i = 0; is_same && i < NB_COUNT(chosen, *found); i++)
            is_same = is_same_move(NB_ITEMS(chosen, *found)[i], NB_ITEMS(chosen, *expected)[i]);
        return is_same;
    }
    return is_among(found, expected) &&
           (tests & NB_ALL_SUCH_MOVES ? is_among(expected, found)
                                      : found->size > 0 || expected->size == 0);
}

static void print_moves(nimber_buffer *text, const nimber_buffer *selection) {
    size_t count = NB_COUNT(chosen, *selection);
    if (count == 0) nimber_buffer_print(text, "nothing");
    for (size_t i = 0; i < count && i < MOST_SHOWN; i++) {
        chosen move = NB_ITEMS(chosen, *selection)[i];
        nimber_buffer_print(text, "%s", i == 0 ? "" : i + 1 < count ? ", " : " and ");
        nimber_state_print(text, move->label, LABEL_BYTES);
        nimber_buffer_print(text, " -> ");
        nb_print_parts(text, move->to);
        if (move->points != 0) nimber_buffer_print(text, " for %" PRId64, move->points);
        if (move->again) nimber_buffer_print(text, " and again");
    }
    if (count > MOST_SHOWN) nimber_buffer_print(text, " and %zu more", count - MOST_SHOWN);
}

static void report_moves(trial *t, const nb_listing *given, const nimber_buffer *found,
                         const nimber_buffer *expected) {
    bool is_by_label = given->rule == NB_RULE_MOVES_WITH_LABEL;
    unsigned test = given->value == 0 ? NB_MOVES_TO_ZERO : NB_MOVES_TO_OTHERS;
    nimber_buffer *text = blame(
        t, "closed form", is_by_label ? NB_LABELLED_MOVES : test | (t->tests & NB_ALL_SUCH_MOVES));
    nimber_buffer_print(text, "at ");
    nb_print_state(text, t->key);
    if (is_by_label) {
        nimber_buffer_print(text, ", for the label ");
        nimber_state_print(text, given->label, LABEL_BYTES);
    } else {
        nimber_buffer_print(text, ", for the value %" PRIu64, given->value);
    }
    nimber_buffer_print(text, ", %s gives ", nb_lua_rule_name(given->rule));
    print_moves(text, found);
    nimber_buffer_print(text, ", but moves gives ");
    print_moves(text, expected);
}

/* Of what moves_with_label gives, the engine takes only the moves that have the label. */
static nimber_status judge_moves(trial *t, nb_listing given, const nimber_buffer *expected) {
    bool is_by_label = given.rule == NB_RULE_MOVES_WITH_LABEL;
    unsigned tests = t->tests | (is_by_label ? NB_ALL_SUCH_MOVES : 0);
    nimber_buffer found = {.context = expected->context};
    nimber_status status = nb_list(t->judge->twin, t->key, &given);
    for (size_t i = 0; i < given.moves.count && (i == 0 || tests & NB_ALL_SUCH_MOVES); i++)
        if (!is_by_label || tests & NB_MOVES_IN_ORDER ||
            nb_same_bytes(given.moves.items[i].label, given.label))
            choose(&found, &given.moves.items[i]);
    if (status == NIMBER_OK) status = found.status != NIMBER_OK ? found.status : expected->status;
    if (status == NIMBER_OK && !given.is_declined && !given.is_cut &&
        !agree(&found, expected, tests))
        report_moves(t, &given, &found, expected);
    nimber_buffer_free(&found);
    nimber_moves_free(&given.moves);
    return status;
}

static nimber_status judge_value(trial *t, const int64_t *values, int64_t value) {
    if (t->judge->failed) return NIMBER_OK;
    nimber_buffer expected = {.context = t->judge->counterexample.context};
    for (size_t i = 0; i < t->options.moves.count; i++)
        if (values[i] == value) choose(&expected, &t->options.moves.items[i]);
    nimber_status status = judge_moves(
        t, (nb_listing){.rule = NB_RULE_MOVES_TO_VALUE, .value = (uint64_t)value}, &expected);
    nimber_buffer_free(&expected);
    return status;
}

/* The values tried are 0, the position's own, the one asked about, and those of some options. Where
   only 0 is, the options' outcomes serve, since a loss is 0 too. */
static nimber_status judge_values(trial *t, int64_t *values) {
    size_t count = t->options.moves.count;
    unsigned measure = t->tests & NB_MOVES_TO_OTHERS ? NB_GRUNDY : NB_OUTCOME;
    for (size_t i = 0; i < count; i++)
        NB_TRY(nb_measure(&t->judge->oracle, t->options.moves.items[i].to, measure, &values[i]));
    NB_TRY(judge_value(t, values, 0));
    if (measure == NB_OUTCOME) return NIMBER_OK;
    int64_t value;
    NB_TRY(true_value(t, NB_GRUNDY, &value));
    NB_TRY(judge_value(t, values, value));
    nimber_bytes asked = t->judge->argument;
    if (nb_read_integer(&asked, &value)) NB_TRY(judge_value(t, values, value));
    for (size_t i = 0; i < count; i += count / MOST_TRIED + 1)
        NB_TRY(judge_value(t, values, values[i]));
    return NIMBER_OK;
}

static nimber_status judge_moves_to_value(trial *t) {
    NB_TRY(list_options(t));
    if (t->options.is_cut) return NIMBER_DECLINED;
    nimber_buffer values = {.context = t->judge->counterexample.context};
    nb_buffer_extend(&values, (t->options.moves.count + 1) * sizeof(int64_t));
    nimber_status status = values.status;
    if (status == NIMBER_OK) status = judge_values(t, NB_ITEMS(int64_t, values));
    nimber_buffer_free(&values);
    return status;
}

static nimber_status judge_label(trial *t, nimber_bytes label) {
    if (t->judge->failed || t->key.size == 0 || label.size == 0) return NIMBER_OK;
    NB_TRY(list_options(t));
    if (t->options.is_cut) return NIMBER_DECLINED;
    nimber_buffer expected = {.context = t->judge->counterexample.context};
    for (size_t i = 0; i < t->options.moves.count; i++)
        if (nb_same_bytes(t->options.moves.items[i].label, label))
            choose(&expected, &t->options.moves.items[i]);
    nimber_status status =
        judge_moves(t, (nb_listing){.rule = NB_RULE_MOVES_WITH_LABEL, .label = label}, &expected);
    nimber_buffer_free(&expected);
    return status;
}

/* A label is tried again after its move, where it may well be illegal. */
static nimber_status judge_label_after(const trial *t, const nimber_move *move) {
    nimber_buffer key = {.context = t->judge->counterexample.context};
    nimber_status status = nb_key_of_part(move->to, 0, &key);
    trial next = {.judge = t->judge, .key = nb_buffer_bytes(&key), .tests = t->tests};
    if (status == NIMBER_OK) status = judge_label(&next, move->label);
    nimber_moves_free(&next.options.moves);
    nimber_buffer_free(&key);
    return status;
}

static nimber_status judge_moves_with_label(trial *t) {
    NB_TRY(judge_label(t, t->judge->argument));
    NB_TRY(list_options(t));
    size_t count = t->options.moves.count;
    for (size_t i = 0; i < count; i += count / MOST_TRIED + 1) {
        NB_TRY(judge_label(t, t->options.moves.items[i].label));
        NB_TRY(judge_label_after(t, &t->options.moves.items[i]));
    }
    return NIMBER_OK;
}

/* --- One state -------------------------------------------------------------------------------- */

static bool is_due(const trial *t, unsigned tests) {
    return t->tests & tests && !t->judge->failed;
}

static nimber_status run_tests(trial *t) {
    const nimber_rules *rules = nimber_game_rules(t->judge->twin->original, NULL);
    if (is_due(t, NB_MEASURES)) NB_TRY(judge_reductions(t));
    if (rules->evaluate && is_due(t, NB_CLAIMED_OUTCOME))
        NB_TRY(judge_claim(t, NB_CLAIMED_OUTCOME));
    if (rules->evaluate && is_due(t, NB_CLAIMED_GRUNDY)) NB_TRY(judge_claim(t, NB_CLAIMED_GRUNDY));
    if (rules->moves_to_value && is_due(t, NB_MOVES_TO_ZERO | NB_MOVES_TO_OTHERS))
        NB_TRY(judge_moves_to_value(t));
    if (rules->moves_with_label && is_due(t, NB_LABELLED_MOVES)) NB_TRY(judge_moves_with_label(t));
    return NIMBER_OK;
}

nimber_status nb_judge_state(nb_judge *judge, nimber_bytes key, unsigned tests) {
    trial t = {.judge = judge, .key = key, .tests = tests};
    NB_TRY(nimber_position_of_key(judge->twin->game, key, &t.position));
    nimber_status status = run_tests(&t);
    nimber_moves_free(&t.options.moves);
    nimber_position_release(t.position);
    return judge->failed ? judge->counterexample.status : status;
}
