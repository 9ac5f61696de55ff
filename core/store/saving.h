/* Which facts a store gets: every answer; as many of a search's costliest facts as can be written
   in about a hundredth of its time; and the rest of a long search's facts in bulk. */
#ifndef NB_SAVING_H
#define NB_SAVING_H

#include "solve/observer.h"

nimber_status nb_save_finding(nb_query *query, const nb_finding *finding);

/* Saves what waits in runs and blocks. Only while no search runs. */
nimber_status nb_save_pending(nimber_game *game);

/* Counts an answer about the part, and at some answers saves a spot check. */
nimber_status nb_note_answer(nb_query *query, nb_part part);

#endif
