/* A heap game's Grundy values under normal play, computed in order and as far as they are needed,
   until a theorem shows that they repeat for ever. */
#ifndef NB_HEAP_SEQUENCE_H
#define NB_HEAP_SEQUENCE_H

#include "base/assert.h"
#include "games/heap/archive.h"
#include "games/heap/splits/splitting.h"
#include "games/heap/splits/triples.h"
#include "games/heap/taking.h"

typedef struct nb_sequence {
    nb_heap_rule rule;
    nb_column values;
    nimber_period period; /* once it is proved, `values` ends with its first round */
    size_t checked;       /* how many values the latest attempt at a proof had */
    uint64_t work;        /* so far, in about the time it takes to mark one option's value */
    uint64_t pace;        /* the work of a recent heap */
    /* Whether to go on to this heap is next reviewed after this much work, and not after a pause.
     */
    int64_t goal;
    uint64_t review_at;
    nb_taking taking;
    nb_splitting splitting;
    nb_triples triples;
    nb_archive archive;
    bool is_seeded;
} nb_sequence;

/* The sequence takes over the rule. */
nb_sequence nb_sequence_new(nb_heap_rule rule);
void nb_sequence_clear(nb_sequence *sequence);
size_t nb_sequence_bytes(const nb_sequence *sequence);

/* Gives the first `heaps` heaps of a new sequence this value, whatever the rule says of them. The
   rule takes at least that many in some move, and splits nothing. The values are then not those of
   the rule's own game, so none is saved. */
nimber_status nb_sequence_seed(nb_sequence *sequence, size_t heaps, uint32_t value);

/* These make the values of the heaps up to `size` known. They may return NIMBER_PAUSED, and after
   that or a failure they go on from where they stopped. The first gives up on a heap that only a
   period could reach, once it has sought one for a while. */
nimber_status nb_sequence_reach(nb_sequence *sequence, int64_t size, nimber_call *call);
nimber_status nb_sequence_extend(nb_sequence *sequence, int64_t size, nimber_call *call);

nimber_status nb_sequence_period(nb_sequence *sequence, int64_t heaps, nimber_call *call,
                                 nimber_period *period);

/* The period that a theorem proves from these values, or elements of a misère quotient, if any. */
nimber_period nb_prove_period(const nb_heap_rule *rule, nb_terms terms);

/* The heap must have been reached. */
static inline uint32_t nb_sequence_at(const nb_sequence *sequence, uint64_t size) {
    NB_ASSERT(size < sequence->values.count || sequence->period.proved);
    uint64_t start = (uint64_t)sequence->period.start;
    if (size >= sequence->values.count)
        size = start + (size - start) % (uint64_t)sequence->period.length;
    return nb_column_at(&sequence->values, (size_t)size);
}

#endif
