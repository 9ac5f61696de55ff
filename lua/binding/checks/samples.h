/* The states that are to be judged once a query's search is over. */
#ifndef NB_LUA_SAMPLES_H
#define NB_LUA_SAMPLES_H

#include "binding/host.h"

typedef struct nb_sample {
    unsigned tests;
    nimber_buffer key, argument; /* the key is empty if there was no memory for it */
} nb_sample;

typedef struct nb_samples {
    nimber_buffer kept;
    uint64_t offered;
    uint32_t seed;
} nb_samples;

/* A fixed sequence, which keeps a sample from falling in step with a pattern in the game. */
static inline uint64_t nb_draw_below(uint32_t *seed, uint64_t bound) {
    *seed = *seed * 1664525U + 1013904223U;
    return (*seed >> 8) % bound;
}

/* The first few are kept, and each of the others has the same chance of a place. */
void nb_samples_offer(nb_samples *samples, unsigned tests, nimber_bytes key, nimber_bytes argument);

void nb_samples_drop(nb_samples *samples);

#endif
