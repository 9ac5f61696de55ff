/* Two ways to solve a position, taking turns over one memo.

   Pruning asks only what it must, and can be faster by any factor. But it asks about one position
   in several ways, and where nearly every position is needed anyway, computing each whole value
   once is several times as fast. Which holds shows only as the work goes on, so the second way
   gets a share of it that grows with how often the first has to go over the same positions. */
#ifndef NB_STRATEGY_H
#define NB_STRATEGY_H

#include "solve/array.h"
#include "solve/depth_first.h"

typedef enum nb_way { NB_PRUNING, NB_EXHAUSTIVE } nb_way;

typedef struct nb_strategy {
    nb_root root; /* its key is the caller's to keep */
    nb_depth_first ways[2];
    enum { NB_WAITING, NB_RUNNING, NB_DROPPED } states[2], array_state;
    nb_array_run *array; /* stands in for the exhaustive way, once that has gone on for a while */
    nb_way first;
    nb_order order;
    uint64_t positions; /* that its finished searches opened */
    uint64_t forgotten; /* by the memos before this search */
    size_t deepest;
    uint64_t answer;
} nb_strategy;

/* `strategy` must stay where it is. What it learns serves all the searches that it then makes. */
void nb_strategy_init(nb_strategy *strategy, nb_query *query, const nb_members *members);
void nb_strategy_free(nb_strategy *strategy);

void nb_strategy_start(nb_strategy *strategy, const nb_root *root);
void nb_strategy_share(nb_strategy *strategy, nb_busy_set *busy);

/* Does some tens of microseconds of work. NIMBER_OK means that strategy->answer is set, and
   NIMBER_PAUSED that there is more to do. */
nimber_status nb_strategy_advance(nb_strategy *strategy);

/* Adds the line of play to the message of a limit that the search has hit. */
void nb_strategy_blame(const nb_strategy *strategy);

#endif
