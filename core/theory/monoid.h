/* A misère quotient as tables. Element 0 is the identity, and each other is an earlier element
   times a generator. They are numbered by the power of the last generator, then of the one before,
   and so on, so the numbers depend only on the game. */
#ifndef NB_MONOID_H
#define NB_MONOID_H

#include "base/query.h"
#include "nimber/rules.h"

typedef struct nb_element {
    uint16_t parent, generator;
    bool is_losing;
} nb_element;

typedef struct nb_monoid {
    nimber_buffer elements;
    nimber_buffer generators; /* uint32_t: the first component that has each as its element */
    nimber_buffer products;   /* uint16_t, a row for each element */
    nimber_buffer components; /* uint16_t: the element of each */
    nimber_period period;     /* of those, where they are the heaps 0, 1, 2, ... */
} nb_monoid;

nb_monoid nb_monoid_new(nimber_context *context);
void nb_monoid_free(nb_monoid *monoid);
size_t nb_monoid_bytes(const nb_monoid *monoid);

/* `copy` must be new. */
nimber_status nb_monoid_copy(const nb_monoid *monoid, nb_monoid *copy);

/* Fills in the products. `actions` has a row for each generator: its product with each element. */
nimber_status nb_monoid_multiply(nb_monoid *monoid, const uint16_t *actions, nb_query *query);

/* To and from an encoded state, without the period. Reading returns NIMBER_STORAGE, without a
   message, if the state is malformed, and needs a new monoid. */
void nb_monoid_write(const nb_monoid *monoid, nimber_buffer *state);
nimber_status nb_monoid_read(nb_monoid *monoid, nimber_bytes state, nb_query *query);

static inline size_t nb_monoid_order(const nb_monoid *monoid) {
    return NB_COUNT(nb_element, monoid->elements);
}

static inline size_t nb_monoid_count(const nb_monoid *monoid) {
    return NB_COUNT(uint16_t, monoid->components);
}

static inline uint16_t nb_times(const nb_monoid *monoid, size_t a, size_t b) {
    return NB_ITEMS(uint16_t, monoid->products)[a * nb_monoid_order(monoid) + b];
}

static inline bool nb_is_losing(const nb_monoid *monoid, size_t element) {
    return NB_ITEMS(nb_element, monoid->elements)[element].is_losing;
}

static inline bool nb_monoid_covers(const nb_monoid *monoid, int64_t component) {
    return monoid->period.proved || (uint64_t)component < nb_monoid_count(monoid);
}

static inline uint16_t nb_element_of(const nb_monoid *monoid, int64_t component) {
    const nimber_period *period = &monoid->period;
    if ((uint64_t)component >= nb_monoid_count(monoid))
        component = period->start + (component - period->start) % period->length;
    return NB_ITEMS(uint16_t, monoid->components)[component];
}

static inline uint16_t nb_generator_at(const nb_monoid *monoid, size_t index) {
    return nb_element_of(monoid, NB_ITEMS(uint32_t, monoid->generators)[index]);
}

#endif
