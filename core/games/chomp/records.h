/* The bites that costly sweeps found, as records in a store:

       "bites"   {bar, n}   row, col, row, col, ... of the bites that leave the value n, in order */
#ifndef NB_CHOMP_RECORDS_H
#define NB_CHOMP_RECORDS_H

#include "games/chomp/bar.h"

/* Does nothing for a game without a store. */
nimber_status nb_save_bites(const nimber_call *call, const nimber_question *question,
                            const nimber_buffer *bites);

/* Checks the record and adds it to `kept`. A topic of some later release is left out. */
nimber_status nb_keep_bites(nimber_buffer *kept, const nimber_record *record, nimber_call *call);

/* Appends each nb_bite, if `kept` has a record for the question, and says whether it has. */
bool nb_recall_bites(const nimber_buffer *kept, const nimber_question *question,
                     nimber_buffer *bites);

#endif
