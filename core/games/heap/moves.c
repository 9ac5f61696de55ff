#include "games/heap/moves.h"

#include "games/heap/cut.h"
#include "games/heap/sequence.h"

static bool emit_whole(const nb_heap_rule *rule, nimber_call *call, int64_t size, int64_t taken) {
    return rule->is_subtraction ? nb_emit_take(call, size, taken)
                                : nb_emit_cut(call, (nb_cut){taken, 0, size - taken});
}

static int64_t splits_of(const nb_heap_rule *rule, nb_take take, int64_t size) {
    return take.leaves & NB_LEAVES_TWO ? nb_split_count(rule, size - take.amount) : 0;
}

static bool fits(const nb_heap_rule *rule, size_t index, int64_t size) {
    return index < nb_take_count(rule) && nb_take_at(rule, index).amount <= size;
}

/* A predicate would have to be asked about every amount up to the heap. Of a heap too large for
   that, only the first moves are given: they may be all that the caller wants. */
static nimber_status learn_next_take(nb_heap_rule *rule, int64_t size, nimber_call *call) {
    enum { FIRST_AMOUNTS = 1 << 20 };
    if (!rule->allows) return NIMBER_OK;
    size_t count = nb_take_count(rule);
    bool is_huge = size > NIMBER_MAX_MOVES;
    NB_TRY(nb_rule_learn(rule, count + 1, is_huge ? FIRST_AMOUNTS : size, call));
    if (nb_take_count(rule) > count || rule->asked >= size) return NIMBER_OK;
    return nimber_fail(
        call, NIMBER_LIMIT,
        "the moves of heap %lld cannot be listed: with a predicate, the limit is heap %d",
        (long long)size, NIMBER_MAX_MOVES);
}

nimber_status nb_heap_moves(void *self, nimber_bytes key, nimber_call *call) {
    nb_heap_rule *rule = &((nb_sequence *)self)->rule;
    int64_t size = nb_heap_size(key);
    for (size_t i = 0;; i++) {
        if (i == nb_take_count(rule)) NB_TRY(learn_next_take(rule, size, call));
        if (!fits(rule, i, size)) return NIMBER_OK;
        nb_take take = nb_take_at(rule, i);
        int64_t rest = size - take.amount, splits = splits_of(rule, take, size);
        if (nb_may_leave_whole(take, rest) && emit_whole(rule, call, size, take.amount))
            return NIMBER_OK;
        for (int64_t smaller = 1; smaller <= splits; smaller++)
            if (nb_emit_cut(call, (nb_cut){take.amount, smaller, rest - smaller})) return NIMBER_OK;
    }
}

uint64_t nb_heap_least_moves(void *self, nimber_bytes key) {
    const nb_heap_rule *rule = &((nb_sequence *)self)->rule;
    int64_t size = nb_heap_size(key);
    uint64_t count = 0;
    for (size_t i = 0; rule->splits && fits(rule, i, size) && count < INT64_MAX; i++)
        count += (uint64_t)splits_of(rule, nb_take_at(rule, i), size);
    return count;
}

nimber_status nb_heap_moves_with_label(void *self, nimber_bytes key, nimber_bytes label,
                                       nimber_call *call) {
    const nb_heap_rule *rule = &((nb_sequence *)self)->rule;
    int64_t size = nb_heap_size(key);
    nb_cut cut = {0};
    bool is_cut = rule->is_subtraction
                      ? nb_state_integer(label, &cut.taken) && cut.taken >= 1 && cut.taken <= size
                      : nb_read_cut(label, size, &cut);
    if (!is_cut) return NIMBER_OK;
    bool allowed = false;
    if (rule->allows) NB_TRY(rule->allows(rule->data, cut.taken, call, &allowed));
    for (size_t i = 0; !rule->allows && fits(rule, i, cut.taken); i++) {
        nb_take take = nb_take_at(rule, i);
        if (take.amount < cut.taken) continue;
        allowed = cut.smaller == 0 ? nb_may_leave_whole(take, size - cut.taken)
                                   : cut.smaller <= splits_of(rule, take, size);
    }
    if (allowed && cut.smaller == 0) emit_whole(rule, call, size, cut.taken);
    if (allowed && cut.smaller > 0) nb_emit_cut(call, cut);
    return NIMBER_OK;
}

typedef struct hunt {
    const nb_sequence *sequence;
    const nimber_question *question;
    nimber_call *call;
    bool done;
} hunt;

/* Emits the cuts that have the value, with smaller heaps from `first` to `last`, and counts them.
 */
static nimber_status hunt_range(hunt *h, nb_cut first, int64_t last, int64_t *found) {
    *found = 0;
    for (nb_cut cut = first; cut.smaller <= last && !h->done; cut.smaller++, cut.larger--) {
        NB_TRY(nimber_poll(h->call));
        if ((nb_sequence_at(h->sequence, cut.smaller) ^ nb_sequence_at(h->sequence, cut.larger)) !=
            h->question->value)
            continue;
        ++*found;
        h->done = nb_emit_cut(h->call, cut) || h->question->first_only;
    }
    return NIMBER_OK;
}

/* Once both heaps are in the period, each round of it has the same splits to the value. */
static nimber_status hunt_splits(hunt *h, int64_t taken, int64_t rest, int64_t splits) {
    nimber_period period = h->sequence->period;
    int64_t start = period.start > 0 ? period.start : 1, end = start + period.length, found;
    if (!period.proved || splits < end)
        return hunt_range(h, (nb_cut){taken, 1, rest - 1}, splits, &found);
    NB_TRY(hunt_range(h, (nb_cut){taken, 1, rest - 1}, start - 1, &found));
    NB_TRY(hunt_range(h, (nb_cut){taken, start, rest - start}, end - 1, &found));
    if (found == 0 || h->done) return NIMBER_OK;
    int64_t rounds = (splits - start) / period.length;
    NB_TRY(nb_require_room_for_moves(h->call, (double)found * (double)rounds));
    return hunt_range(h, (nb_cut){taken, end, rest - end}, splits, &found);
}

nimber_status nb_heap_moves_to_value(void *self, const nimber_question *question,
                                     nimber_call *call) {
    if (question->misere) return NIMBER_DECLINED;
    nb_sequence *sequence = self;
    nb_heap_rule *rule = &sequence->rule;
    int64_t size = nb_heap_size(question->parts[question->moving]);
    NB_TRY(nb_sequence_reach(sequence, size, call));
    NB_TRY(nb_rule_learn(rule, SIZE_MAX, size, call));
    hunt h = {sequence, question, call, nb_sequence_at(sequence, size) == question->value};
    for (size_t i = 0; fits(rule, i, size) && !h.done; i++) {
        nb_take take = nb_take_at(rule, i);
        int64_t rest = size - take.amount;
        if (nb_may_leave_whole(take, rest) && nb_sequence_at(sequence, rest) == question->value)
            h.done = emit_whole(rule, call, size, take.amount) || question->first_only;
        NB_TRY(hunt_splits(&h, take.amount, rest, splits_of(rule, take, size)));
    }
    return NIMBER_OK;
}
