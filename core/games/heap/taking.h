/* The next Grundy value of a game whose moves never split a heap. */
#ifndef NB_HEAP_TAKING_H
#define NB_HEAP_TAKING_H

#include "games/heap/column.h"
#include "games/heap/rule.h"

typedef struct nb_taking {
    nimber_buffer seen; /* a byte for each value */
} nb_taking;

static inline nb_taking nb_taking_new(nimber_context *context) {
    return (nb_taking){.seen.context = context};
}

static inline void nb_taking_clear(nb_taking *taking) {
    nimber_buffer_free(&taking->seen);
}

static inline size_t nb_taking_bytes(const nb_taking *taking) {
    return taking->seen.capacity;
}

/* Gives the value of the heap after the column's last, and adds to *work. */
nimber_status nb_taking_next(nb_taking *taking, const nb_heap_rule *rule, const nb_column *values,
                             uint32_t *value, uint64_t *work);

#endif
