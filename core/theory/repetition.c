#include "theory/repetition.h"

#include <string.h>

enum { FIRST_PROBE = 128, PROBE_GROWTH = 32, SHORTEST_EVIDENCE = 3 };

static bool same_terms(nb_terms terms, size_t a, size_t b, size_t count) {
    return memcmp(terms.bytes + a * terms.width, terms.bytes + b * terms.width,
                  count * terms.width) == 0;
}

/* The longest shift, up to `most`, at which the last `length` terms recur; or 0. */
static size_t longest_shift(nb_terms terms, size_t length, size_t most) {
    size_t width = terms.width, size = length * width;
    const uint8_t *tail = terms.bytes + terms.count * width - size;
    for (const uint8_t *from = tail - most * width; from < tail;) {
        const uint8_t *copy = memmem(from, (size_t)(tail - from) + size - width, tail, size);
        if (!copy) break;
        if ((size_t)(tail - copy) % width == 0) return (size_t)(tail - copy) / width;
        from = copy + 1;
    }
    return 0;
}

/* Every period of a cycle is a multiple of the least, so its prime factors can go one by one. */
static size_t least_period(nb_terms terms, size_t start, size_t period) {
    for (size_t rest = period, factor = 2; rest > 1; factor++) {
        if (factor > rest / factor) factor = rest;
        for (; rest % factor == 0; rest /= factor)
            if (same_terms(terms, start, start + period / factor, period - period / factor))
                period /= factor;
    }
    return period;
}

nimber_period nb_find_repetition(nb_terms terms, size_t tail, size_t earliest) {
    nimber_period period = {.heaps = (int64_t)terms.count - 1};
    if (tail <= earliest || tail >= terms.count) return period;
    /* Short probes are cheap, and rule out most sequences and most shifts. */
    size_t length = terms.count - tail, shift = tail - earliest;
    for (size_t probe = FIRST_PROBE; probe < length; probe *= PROBE_GROWTH)
        shift = longest_shift(terms, probe, shift);
    shift = longest_shift(terms, length, shift);
    if (shift == 0) return period;

    size_t start = tail - shift, least = least_period(terms, start, shift);
    while (start > 0 && same_terms(terms, start - 1, start - 1 + least, 1)) start--;
    period.start = (int64_t)start;
    period.length = (int64_t)least;
    return period;
}

nimber_period nb_find_pattern(nb_terms terms) {
    size_t half = terms.count / 2;
    return nb_find_repetition(terms, terms.count - half < SHORTEST_EVIDENCE ? 0 : half, 0);
}

nimber_period nimber_find_pattern(const int64_t *values, size_t count) {
    return nb_find_pattern((nb_terms){(const uint8_t *)values, count, sizeof *values});
}
