/* All expressions over some leaves, shortest first. Of those that agree on a sample of the rows,
   only the first is kept. */
#ifndef NB_LUA_TERMS_H
#define NB_LUA_TERMS_H

#include <string.h>

#include "base/shorthand.h"
#include "binding/formulas/operators.h"
#include "nimber.h"

enum { NB_SAMPLE = 32, NB_LONGEST_TERM = 24, NB_SPARE_TERMS = 8 };
#define NB_NO_TERM UINT32_MAX

typedef struct nb_term {
    uint16_t op, size;
    uint32_t operands[3]; /* earlier terms; a leaf has its number first */
} nb_term;

/* A term's values on the sample, which is the first rows. */
typedef struct nb_sample {
    int32_t at[NB_SAMPLE];
} nb_sample;

typedef struct nb_terms {
    size_t rows, leaves;        /* there are at least NB_SAMPLE rows */
    const int32_t *leaf_values; /* leaf by leaf, each with all the rows */
    const int32_t *leaf_sizes;
    uint32_t count, capacity;
    nb_term *terms; /* with NB_SPARE_TERMS more past the capacity, for the caller */
    nb_sample *samples;
    uint32_t *slots, slot_mask; /* a hash table by sample */
    uint32_t first_of_size[NB_LONGEST_TERM + 2];
    double deadline; /* by nimber_now */
    unsigned polls;
    void *block;
    size_t bytes;
} nb_terms;

/* The leaves, the capacity and the deadline must be set. It must be freed after a failure too. */
nimber_status nb_terms_fill(nb_terms *self, nimber_context *context, nimber_call *call);
void nb_terms_free(nb_terms *self, nimber_context *context);

/* As nimber_poll, and NIMBER_PAUSED once the deadline has passed. */
static inline nimber_status nb_terms_poll(nb_terms *self, nimber_call *call) {
    return ++self->polls % 256 == 0 && nimber_now() > self->deadline ? NIMBER_PAUSED
                                                                     : nimber_poll(call);
}

uint32_t nb_sample_hash(const nb_sample *sample);

/* The term with these values, or NB_NO_TERM. */
uint32_t nb_terms_find(const nb_terms *self, const nb_sample *sample);

/* The term's value in any row, or NB_UNDEFINED. */
int32_t nb_terms_evaluate(const nb_terms *self, uint32_t term, size_t row);

#endif
