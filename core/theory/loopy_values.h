/* The Smith-Fraenkel value of a position of a loopy game without `result`. */
#ifndef NB_LOOPY_VALUES_H
#define NB_LOOPY_VALUES_H

#include "base/query.h"
#include "rules/parts.h"

#define NB_INFINITE UINT32_MAX

typedef struct nb_loopy_value {
    uint32_t value;
    /* Of a finite value: every move to a higher or infinite one has a reply that comes back to this
       value at a lower rank. It depends only on the position. */
    uint32_t rank;
} nb_loopy_value;

nimber_status nb_find_loopy_value(nb_query *query, nb_part part, nb_loopy_value *found);

#endif
