/* What can be told about a packing in one pass over its items. */
#ifndef NB_POOL_THEOREMS_H
#define NB_POOL_THEOREMS_H

#include "games/pool/problem.h"

typedef enum nb_verdict {
    NB_UNDECIDED,
    NB_NO_PICK_WINS,
    NB_SOME_PICK_WINS,
    NB_EVERY_PICK_WINS /* of those in the packing, which may be none under misère play */
} nb_verdict;

nb_verdict nb_packing_verdict(const nb_pool_problem *packing);

#endif
