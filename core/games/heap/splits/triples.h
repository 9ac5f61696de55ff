/* The next Grundy value of a game whose moves may leave three heaps. For each number of tokens it
   keeps the set of values that two heaps of that total can have, so a heap costs time in
   proportion to its size, and not to its square. */
#ifndef NB_HEAP_TRIPLES_H
#define NB_HEAP_TRIPLES_H

#include "games/heap/column.h"
#include "games/heap/rule.h"

typedef struct nb_triples {
    nimber_buffer pairs; /* the sets, as words of bits, one after another */
    nimber_buffer ends;  /* size_t: where each one ends, in words */
    nimber_buffer rows;
} nb_triples;

nb_triples nb_triples_new(nimber_context *context);
void nb_triples_clear(nb_triples *triples);
size_t nb_triples_bytes(const nb_triples *triples);

/* Finds the value that follows those in the column, and adds to *work. */
nimber_status nb_triples_next(nb_triples *triples, const nb_heap_rule *rule,
                              const nb_column *values, nimber_call *call, uint32_t *value,
                              uint64_t *work);

#endif
