/* A sum as a game of its own, for the questions that Grundy values do not answer: misère play
   and remoteness. Its key is a canonical part list: every part is split, normalised and has a
   move, and the parts are sorted. */
#ifndef NB_SUM_H
#define NB_SUM_H

#include "rules/options.h"
#include "rules/stack.h"

/* Working space. */
typedef struct nb_sums {
    nb_query *query;
    const nb_members *members;
    nb_options options;
    nb_stack stack;
    nimber_buffer pieces, split, sorted, canonical;
} nb_sums;

nb_sums nb_sums_new(nb_query *query, const nb_members *members);
void nb_sums_free(nb_sums *sums);

/* *canonical lasts until the next call with `sums`. */
nimber_status nb_sum_canonical(nb_sums *sums, nimber_bytes list, nimber_bytes *canonical);

/* Gives each option of a canonical sum, canonical too, to `receive` until that returns true. */
nimber_status nb_sum_moves(nb_sums *sums, nimber_bytes sum,
                           bool (*receive)(void *data, nimber_bytes option), void *data);

#endif
