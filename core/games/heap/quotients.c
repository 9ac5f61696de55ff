#include "games/heap/quotients.h"

#include <inttypes.h>

#include "games/heap/cut.h"
#include "games/heap/sequence.h"
#include "rules/call.h"
#include "theory/arrays.h"

#define PATIENCE 0x1p32 /* a few seconds: the most work that a quotient gets unasked */

enum {
    SMALL_SEARCH = 1 << 16, /* less work than this is left to the search */
    CHECKS_PER_DOUBLING = 32
};

nb_quotients nb_quotients_new(nb_heap_rule *rule) {
    nimber_context *context = rule->takes.context;
    return (nb_quotients){rule, nb_builder_new(context), .kept = nb_monoid_new(context)};
}

void nb_quotients_clear(nb_quotients *quotients) {
    nb_builder_free(&quotients->builder);
    nb_monoid_free(&quotients->kept);
    *quotients = nb_quotients_new(quotients->rule);
}

size_t nb_quotients_bytes(const nb_quotients *quotients) {
    return nb_builder_bytes(&quotients->builder) + nb_monoid_bytes(&quotients->kept);
}

const nb_monoid *nb_quotients_best(const nb_quotients *quotients) {
    const nb_monoid *kept = &quotients->kept, *built = &quotients->builder.monoid;
    return kept->period.proved || nb_monoid_count(kept) > nb_monoid_count(built) ? kept : built;
}

/* --- The options of a heap -------------------------------------------------------------------- */

static nimber_status list_take(const nb_heap_rule *rule, nb_take take, uint32_t rest,
                               nimber_buffer *options) {
    if (nb_may_leave_whole(take, rest))
        NB_TRY(nb_push(options, (uint32_t[]){1, rest}, 2 * sizeof rest));
    for (uint32_t a = 1; take.leaves & NB_LEAVES_TWO && a <= nb_split_count(rule, rest); a++)
        NB_TRY(nb_push(options, (uint32_t[]){2, a, rest - a}, 3 * sizeof rest));
    for (uint32_t a = 1; take.leaves & NB_LEAVES_THREE && a <= rest / 3; a++)
        for (uint32_t b = a; b <= (rest - a) / 2; b++)
            NB_TRY(nb_push(options, (uint32_t[]){3, a, b, rest - a - b}, 4 * sizeof rest));
    return NIMBER_OK;
}

static nimber_status list_options(void *data, size_t heap, nimber_buffer *options) {
    const nb_heap_rule *rule = data;
    for (size_t i = 0; i < nb_take_count(rule) && nb_take_at(rule, i).amount <= (int64_t)heap;
         i++) {
        nb_take take = nb_take_at(rule, i);
        NB_TRY(list_take(rule, take, (uint32_t)(heap - (size_t)take.amount), options));
    }
    return NIMBER_OK;
}

static uint64_t mark_options(void *data, size_t heap, const nb_monoid *monoid,
                             uint8_t *restrict seen) {
    const nb_heap_rule *rule = data;
    const uint16_t *of = NB_ITEMS(uint16_t, monoid->components);
    const uint16_t *times = NB_ITEMS(uint16_t, monoid->products);
    size_t order = nb_monoid_order(monoid);
    uint64_t work = 0;
    for (size_t i = 0; i < nb_take_count(rule) && nb_take_at(rule, i).amount <= (int64_t)heap;
         i++) {
        nb_take take = nb_take_at(rule, i);
        size_t rest = heap - (size_t)take.amount;
        size_t splits =
            take.leaves & NB_LEAVES_TWO ? (size_t)nb_split_count(rule, (int64_t)rest) : 0;
        if (nb_may_leave_whole(take, (int64_t)rest)) seen[of[rest]] = true;
        for (size_t a = 1; a <= splits; a++) seen[times[of[a] * order + of[rest - a]]] = true;
        work += 2 + splits;
        for (size_t a = 1; take.leaves & NB_LEAVES_THREE && a <= rest / 3; a++, work += rest / 2)
            for (size_t b = a; b <= (rest - a) / 2; b++)
                seen[times[of[a] * order + times[of[b] * order + of[rest - a - b]]]] = true;
    }
    return work;
}

/* --- Building --------------------------------------------------------------------------------- */

/* Heaps whose options have the same elements have the same element, so the theorems of normal play
   hold here too. */
static void try_to_prove(const nb_heap_rule *rule, nb_monoid *monoid) {
    monoid->period = nb_prove_period(
        rule, (nb_terms){monoid->components.data, nb_monoid_count(monoid), sizeof(uint16_t)});
}

static void keep_if_proved(nb_quotients *quotients) {
    nb_monoid *built = &quotients->builder.monoid;
    quotients->checked = nb_monoid_count(built);
    try_to_prove(quotients->rule, built);
    if (!built->period.proved) return;
    nb_monoid proved = *built;
    *built = quotients->kept;
    quotients->kept = proved;
    nb_builder_free(&quotients->builder);
}

static nimber_status save(nb_quotients *quotients, nimber_call *call) {
    const nb_monoid *best = nb_quotients_best(quotients);
    size_t count = nb_monoid_count(best);
    if (!nimber_is_saving(call) || count <= quotients->saved) return NIMBER_OK;
    uint8_t key[NB_INTEGER_BYTES];
    nimber_buffer state = {.context = call->context};
    nb_monoid_write(best, &state);
    nimber_status status = state.status;
    if (status == NIMBER_OK && state.size <= NIMBER_MAX_STATE_BYTES)
        status = nimber_save(call, &(nimber_record){NB_QUOTIENT_TOPIC,
                                                    {key, nb_encode_integer(key, (int64_t)count)},
                                                    nb_buffer_bytes(&state)});
    if (status == NIMBER_OK) quotients->saved = count;
    nimber_buffer_free(&state);
    return status;
}

static nimber_status add_heaps(nb_quotients *quotients, int64_t heap, nimber_call *call) {
    nb_components components = {quotients->rule, list_options, mark_options};
    const nb_monoid *built = &quotients->builder.monoid;
    for (bool has_worked = false; !nb_monoid_covers(nb_quotients_best(quotients), heap);
         has_worked = true) {
        size_t count = nb_monoid_count(built), checked = quotients->checked;
        if (has_worked && call->query->pause_due) return NIMBER_PAUSED;
        if (count == INT32_MAX) return nb_fail_memory(call->context, "there are too many heaps");
        if (heap < INT32_MAX) call->query->fraction = (double)count / ((double)heap + 1);
        NB_TRY(nb_rule_learn(quotients->rule, SIZE_MAX, (int64_t)count, call));
        NB_TRY(nb_builder_extend(&quotients->builder, &components));
        if (count >= checked + checked / CHECKS_PER_DOUBLING || (int64_t)count == heap)
            keep_if_proved(quotients);
    }
    return NIMBER_OK;
}

nimber_status nb_quotients_extend(nb_quotients *quotients, int64_t heap, size_t most_order,
                                  uint64_t most_work, nimber_call *call) {
    nb_builder_begin(&quotients->builder, call->query, most_order, most_work);
    nimber_status status = add_heaps(quotients, heap, call);
    /* A table of outcomes adds a heap with each query, and must not save them all each time. */
    const nb_monoid *best = nb_quotients_best(quotients);
    bool is_due = most_work == UINT64_MAX || best->period.proved ||
                  nb_monoid_count(best) >= 2 * quotients->saved;
    if (status == NIMBER_PAUSED || !is_due) return status;
    nimber_status saved = save(quotients, call);
    return saved != NIMBER_OK ? saved : status;
}

/* --- Answers ---------------------------------------------------------------------------------- */

/* A rough guess. Heaps that split can become nearly any partition of their tokens. */
static double work_of_search(const nb_heap_rule *rule, const nimber_question *question) {
    double work = 64, tokens = 0;
    for (size_t i = 0; i < question->count && work < PATIENCE; i++) {
        double size = (double)nb_heap_size(question->parts[i]);
        tokens += size;
        work *= rule->splits ? 1 : 1 + size / (double)(i + 1);
    }
    for (int i = 0; rule->splits && i < tokens && work < PATIENCE; i++) work *= 1.25;
    return work < PATIENCE ? work : PATIENCE;
}

nimber_status nb_quotients_cover(nb_quotients *quotients, const nimber_question *question,
                                 nimber_call *call, const nb_monoid **quotient) {
    int64_t largest = 0;
    if (question->value != 0) return NIMBER_DECLINED;
    for (size_t i = 0; i < question->count; i++)
        if (nb_heap_size(question->parts[i]) > largest) largest = nb_heap_size(question->parts[i]);
    *quotient = nb_quotients_best(quotients);
    if (nb_monoid_covers(*quotient, largest)) return NIMBER_OK;

    uint64_t work = (uint64_t)work_of_search(quotients->rule, question);
    bool is_beyond_reach = !nb_has_theorem(quotients->rule) && largest > NIMBER_MAX_MOVES;
    if (work < SMALL_SEARCH || work <= quotients->granted || quotients->is_too_large ||
        is_beyond_reach)
        return NIMBER_DECLINED;
    nimber_status status =
        nb_quotients_extend(quotients, largest, NIMBER_DEFAULT_ORDER, work, call);
    *quotient = nb_quotients_best(quotients);
    if (status == NIMBER_DECLINED) quotients->granted = work;
    if (!nb_is_too_large(call->context, status)) return status;
    /* The search may need the memory. */
    quotients->is_too_large = call->context->limit == NIMBER_LIMIT_SIZE;
    nb_builder_free(&quotients->builder);
    quotients->checked = 0;
    return NIMBER_DECLINED;
}

size_t nb_element_of_parts(const nb_monoid *quotient, const nimber_question *question,
                           size_t left_out) {
    size_t element = 0;
    for (size_t i = 0; i < question->count; i++)
        if (i != left_out)
            element = nb_times(quotient, element,
                               nb_element_of(quotient, nb_heap_size(question->parts[i])));
    return element;
}

nimber_status nb_quotients_restore(nb_quotients *quotients, const nimber_record *record,
                                   nimber_call *call) {
    nb_monoid read = nb_monoid_new(call->context);
    nimber_status status = nb_monoid_read(&read, record->value, call->query);
    size_t count = nb_monoid_count(&read);
    if (status == NIMBER_OK && (uint64_t)nb_heap_size(record->key) != count)
        status = NIMBER_STORAGE;
    if (status == NIMBER_OK && count > quotients->saved) quotients->saved = count;
    if (status == NIMBER_OK && count > nb_monoid_count(&quotients->kept) &&
        !quotients->kept.period.proved) {
        nb_monoid older = quotients->kept;
        try_to_prove(quotients->rule, &read);
        quotients->kept = read;
        read = older;
    }
    nb_monoid_free(&read);
    if (status != NIMBER_STORAGE) return status;
    return nimber_fail(call, NIMBER_STORAGE, "a stored quotient is malformed");
}
