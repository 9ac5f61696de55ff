/* A map from pairs of values to numbers other than 0. */
#ifndef NB_PAIRS_H
#define NB_PAIRS_H

#include "base/context.h"
#include "rules/key.h"

typedef struct nb_pair {
    uint32_t a, b, answer;
} nb_pair;

typedef struct nb_pairs {
    nb_pair *slots;
    size_t capacity, count;
} nb_pairs;

/* A pair lies beside its reverse, which is often asked for next. */
static inline nb_pair *nb_pair_slot(const nb_pairs *pairs, uint32_t a, uint32_t b) {
    uint64_t both = a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
    size_t mask = pairs->capacity - 1, at = (size_t)(nb_mix(both) >> 32) & mask;
    while (pairs->slots[at].answer && (pairs->slots[at].a != a || pairs->slots[at].b != b))
        at = (at + 1) & mask;
    return &pairs->slots[at];
}

/* 0 if the pair is not there. */
static inline uint32_t nb_pairs_get(const nb_pairs *pairs, uint32_t a, uint32_t b) {
    return pairs->slots ? nb_pair_slot(pairs, a, b)->answer : 0;
}

nimber_status nb_pairs_put(nimber_context *context, nb_pairs *pairs, nb_pair pair);
void nb_pairs_free(nimber_context *context, nb_pairs *pairs);

#endif
