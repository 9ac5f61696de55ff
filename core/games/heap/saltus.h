/* Proving an arithmetic period of a take-and-break game. */
#ifndef NB_HEAP_SALTUS_H
#define NB_HEAP_SALTUS_H

#include "base/query.h"
#include "games/heap/rule.h"

/* Sets period->proved if the values, which are those of the heaps 0..count-1, can be shown to grow
   by its saltus in every round. It gives up after a fixed amount of work. */
nimber_status nb_prove_saltus(const nb_heap_rule *rule, const int64_t *values, size_t count,
                              nb_query *query, nimber_period *period);

#endif
