#include "games/heap/splits/triples.h"

#include "games/heap/splits/splitting.h"
#include "theory/arrays.h"

/* To XOR every member of a set with v, the words trade places by v / 64, and the bits in each word
   by v % 64. Sets gather in one row for each v % 64, so that bits move once for them all. */
enum { ROWS = 64 };

nb_triples nb_triples_new(nimber_context *context) {
    return (nb_triples){{.context = context}, {.context = context}, {.context = context}};
}

void nb_triples_clear(nb_triples *triples) {
    nimber_buffer_free(&triples->pairs);
    nimber_buffer_free(&triples->ends);
    nimber_buffer_free(&triples->rows);
}

size_t nb_triples_bytes(const nb_triples *triples) {
    return triples->pairs.capacity + triples->ends.capacity + triples->rows.capacity;
}

static nimber_status add_pairs(nb_triples *triples, const nb_column *values, size_t words) {
    size_t total = NB_COUNT(size_t, triples->ends), start = NB_COUNT(uint64_t, triples->pairs);
    NB_TRY(nb_reserve(&triples->ends, sizeof(size_t)));
    NB_TRY(nb_pad(&triples->pairs, (start + words) * sizeof(uint64_t), 0));
    uint64_t *set = NB_ITEMS(uint64_t, triples->pairs) + start;
    for (size_t smaller = 1; smaller <= total / 2; smaller++)
        nb_add_bit(set, nb_column_at(values, smaller) ^ nb_column_at(values, total - smaller));
    while (words > 0 && set[words - 1] == 0) words--;
    size_t end = start + words;
    triples->pairs.size = end * sizeof *set;
    return nb_push(&triples->ends, &end, sizeof end);
}

/* Gathers the values of two heaps with this total, which is not 0, beside a heap of this value. */
static inline void gather(const nb_triples *triples, size_t words, size_t total, uint32_t beside) {
    const size_t *ends = NB_ITEMS(size_t, triples->ends);
    const uint64_t *restrict set = NB_ITEMS(uint64_t, triples->pairs) + ends[total - 1];
    uint64_t *restrict row = NB_ITEMS(uint64_t, triples->rows) + beside % ROWS * words;
    for (size_t i = 0, count = ends[total] - ends[total - 1]; i < count; i++)
        row[i ^ beside / ROWS] |= set[i];
}

/* Leaves the whole set in row 0. */
static void fold(uint64_t *rows, size_t words) {
    uint64_t low = UINT32_MAX;
    for (size_t half = ROWS / 2; half > 0; half /= 2, low ^= low << half)
        for (size_t i = 0; i < half * words; i++) {
            uint64_t bits = rows[half * words + i];
            rows[i] |= (bits & low) << half | (bits >> half & low);
        }
}

nimber_status nb_triples_next(nb_triples *triples, const nb_heap_rule *rule,
                              const nb_column *values, nimber_call *call, uint32_t *value,
                              uint64_t *work) {
    size_t size = values->count, words = (nb_column_span(values) + 63) / 64;
    while (NB_COUNT(size_t, triples->ends) <= size) {
        NB_TRY(nimber_poll(call));
        NB_TRY(add_pairs(triples, values, words));
    }
    NB_TRY(nb_set_zeros(&triples->rows, ROWS * words * sizeof(uint64_t)));
    uint64_t *set = NB_ITEMS(uint64_t, triples->rows);
    for (size_t i = 0; i < nb_take_count(rule) && nb_take_at(rule, i).amount <= (int64_t)size;
         i++) {
        nb_take take = nb_take_at(rule, i);
        size_t rest = size - (size_t)take.amount;
        if (nb_may_leave_whole(take, (int64_t)rest)) nb_add_bit(set, nb_column_at(values, rest));
        if (take.leaves & NB_LEAVES_TWO && rest > 0) gather(triples, words, rest, 0);
        if (!(take.leaves & NB_LEAVES_THREE)) continue;
        for (size_t smallest = 1; smallest <= rest / 3; smallest++)
            gather(triples, words, rest - smallest, nb_column_at(values, smallest));
        *work += rest * (2 + words);
    }
    *work += 2 * size + ROWS * words;
    fold(set, words);
    size_t full = 0;
    while (full < words && set[full] == UINT64_MAX) full++;
    *value = (uint32_t)(64 * full) + (full < words ? (uint32_t)__builtin_ctzll(~set[full]) : 0);
    if (*value <= NB_LARGEST_SPLITTING_VALUE) return NIMBER_OK;
    return nb_fail_limit(values->context, NIMBER_LIMIT_SIZE,
                         "heap %zu has a Grundy value past the limit of %d", size,
                         NB_LARGEST_SPLITTING_VALUE);
}
