/* Finding where a sequence of values repeats, in linear time and no extra memory. */
#ifndef NB_REPETITION_H
#define NB_REPETITION_H

#include "nimber/host.h"

/* The values of the heaps 0..count-1, each `width` bytes. */
typedef struct nb_terms {
    const uint8_t *bytes;
    size_t count, width;
} nb_terms;

/* Looks for an earlier copy of the terms from `tail` to the end that starts at `earliest` or later.
   If there is one, gives the least period of the sequence that would go on copying itself. */
nimber_period nb_find_repetition(nb_terms terms, size_t tail, size_t earliest);

/* A period that the whole second half of the terms keeps to. */
nimber_period nb_find_pattern(nb_terms terms);

#endif
