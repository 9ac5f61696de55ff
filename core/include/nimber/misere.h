/* Misère theory: canonical forms, the genus, and quotients. These functions treat every position
   as under misère play, and need games with Grundy values. `limits` may be null. */
#ifndef NIMBER_MISERE_H
#define NIMBER_MISERE_H

#include "position.h"

/* --- Canonical forms -------------------------------------------------------------------------- */

#define NIMBER_MAX_BIRTHDAY 2000

/* A collection that holds each form once, so that equal games have equal numbers in it. */
typedef struct nimber_forms nimber_forms;
typedef uint32_t nimber_form; /* 0 is the game without moves */

typedef struct nimber_form_facts {
    const nimber_form *options;
    size_t option_count;
    uint32_t birthday;
    uint32_t value; /* the Grundy value under normal play */
    /* The misère Grundy values of the game with 0, 1, 2, ... Nim heaps of 2 beside it. This is the
       shortest list whose last two entries alternate for ever. */
    const uint32_t *exponents;
    size_t exponent_count;
    bool is_nim_heap, is_tame, is_restive, is_restless;
} nimber_form_facts;

NIMBER_API nimber_status nimber_forms_new(nimber_context *context, nimber_forms **forms);
NIMBER_API void nimber_forms_free(nimber_forms *forms);

NIMBER_API nimber_status nimber_misere_form(nimber_forms *forms, const nimber_position *position,
                                            const nimber_limits *limits, nimber_form *form);
NIMBER_API nimber_status nimber_form_add(nimber_forms *forms, nimber_form left, nimber_form right,
                                         const nimber_limits *limits, nimber_form *sum);

/* The arrays last until the collection is next added to. */
NIMBER_API nimber_status nimber_form_describe(const nimber_forms *forms, nimber_form form,
                                              nimber_form_facts *facts);

/* --- Quotients -------------------------------------------------------------------------------- */

#define NIMBER_DEFAULT_ORDER 4096
#define NIMBER_MAX_ORDER 65000

/* A commutative monoid. Its elements are numbered from 0, which is the identity. */
typedef struct nimber_quotient nimber_quotient;

typedef struct nimber_quotient_facts {
    size_t order;
    size_t generators;
    size_t heaps; /* how many heaps from 0 up, or given positions, have their elements listed */
    nimber_period period; /* of the heaps' elements */
} nimber_quotient_facts;

/* The quotient of all sums of these positions and their followers. It fails with NIMBER_LIMIT if
   there are more than `most_order` elements; 0 stands for NIMBER_DEFAULT_ORDER. For the heaps of a
   game, nimber/heap.h has nimber_find_quotient. */
NIMBER_API nimber_status nimber_quotient_new(const nimber_position *const *positions, size_t count,
                                             size_t most_order, const nimber_limits *limits,
                                             nimber_quotient **quotient);
NIMBER_API void nimber_quotient_free(nimber_quotient *quotient);

NIMBER_API nimber_quotient_facts nimber_quotient_describe(const nimber_quotient *quotient);

/* Given a number that is out of range, these return SIZE_MAX or false. */
NIMBER_API size_t nimber_quotient_heap(const nimber_quotient *quotient, size_t index);
NIMBER_API size_t nimber_quotient_generator(const nimber_quotient *quotient, size_t index);
NIMBER_API size_t nimber_quotient_product(const nimber_quotient *quotient, size_t a, size_t b);
NIMBER_API bool nimber_quotient_is_losing(const nimber_quotient *quotient, size_t element);

/* Fails with NIMBER_ARGUMENT if the quotient does not cover a part of the position. */
NIMBER_API nimber_status nimber_quotient_element(const nimber_quotient *quotient,
                                                 const nimber_position *position,
                                                 const nimber_limits *limits, size_t *element);

#endif
