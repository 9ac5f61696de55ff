/* What sweeps have found. The game keeps it, and saves it in its store if it has one:

       topic           key                          value
       picks           {misère, room, {items...}}   those items of the packing that win
       pool outcome    {misère, state}              a nimber_outcome
       pool value      {misère, state}              a Grundy value above 0
*/
#ifndef NB_POOL_RECORDS_H
#define NB_POOL_RECORDS_H

#include "games/pool/problem.h"

/* The answer to a packing. The first fills it in if it is known. */
bool nb_picks_find(const nb_pool *pool, nb_pool_problem *packing);
nimber_status nb_picks_add(nb_pool *pool, const nb_pool_problem *packing);

/* The value of a position: a Grundy value, NIMBER_DRAWN_VALUE, or NIMBER_OTHER_VALUE for a win. */
bool nb_known_find(const nb_pool *pool, bool misere, nimber_bytes key, uint64_t *value);
nimber_status nb_known_add(nb_pool *pool, bool misere, nimber_bytes key, uint64_t value,
                           nimber_call *call);

/* The game's `restore` rule. */
nimber_status nb_records_restore(void *self, const nimber_record *record, nimber_call *call);

void nb_records_forget(nb_pool *pool);

#endif
