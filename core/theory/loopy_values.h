/* The Smith-Fraenkel value of a position of a loopy game without `result`. */
#ifndef NB_LOOPY_VALUES_H
#define NB_LOOPY_VALUES_H

#include "values/kind.h"

#define NB_INFINITE UINT32_MAX

typedef struct nb_loopy_value {
    uint32_t value;
    /* Of a finite value: every move to a higher or infinite one has a reply that comes back to this
       value at a lower rank. It depends only on the position. */
    uint32_t rank;
} nb_loopy_value;

/* Its facts are whole values, which only the method in loopy_values.c finds. */
extern const nb_kind nb_loopy_kind;

static inline nb_loopy_value nb_loopy_value_of(uint64_t fact) {
    return (nb_loopy_value){(uint32_t)fact, (uint32_t)(fact >> 32) - 1};
}

#endif
