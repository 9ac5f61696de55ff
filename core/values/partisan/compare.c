/* G <= H unless H <= some left option of G, or some right option of H <= G. The stops settle most
   pairs at once, and the others are remembered. */
#include "values/partisan/arithmetic.h"

typedef enum answer { UNKNOWN, NO, YES } answer;

static bool is_simply_at_most(const nb_canonical *a, const nb_canonical *b) {
    int64_t ups = b->ups - a->ups, star = a->star ^ b->star;
    return ups > 1 || (ups == 1 && star != 1) || (ups == 0 && star == 0);
}

static inline answer recall(const nimber_value_table *table, nimber_value a, nimber_value b) {
    const nb_canonical *low = nb_canonical_of(table, a), *high = nb_canonical_of(table, b);
    if (nb_dyadic_less(high->stops[NIMBER_LEFT], low->stops[NIMBER_LEFT]) ||
        nb_dyadic_less(high->stops[NIMBER_RIGHT], low->stops[NIMBER_RIGHT]))
        return NO;
    if (a == b || nb_dyadic_less(low->stops[NIMBER_LEFT], high->stops[NIMBER_RIGHT])) return YES;
    if (low->is_simple && high->is_simple) return is_simply_at_most(low, high) ? YES : NO;
    if (a != NB_TRIAL && b != NB_TRIAL) return (answer)nb_pairs_get(&table->comparisons, a, b);
    uint32_t known = a == NB_TRIAL ? high->against_trial[0] : low->against_trial[1];
    return known >> 1 != table->trial_serial ? UNKNOWN : known & 1 ? YES : NO;
}

static void remember(nimber_value_table *table, nimber_value a, nimber_value b, answer found) {
    if (table->status != NIMBER_OK) return;
    if (a == NB_TRIAL || b == NB_TRIAL)
        nb_canonical_of(table, a == NB_TRIAL ? b : a)->against_trial[b == NB_TRIAL] =
            table->trial_serial << 1 | (found == YES);
    else
        nb_table_ok(table,
                    nb_pairs_put(table->context, &table->comparisons, (nb_pair){a, b, found}));
}

/* Is a <= b? `next` counts through a's left options, and then b's right ones. */
typedef struct question {
    nimber_value a, b;
    uint32_t next;
} question;

/* Gives the answer, or else the question that must be answered first. */
static answer pursue(nimber_value_table *table, question *asked, question *first) {
    size_t lefts = nb_option_count(table, asked->a, NIMBER_LEFT);
    size_t count = lefts + nb_option_count(table, asked->b, NIMBER_RIGHT);
    while (asked->next < count) {
        size_t i = asked->next++;
        *first = (question){asked->b, asked->a, 0};
        if (i < lefts)
            first->b = nb_option_of(table, asked->a, NIMBER_LEFT, i);
        else
            first->a = nb_option_of(table, asked->b, NIMBER_RIGHT, i - lefts);
        answer known = recall(table, first->a, first->b);
        if (known != NO) return known == YES ? NO : UNKNOWN;
    }
    return YES;
}

bool nb_at_most(nimber_value_table *table, nimber_value a, nimber_value b) {
    answer found = recall(table, a, b);
    if (found != UNKNOWN) return found == YES;
    nimber_buffer *stack = &table->comparing;
    stack->size = 0;
    question asked = {a, b, 0}, first;
    while (nb_table_poll(table)) {
        found = found == YES ? NO : pursue(table, &asked, &first);
        if (found == UNKNOWN) {
            question *waiting = nb_buffer_extend(stack, sizeof asked);
            if (waiting) *waiting = asked;
            nb_table_ok(table, stack->status);
            asked = first;
            continue;
        }
        remember(table, asked.a, asked.b, found);
        if (stack->size == 0) break;
        stack->size -= sizeof asked;
        asked = NB_ITEMS(question, *stack)[NB_COUNT(question, *stack)];
    }
    return found == YES;
}
