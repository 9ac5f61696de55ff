#include "games/heap/sequence.h"

#include <inttypes.h>
#include <stdio.h>

#include "rules/call.h"
#include "rules/game.h"

/* Work is counted rather than timed, so that every machine gives up at the same heap. */
#define PATIENCE (UINT64_C(1) << 33) /* seconds: what a period is worth when nobody says */
#define HOPELESS 0x1p42              /* about an hour */

enum {
    WORK_PER_POSITION = 256,  /* of the generic search, which is the query's unit */
    WORK_PER_HEAP = 128,      /* beyond its options */
    FIRST_CHECK = 64,         /* proofs are tried at this many values, */
    CHECKS_PER_DOUBLING = 16, /* and then as they grow by this fraction */
    PATTERN_HEAPS = 1 << 16   /* the default, where no theorem applies */
};

nb_sequence nb_sequence_new(nb_heap_rule rule) {
    nimber_context *context = rule.takes.context;
    return (nb_sequence){.rule = rule,
                         .values = nb_column_new(context),
                         .taking = nb_taking_new(context),
                         .splitting = nb_splitting_new(context),
                         .triples = nb_triples_new(context),
                         .archive = nb_archive_new(context)};
}

static void free_workspace(nb_sequence *sequence) {
    nb_taking_clear(&sequence->taking);
    nb_splitting_clear(&sequence->splitting);
    nb_triples_clear(&sequence->triples);
    nb_archive_clear(&sequence->archive);
}

void nb_sequence_clear(nb_sequence *sequence) {
    free_workspace(sequence);
    nb_column_clear(&sequence->values);
    if (sequence->rule.allows) nimber_buffer_free(&sequence->rule.takes);
    sequence->rule.asked = 0;
    *sequence = nb_sequence_new(sequence->rule);
}

size_t nb_sequence_bytes(const nb_sequence *sequence) {
    return sequence->values.capacity + nb_taking_bytes(&sequence->taking) +
           nb_splitting_bytes(&sequence->splitting) + nb_archive_bytes(&sequence->archive) +
           nb_triples_bytes(&sequence->triples) +
           (sequence->rule.allows ? sequence->rule.takes.capacity : 0);
}

nimber_status nb_sequence_seed(nb_sequence *sequence, size_t heaps, uint32_t value) {
    /* The proof of a period needs the rule to hold for every heap past the largest take. */
    NB_ASSERT(heaps <= nb_most_taken(&sequence->rule) && !sequence->rule.splits);
    sequence->is_seeded = true;
    while (sequence->values.count < heaps) NB_TRY(nb_column_append(&sequence->values, value));
    return NIMBER_OK;
}

/* Let t be the most that a move takes. Without splits, a value depends only on the t before it, so
   a window of t values that recurs brings all that follows with it. With splits, Guy and Smith show
   that a period p from heap s holds for ever if it holds on the first 2(s + p) + t values, and with
   three heaps the same argument needs 3(s + p) + t. Heap 0 stays out of them all, because leaving
   no heap is a different move from leaving one. */
nimber_period nb_prove_period(const nb_heap_rule *rule, nb_terms terms) {
    uint64_t most = nb_most_taken(rule);
    if (!nb_has_theorem(rule) || most >= terms.count) return (nimber_period){0};
    nimber_period period =
        nb_find_repetition(terms, (terms.count - (size_t)most) / nb_most_heaps(rule), 1);
    period.proved = period.length > 0;
    return period;
}

static void try_to_prove(nb_sequence *sequence) {
    size_t count = sequence->values.count;
    if (count == sequence->checked || !nb_has_theorem(&sequence->rule)) return;
    sequence->checked = count;
    nimber_period period =
        nb_prove_period(&sequence->rule, nb_column_terms(&sequence->values, count));
    if (!period.proved) return;
    sequence->period = period;
    nb_column_cut(&sequence->values, (size_t)(period.start + period.length));
    free_workspace(sequence);
}

static bool proof_is_due(const nb_sequence *sequence) {
    size_t checked = sequence->checked;
    return sequence->values.count >= checked + FIRST_CHECK + checked / CHECKS_PER_DOUBLING;
}

static nimber_status add_value(nb_sequence *sequence, nimber_call *call) {
    nb_heap_rule *rule = &sequence->rule;
    nb_column *values = &sequence->values;
    uint32_t value = 0;
    uint64_t work = WORK_PER_HEAP;
    NB_TRY(nb_examine(call->query, 1));
    if (rule->is_hexadecimal) {
        NB_TRY(nb_triples_next(&sequence->triples, rule, values, call, &value, &work));
    } else if (rule->splits) {
        NB_TRY(nb_splitting_next(&sequence->splitting, rule, values, &value, &work));
    } else {
        NB_TRY(nb_rule_learn(rule, SIZE_MAX, (int64_t)values->count, call));
        NB_TRY(nb_taking_next(&sequence->taking, rule, values, &value, &work));
    }
    NB_TRY(nb_column_append(values, value));
    nb_spend(call->query, work / WORK_PER_POSITION);
    sequence->work += work;
    sequence->pace = (15 * sequence->pace + work) / 16;
    return sequence->is_seeded ? NIMBER_OK : nb_archive_save(&sequence->archive, values, call);
}

static bool is_known(const nb_sequence *sequence, int64_t size) {
    return sequence->period.proved || (uint64_t)size < sequence->values.count;
}

/* Stops early, and without failing, once the work so far is `most_work`. */
static nimber_status advance(nb_sequence *sequence, int64_t size, uint64_t most_work,
                             nimber_call *call) {
    if (sequence->period.proved) return NIMBER_OK;
    NB_TRY(nb_archive_adopt(&sequence->archive, &sequence->values));
    double share = most_work == UINT64_MAX ? 1 / ((double)size + 1) : 0;
    for (bool has_worked = false;; has_worked = true) {
        if (proof_is_due(sequence) && !is_known(sequence, size)) try_to_prove(sequence);
        if (is_known(sequence, size) || sequence->work >= most_work) return NIMBER_OK;
        if (has_worked && call->query->pause_due) return NIMBER_PAUSED;
        if (share > 0) call->query->fraction = (double)sequence->values.count * share;
        NB_TRY(add_value(sequence, call));
    }
}

nimber_status nb_sequence_extend(nb_sequence *sequence, int64_t size, nimber_call *call) {
    return advance(sequence, size, UINT64_MAX, call);
}

static double bytes_to_reach(const nb_sequence *sequence, int64_t size) {
    const nb_column *values = &sequence->values;
    return ((double)size + 1) * (double)values->width - (double)values->capacity;
}

static nimber_status give_up(const nb_sequence *sequence, int64_t size, nimber_limit limit,
                             nimber_call *call) {
    char reason[64] = "no theorem gives it a period";
    if (nb_has_theorem(&sequence->rule))
        snprintf(reason, sizeof reason, "its first %zu values prove no period",
                 sequence->values.count);
    return nb_fail_limit(
        call->context, limit,
        "heap %" PRId64 " of %s is out of reach: %s, and computing every value up to it would %s; "
        "`period` with more `heaps` goes further",
        size, nimber_game_title(call->game), reason,
        limit == NIMBER_LIMIT_MEMORY ? "pass the memory limit" : "take an hour or more");
}

static nimber_status review(nb_sequence *sequence, int64_t size, nimber_call *call) {
    if (bytes_to_reach(sequence, size) > (double)nb_memory_left(call->context))
        return give_up(sequence, size, NIMBER_LIMIT_MEMORY, call);
    if (((double)size - (double)sequence->values.count) * (double)sequence->pace > HOPELESS)
        return give_up(sequence, size, NIMBER_LIMIT_SIZE, call);
    sequence->goal = size;
    sequence->review_at = sequence->work + PATIENCE / 256;
    return NIMBER_OK;
}

nimber_status nb_sequence_reach(nb_sequence *sequence, int64_t size, nimber_call *call) {
    if (is_known(sequence, size)) return NIMBER_OK;
    if (nb_has_theorem(&sequence->rule)) NB_TRY(advance(sequence, size, PATIENCE, call));
    while (!is_known(sequence, size)) {
        if (size != sequence->goal || sequence->work >= sequence->review_at)
            NB_TRY(review(sequence, size, call));
        call->query->fraction = (double)sequence->values.count / (double)size;
        NB_TRY(advance(sequence, size, sequence->review_at, call));
    }
    return NIMBER_OK;
}

nimber_status nb_sequence_period(nb_sequence *sequence, int64_t heaps, nimber_call *call,
                                 nimber_period *period) {
    uint64_t most_work = heaps == NIMBER_DEFAULT_HEAPS ? PATIENCE : UINT64_MAX;
    if (heaps == NIMBER_DEFAULT_HEAPS)
        heaps = nb_has_theorem(&sequence->rule) ? INT64_MAX : PATTERN_HEAPS;
    else if (!nb_has_theorem(&sequence->rule))
        NB_TRY(nb_require_memory(call->context, bytes_to_reach(sequence, heaps), "the sequence"));
    NB_TRY(advance(sequence, heaps, most_work, call));
    if (!sequence->period.proved) try_to_prove(sequence);
    size_t count = is_known(sequence, heaps) ? (size_t)heaps + 1 : sequence->values.count;
    *period = sequence->period.proved ? sequence->period
                                      : nb_find_pattern(nb_column_terms(&sequence->values, count));
    return NIMBER_OK;
}
