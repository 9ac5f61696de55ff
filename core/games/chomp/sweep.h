/* Grundy values of Chomp, by one pass over the smaller bars for each value from 0 up.

   Call the rows below the first a tail. With a given tail at most one length of the first row has
   a given value, so a pass takes the tails in lexicographic order and treats all lengths at once,
   as a set of bits. The bites in a row are the shortest one, and the bites in that row of what it
   leaves. So each row keeps, for each shape of the rows below it, the set of first rows from which
   a bite in that row reaches the value, and updates it in place as the row grows. */
#ifndef NB_CHOMP_SWEEP_H
#define NB_CHOMP_SWEEP_H

#include "base/query.h"
#include "games/chomp/bar.h"

typedef struct nb_chomp_sweep nb_chomp_sweep;

/* Finds out whether the bar has the value `wanted`, or with NIMBER_ANY_VALUE, which it has. */
nimber_status nb_chomp_sweep_new(nimber_context *context, const nb_bar *bar, uint64_t wanted,
                                 nb_chomp_sweep **sweep);
void nb_chomp_sweep_free(void *self);

/* May return NIMBER_PAUSED, and can then be run again. */
nimber_status nb_chomp_sweep_run(nb_chomp_sweep *sweep, nb_query *query);

/* How many tails it has visited, once it has run. */
uint64_t nb_chomp_sweep_tails(const nb_chomp_sweep *sweep);

/* Returns the value or NIMBER_OTHER_VALUE. Appends, in no order, each nb_bite that leaves the
   value wanted. */
uint64_t nb_chomp_sweep_result(const nb_chomp_sweep *sweep, nimber_buffer *bites);

#endif
