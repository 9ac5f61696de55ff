/* The bulk of a long search's facts, packed in blocks. Where positions are reached in many ways,
   a search that knew only the costly ones would have to find nearly all the others again.

   A block is a record on NIMBER_MEMO_TOPIC. Its key is {the name of a kind of fact, a digest of the
   block}. Its value is a string in which each fact is the size of a key, that key, and the number
   that the kind's `read_number` reads. Where the name ends in " bounds", two numbers stand for an
   interval, as kinds.h says. All these numbers are encoded integers. */
#ifndef NB_MEMO_BLOCKS_H
#define NB_MEMO_BLOCKS_H

#include "solve/observer.h"
#include "store/store_state.h"

/* From any thread. A fact may be left out. */
nimber_status nb_add_to_block(const nb_query *query, nb_store_state *state,
                              const nb_finding *finding);

/* Only while no search runs. */
nimber_status nb_save_open_blocks(const nimber_game *game, nb_store_state *state);

/* Puts a block's facts into the memo. */
nimber_status nb_restore_block(nimber_game *game, const nimber_record *record);

#endif
