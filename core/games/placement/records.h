/* Facts about regions as records in a store. A region is the array of its cells:

       "region"      region        its Grundy value under normal play
       "region not"  {region, n}   true: its value is not n */
#ifndef NB_PLACEMENT_RECORDS_H
#define NB_PLACEMENT_RECORDS_H

#include "games/placement/placement.h"

enum { NB_POSITIONS_WORTH_SAVING = 4096, NB_OPTION_WORTH_SAVING = 64 };

/* Does nothing for a game without a store. */
nimber_status nb_save_region(const nimber_call *call, const nb_board *board, const uint64_t *region,
                             nb_fact fact);

/* False if the record is malformed. A topic of some later release reads as the empty fact. */
bool nb_read_region(const nb_board *board, const nimber_record *record, uint64_t *region,
                    nb_fact *fact);

#endif
