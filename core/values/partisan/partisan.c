#include "values/partisan/partisan.h"

static int64_t ask_for_value(const nb_fold *fold, const nimber_words *option) {
    (void)fold, (void)option;
    return NB_WHOLE_VALUE;
}

/* --- A position: its options wait in the scratch, each as | value | player | --------------------
 */

static size_t take_options(nb_folding *folding, nb_fold *fold, nimber_words *options,
                           const uint64_t *facts, size_t count) {
    (void)fold;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (facts[i] == 0) {
            options[kept++] = options[i];
            continue;
        }
        uint64_t *end = nb_buffer_extend(&folding->scratch, sizeof *end);
        if (end)
            *end = facts[i] << 1 | options[i].again;
        else
            folding->status = NIMBER_LIMIT;
    }
    return kept;
}

static uint64_t simplify(nb_folding *folding, nb_fold *fold) {
    nimber_value_table *table = folding->query->context->value_table;
    if (folding->status == NIMBER_OK) folding->status = nb_table_enter(table, folding->query);
    if (folding->status != NIMBER_OK) return NB_ZERO;
    for (size_t i = fold->scratch_at; i < NB_COUNT(uint64_t, folding->scratch); i++) {
        uint64_t option = NB_ITEMS(uint64_t, folding->scratch)[i];
        nb_push_value(table, &table->given[option & 1], (nimber_value)(option >> 1));
    }
    nimber_value value = nb_simplify(table);
    folding->status = nb_table_leave(table);
    return value;
}

static void begin(nb_folding *folding, nb_fold *fold, uint64_t known) {
    static const nb_recurrence by_options = {take_options, ask_for_value, simplify};
    (void)folding, (void)known;
    fold->recurrence = &by_options;
    fold->asking = NB_WHOLE_VALUE;
    fold->needs_all = true;
}

/* --- A sum ------------------------------------------------------------------------------------ */

enum { SUM };

static nimber_status add(nb_query *query, uint64_t part, uint64_t *sum) {
    nimber_value_table *table = query->context->value_table;
    if (part == 0 || *sum == 0) {
        *sum = 0;
        return NIMBER_OK;
    }
    NB_TRY(nb_table_enter(table, query));
    *sum = nb_value_sum(table, (nimber_value)part, (nimber_value)*sum);
    return nb_table_leave(table);
}

static size_t take_part(nb_folding *folding, nb_fold *fold, nimber_words *part,
                        const uint64_t *fact, size_t one) {
    (void)part;
    if (*fact == 0) return one;
    uint64_t sum = (uint64_t)fold->own[SUM];
    if (folding->status == NIMBER_OK) folding->status = add(folding->query, *fact, &sum);
    fold->own[SUM] = (int64_t)sum;
    return 0;
}

static uint64_t finish_sum(nb_folding *folding, nb_fold *fold) {
    (void)folding;
    return (uint64_t)fold->own[SUM];
}

static void begin_sum(nb_fold *fold, int64_t question, size_t parts) {
    static const nb_recurrence by_sum = {take_part, ask_for_value, finish_sum};
    (void)question, (void)parts;
    fold->recurrence = &by_sum;
    fold->own[SUM] = NB_ZERO;
}

static const nb_addition addition = {begin_sum, add};

/* No one is to move. */
static bool has_no_outcome(const nb_kind *kind, uint64_t fact, nimber_outcome *outcome,
                           int64_t *question) {
    (void)kind, (void)fact;
    *outcome = NIMBER_DRAW;
    *question = NB_WHOLE_VALUE;
    return false;
}

const nb_kind nb_partisan_kind = {.terminal = NB_ZERO,
                                  .addition = &addition,
                                  .begin = begin,
                                  .answers = nb_whole_answers,
                                  .join = nb_whole_join,
                                  .outcome = has_no_outcome};
