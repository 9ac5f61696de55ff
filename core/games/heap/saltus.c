/* With period p and saltus s, heap a + pq should have the value G(a) + sq. That is so for all q if,
   for every heap r + pQ, those values give an option of each lower value and none of the same.
   Whether some option has the value v is a matter of sums and XORs of the q's, so an automaton can
   tell from the bits of Q and v, lowest first. Its states are finitely many, and all are checked.
 */
#include "games/heap/saltus.h"

#include <stdlib.h>

#include "memo/memo.h"
#include "theory/arrays.h"

enum { MOST_WORK = 1 << 24, LARGEST_CARRY = 1 << 13 };
enum { LOWER, EQUAL, HIGHER };

/* One guess at an option. Each heap is twice the carry of its value, plus 1 if it has a q. */
typedef struct guess {
    uint16_t rounds; /* the carry of the sum of the q's, which must come to Q */
    uint16_t heaps[3];
} guess;

/* A state is this, followed by the guesses that still fit, in order. */
typedef struct state_head {
    uint32_t carry;      /* of the value of heap r + pQ */
    uint32_t comparison; /* of the bits of v so far with that value's */
} state_head;

typedef struct proof {
    const nb_heap_rule *rule;
    const int64_t *values;
    int64_t start, length, saltus;
    nb_query *query;
    nb_memo *seen;
    nimber_buffer next; /* the state that is being made */
    nimber_buffer current;
    nimber_buffer waiting; /* states, each followed by its size */
    uint64_t work;
    bool is_refuted;
} proof;

static bool has_failed(const proof *p) {
    return p->is_refuted || p->work > MOST_WORK;
}

static void order_pair(uint16_t *a, uint16_t *b) {
    uint16_t least = *a < *b ? *a : *b;
    *b ^= *a ^ least;
    *a = least;
}

static nimber_status add_guess(proof *p, guess made) {
    order_pair(&made.heaps[0], &made.heaps[1]);
    order_pair(&made.heaps[1], &made.heaps[2]);
    order_pair(&made.heaps[0], &made.heaps[1]);
    return ++p->work > MOST_WORK ? NIMBER_OK : nb_push(&p->next, &made, sizeof made);
}

static int compare_guesses(const void *left, const void *right) {
    return memcmp(left, right, sizeof(guess));
}

static nimber_status begin_state(proof *p, state_head head) {
    p->next.size = 0;
    NB_TRY(nb_poll(p->query));
    return nb_push(&p->next, &head, sizeof head);
}

/* Checks the state as one where Q and v have no more bits, and queues it if it is new. */
static nimber_status end_state(proof *p) {
    if (has_failed(p)) return NIMBER_OK;
    state_head head = *NB_ITEMS(state_head, p->next);
    guess *guesses = (guess *)(NB_ITEMS(state_head, p->next) + 1);
    size_t given = (p->next.size - sizeof head) / sizeof *guesses, count = 0;
    bool is_option = false;
    qsort(guesses, given, sizeof *guesses, compare_guesses);
    for (size_t i = 0; i < given; i++) {
        const uint16_t *heaps = guesses[i].heaps;
        is_option |= guesses[i].rounds == 0 && (heaps[0] ^ heaps[1] ^ heaps[2]) / 2 == 0;
        if (count == 0 || compare_guesses(&guesses[i], &guesses[count - 1]) != 0)
            guesses[count++] = guesses[i];
    }
    uint32_t comparison = head.carry > 0 ? LOWER : head.comparison;
    p->is_refuted = comparison == (is_option ? EQUAL : LOWER);
    size_t size = p->next.size = sizeof head + count * sizeof *guesses;
    if (nb_memo_find(p->seen, nb_buffer_bytes(&p->next))) return NIMBER_OK;
    NB_TRY(nb_memo_set(p->seen, nb_buffer_bytes(&p->next), 1));
    NB_TRY(nb_push(&p->waiting, p->next.data, size));
    return nb_push(&p->waiting, &size, sizeof size);
}

static uint16_t first_heap(const proof *p, int64_t size) {
    return (uint16_t)(2 * p->values[size] + (size >= p->start));
}

/* Adds the guesses that have `left` more heaps of at least `least` tokens, where `excess` is what
   the amount and the heaps so far have over r. */
static nimber_status guess_heaps(proof *p, guess made, size_t left, int64_t least, int64_t excess) {
    if (left == 0) {
        made.rounds = (uint16_t)(excess / p->length);
        return excess >= 0 ? add_guess(p, made) : NIMBER_OK;
    }
    int64_t step = left == 1 ? p->length : 1, size = least;
    if (left == 1) size += (step - (excess + size) % step) % step;
    for (; size < p->start + p->length && !has_failed(p); size += step) {
        made.heaps[left - 1] = first_heap(p, size);
        NB_TRY(guess_heaps(p, made, left - 1, size, excess + size));
    }
    return nb_poll(p->query);
}

static nimber_status add_first_state(proof *p, int64_t heap) {
    NB_TRY(begin_state(p, (state_head){(uint32_t)p->values[heap], EQUAL}));
    for (size_t i = 0; i < nb_take_count(p->rule); i++) {
        nb_take take = nb_take_at(p->rule, i);
        for (size_t heaps = 1; heaps <= 3; heaps++)
            if (take.leaves >> heaps & 1)
                NB_TRY(guess_heaps(p, (guess){0}, heaps, 1, take.amount - heap));
    }
    return end_state(p);
}

static nimber_status follow_guess(proof *p, guess from, unsigned round_bit, unsigned value_bit) {
    for (unsigned bits = 0; bits < 8; bits++) {
        guess to = from;
        unsigned value = 0, lacking = 0;
        for (size_t i = 0; i < 3; i++) {
            unsigned bit = bits >> i & 1, sum = from.heaps[i] / 2 + bit * (unsigned)p->saltus;
            lacking |= bit & ~(unsigned)from.heaps[i];
            value ^= sum;
            to.rounds += bit;
            to.heaps[i] = (uint16_t)((sum & ~1U) | (from.heaps[i] & 1));
        }
        if (lacking || value % 2 != value_bit || to.rounds % 2 != round_bit) continue;
        to.rounds /= 2;
        NB_TRY(add_guess(p, to));
    }
    return NIMBER_OK;
}

static nimber_status follow_state(proof *p, unsigned round_bit, unsigned value_bit) {
    state_head head = *NB_ITEMS(state_head, p->current);
    const guess *guesses = (guess *)(NB_ITEMS(state_head, p->current) + 1);
    head.carry += round_bit * (uint32_t)p->saltus;
    if (head.carry % 2 != value_bit) head.comparison = value_bit ? HIGHER : LOWER;
    head.carry /= 2;
    NB_TRY(begin_state(p, head));
    for (size_t i = 0; i < (p->current.size - sizeof head) / sizeof *guesses; i++)
        NB_TRY(follow_guess(p, guesses[i], round_bit, value_bit));
    return end_state(p);
}

static nimber_status check_states(proof *p) {
    for (int64_t heap = p->start; heap < p->start + p->length && !has_failed(p); heap++)
        NB_TRY(add_first_state(p, heap));
    while (p->waiting.size > 0 && !has_failed(p)) {
        size_t size;
        memcpy(&size, p->waiting.data + p->waiting.size - sizeof size, sizeof size);
        p->waiting.size -= sizeof size + size;
        p->current.size = 0;
        NB_TRY(nb_push(&p->current, p->waiting.data + p->waiting.size, size));
        for (unsigned bits = 0; bits < 4; bits++) NB_TRY(follow_state(p, bits / 2, bits % 2));
    }
    return NIMBER_OK;
}

nimber_status nb_prove_saltus(const nb_heap_rule *rule, const int64_t *values, size_t count,
                              nb_query *query, nimber_period *period) {
    /* From here on no move takes a whole heap. */
    int64_t start = (int64_t)nb_most_taken(rule) + 1;
    if (start < period->start) start = period->start;
    int64_t end = start + period->length, saltus = period->saltus;
    if (end > (int64_t)count || end > LARGEST_CARRY || saltus < 1 || saltus > LARGEST_CARRY)
        return NIMBER_OK;
    for (int64_t heap = 0; heap < end; heap++)
        if (values[heap] > LARGEST_CARRY) return NIMBER_OK;
    nimber_buffer empty = {.context = query->context};
    proof p = {rule,          values,           start,           period->length, saltus, query,
               .next = empty, .current = empty, .waiting = empty};
    p.seen = nb_memo_new(query->context, NULL, false);
    nimber_status status = p.seen ? check_states(&p) : NIMBER_LIMIT;
    nb_memo_free(p.seen);
    nimber_buffer_free(&p.next);
    nimber_buffer_free(&p.current);
    nimber_buffer_free(&p.waiting);
    period->proved = status == NIMBER_OK && !has_failed(&p);
    return status;
}
