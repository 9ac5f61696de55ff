/* A take-and-break game's misère quotient, built heap by heap as far as it is needed, until a
   theorem shows that the heaps' elements repeat for ever. */
#ifndef NB_HEAP_QUOTIENTS_H
#define NB_HEAP_QUOTIENTS_H

#include "games/heap/rule.h"
#include "theory/builder.h"

#define NB_QUOTIENT_TOPIC "quotient"

typedef struct nb_quotients {
    nb_heap_rule *rule;
    nb_builder builder;
    nb_monoid kept;    /* a proved quotient, or the furthest that a store had */
    size_t saved;      /* how many heaps the latest that was saved has */
    size_t checked;    /* and how many the latest attempt at a proof had */
    bool is_too_large; /* to go on with unasked */
    uint64_t granted;  /* the most work that a question has been worth */
} nb_quotients;

nb_quotients nb_quotients_new(nb_heap_rule *rule);
void nb_quotients_clear(nb_quotients *quotients);
size_t nb_quotients_bytes(const nb_quotients *quotients);

/* The one that covers the most heaps. */
const nb_monoid *nb_quotients_best(const nb_quotients *quotients);

/* Goes on until the best covers the heap, and keeps what it has after a failure. */
nimber_status nb_quotients_extend(nb_quotients *quotients, int64_t heap, size_t most_order,
                                  uint64_t most_work, nimber_call *call);

/* For a shortcut. It declines unless the question is whether the parts lose, and a quotient that
   covers them costs less than a search is likely to. */
nimber_status nb_quotients_cover(nb_quotients *quotients, const nimber_question *question,
                                 nimber_call *call, const nb_monoid **quotient);

/* Of all the question's parts but one. */
size_t nb_element_of_parts(const nb_monoid *quotient, const nimber_question *question,
                           size_t left_out);

nimber_status nb_quotients_restore(nb_quotients *quotients, const nimber_record *record,
                                   nimber_call *call);

#endif
