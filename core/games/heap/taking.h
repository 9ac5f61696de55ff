/* The next Grundy value of a game whose moves never split a heap. */
#ifndef NB_HEAP_TAKING_H
#define NB_HEAP_TAKING_H

#include "games/heap/column.h"
#include "games/heap/rule.h"

typedef struct nb_taking {
    /* A row for each heap of a run, with a byte for each value that one of its options has. */
    nimber_buffer marks;
    size_t row_size;
    size_t first;              /* heap of the run */
    size_t first_far, end_far; /* the takes that were marked for the whole run at once */
} nb_taking;

static inline nb_taking nb_taking_new(nimber_context *context) {
    return (nb_taking){.marks.context = context};
}

static inline void nb_taking_clear(nb_taking *taking) {
    nimber_buffer_free(&taking->marks);
}

static inline size_t nb_taking_bytes(const nb_taking *taking) {
    return taking->marks.capacity;
}

/* Gives the value of the heap after the column's last, and adds to *work. */
nimber_status nb_taking_next(nb_taking *taking, const nb_heap_rule *rule, const nb_column *values,
                             uint32_t *value, uint64_t *work);

#endif
