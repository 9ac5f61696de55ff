/* Numbers in fixed point. The lowest two bits of a fraction are spare, so that there is room
   between any two numbers, and a result that needs them does not fit. */
#ifndef NB_DYADIC_H
#define NB_DYADIC_H

#include "nimber/partisan.h"

enum { NB_DYADIC_BITS = 62 };

static inline bool nb_dyadic_less(nimber_dyadic a, nimber_dyadic b) {
    return a.whole < b.whole || (a.whole == b.whole && a.fraction < b.fraction);
}

static inline bool nb_dyadic_equal(nimber_dyadic a, nimber_dyadic b) {
    return a.whole == b.whole && a.fraction == b.fraction;
}

static inline nimber_dyadic nb_dyadic_sum(nimber_dyadic a, nimber_dyadic b) {
    uint64_t fraction = a.fraction + b.fraction;
    return (nimber_dyadic){a.whole + b.whole + (fraction < a.fraction), fraction};
}

static inline nimber_dyadic nb_dyadic_negative(nimber_dyadic a) {
    return (nimber_dyadic){-a.whole - (a.fraction != 0), -a.fraction};
}

static inline bool nb_dyadic_fits(nimber_dyadic a) {
    const int64_t bound = INT64_C(1) << NB_DYADIC_BITS;
    return a.whole < bound && nb_dyadic_less((nimber_dyadic){-bound, 0}, a) && a.fraction % 4 == 0;
}

/* The simplest number from `low` to `high`, both included. */
static inline nimber_dyadic nb_simplest(nimber_dyadic low, nimber_dyadic high) {
    bool is_negative = high.whole < 0;
    nimber_dyadic near = is_negative ? nb_dyadic_negative(high) : low;
    nimber_dyadic far = is_negative ? nb_dyadic_negative(low) : high;
    if (near.whole < 0) return (nimber_dyadic){0, 0};
    nimber_dyadic simplest = {near.whole + (near.fraction != 0), 0};
    if (nb_dyadic_less(far, simplest)) {
        int bit = 63 - __builtin_clzll((near.fraction - 1) ^ far.fraction);
        simplest = (nimber_dyadic){far.whole, far.fraction >> bit << bit};
    }
    return is_negative ? nb_dyadic_negative(simplest) : simplest;
}

#endif
