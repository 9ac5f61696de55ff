#include "games/heap/moves.h"

#include "games/heap/cut.h"
#include "games/heap/game.h"

static bool emit_whole(const nb_heap_rule *rule, nimber_call *call, int64_t size, int64_t taken) {
    return rule->is_subtraction ? nb_emit_take(call, size, taken)
                                : nb_emit_cut(call, (nb_cut){taken, 0, size - taken});
}

static int64_t splits_of(const nb_heap_rule *rule, nb_take take, int64_t size) {
    return take.leaves & NB_LEAVES_TWO ? nb_split_count(rule, size - take.amount) : 0;
}

static bool emit_triples(nimber_call *call, int64_t taken, int64_t rest) {
    for (int64_t smallest = 1; smallest <= rest / 3; smallest++)
        for (int64_t middle = smallest; middle <= (rest - smallest) / 2; middle++)
            if (nb_emit_triple(call, smallest, (nb_cut){taken, middle, rest - smallest - middle}))
                return true;
    return false;
}

/* There are about rest^2 / 12 ways, and no fewer than this. */
static uint64_t least_triples(nb_take take, int64_t size) {
    uint64_t quarter = (uint64_t)(size - take.amount) / 4;
    if (quarter > INT32_MAX) quarter = INT32_MAX;
    return take.leaves & NB_LEAVES_THREE ? quarter * quarter : 0;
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
    nb_heap_rule *rule = &((nb_heap_game *)self)->sequence.rule;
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
        if (take.leaves & NB_LEAVES_THREE && emit_triples(call, take.amount, rest))
            return NIMBER_OK;
    }
}

uint64_t nb_heap_least_moves(void *self, nimber_bytes key) {
    const nb_heap_rule *rule = &((nb_heap_game *)self)->sequence.rule;
    int64_t size = nb_heap_size(key);
    uint64_t count = 0;
    for (size_t i = 0; rule->splits && fits(rule, i, size) && count < INT64_MAX; i++)
        count += (uint64_t)splits_of(rule, nb_take_at(rule, i), size) +
                 least_triples(nb_take_at(rule, i), size);
    return count;
}

nimber_status nb_heap_moves_with_label(void *self, nimber_bytes key, nimber_bytes label,
                                       nimber_call *call) {
    const nb_heap_rule *rule = &((nb_heap_game *)self)->sequence.rule;
    int64_t size = nb_heap_size(key);
    nb_cut cut = {0};
    int64_t smallest;
    if (nb_read_triple(label, size, &smallest, &cut)) {
        for (size_t i = 0; fits(rule, i, cut.taken); i++)
            if (nb_take_at(rule, i).amount == cut.taken &&
                nb_take_at(rule, i).leaves & NB_LEAVES_THREE)
                nb_emit_triple(call, smallest, cut);
        return NIMBER_OK;
    }
    cut = (nb_cut){0};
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

/* Looks for the options of one heap that have a value or, under misère play, that lose. */
typedef struct hunt {
    const nb_sequence *sequence;
    const nimber_question *question;
    nimber_call *call;
    const nb_monoid *quotient; /* under misère play */
    size_t others;             /* the element of the other parts */
    nimber_period period;
    int64_t smallest; /* of three heaps, or 0 where the cuts leave two */
    bool done;
} hunt;

static bool is_wanted(const hunt *h, int64_t smaller, int64_t larger) {
    const int64_t heaps[] = {h->smallest, smaller, larger};
    size_t sum = h->others;
    for (size_t i = 0; i < 3; i++)
        sum = h->quotient ? nb_times(h->quotient, sum, nb_element_of(h->quotient, heaps[i]))
                          : sum ^ nb_sequence_at(h->sequence, (uint64_t)heaps[i]);
    return h->quotient ? nb_is_losing(h->quotient, sum) : sum == h->question->value;
}

/* Emits the wanted cuts, with smaller heaps from `first` to `last`, and counts them. */
static nimber_status hunt_range(hunt *h, nb_cut first, int64_t last, int64_t *found) {
    for (nb_cut cut = first; cut.smaller <= last && !h->done; cut.smaller++, cut.larger--) {
        NB_TRY(nimber_poll(h->call));
        if (!is_wanted(h, cut.smaller, cut.larger)) continue;
        ++*found;
        h->done =
            h->smallest ? nb_emit_triple(h->call, h->smallest, cut) : nb_emit_cut(h->call, cut);
        h->done |= h->question->first_only;
    }
    return NIMBER_OK;
}

/* Once both heaps are in the period, each round of it has the same wanted splits. */
static nimber_status hunt_splits(hunt *h, int64_t taken, int64_t rest, int64_t splits,
                                 int64_t *found) {
    int64_t least = h->smallest > 0 ? h->smallest : 1, in_round = 0;
    int64_t start = h->period.start > least ? h->period.start : least;
    int64_t end = start + h->period.length;
    if (!h->period.proved || splits < end)
        return hunt_range(h, (nb_cut){taken, least, rest - least}, splits, found);
    NB_TRY(hunt_range(h, (nb_cut){taken, least, rest - least}, start - 1, found));
    NB_TRY(hunt_range(h, (nb_cut){taken, start, rest - start}, end - 1, &in_round));
    *found += in_round;
    if (in_round == 0 || h->done) return NIMBER_OK;
    int64_t rounds = (splits - start) / h->period.length;
    NB_TRY(nb_require_room_for_moves(h->call, (double)in_round * (double)rounds));
    return hunt_range(h, (nb_cut){taken, end, rest - end}, splits, found);
}

/* If the smallest heap of a wanted move is in a later round, one in the first round would do. */
static nimber_status hunt_triples(hunt *h, int64_t taken, int64_t rest) {
    int64_t start = h->period.start > 0 ? h->period.start : 1, found = 0;
    for (h->smallest = 1; h->smallest <= rest / 3 && !h->done; h->smallest++) {
        if (h->smallest == start) found = 0;
        if (h->period.proved && h->smallest == start + h->period.length && found == 0) break;
        NB_TRY(hunt_splits(h, taken, rest - h->smallest, (rest - h->smallest) / 2, &found));
    }
    h->smallest = 0;
    return NIMBER_OK;
}

static nimber_status prepare_hunt(hunt *h, nb_heap_game *game, int64_t size) {
    const nimber_question *question = h->question;
    if (!question->misere) {
        NB_TRY(nb_sequence_reach(&game->sequence, size, h->call));
        h->period = game->sequence.period;
        h->done = nb_sequence_at(&game->sequence, (uint64_t)size) == question->value;
        return NIMBER_OK;
    }
    NB_TRY(nb_quotients_cover(&game->quotients, question, h->call, &h->quotient));
    h->period = h->quotient->period;
    h->others = nb_element_of_parts(h->quotient, question, question->moving);
    h->done = is_wanted(h, 0, size);
    return NIMBER_OK;
}

nimber_status nb_heap_moves_to_value(void *self, const nimber_question *question,
                                     nimber_call *call) {
    nb_heap_game *game = self;
    nb_heap_rule *rule = &game->sequence.rule;
    int64_t size = nb_heap_size(question->parts[question->moving]);
    hunt h = {.sequence = &game->sequence, .question = question, .call = call};
    NB_TRY(prepare_hunt(&h, game, size));
    NB_TRY(nb_rule_learn(rule, SIZE_MAX, size, call));
    for (size_t i = 0; fits(rule, i, size) && !h.done; i++) {
        nb_take take = nb_take_at(rule, i);
        int64_t rest = size - take.amount;
        if (nb_may_leave_whole(take, rest) && is_wanted(&h, 0, rest))
            h.done = emit_whole(rule, call, size, take.amount) || question->first_only;
        NB_TRY(hunt_splits(&h, take.amount, rest, splits_of(rule, take, size), &(int64_t){0}));
        if (take.leaves & NB_LEAVES_THREE) NB_TRY(hunt_triples(&h, take.amount, rest));
    }
    return NIMBER_OK;
}
