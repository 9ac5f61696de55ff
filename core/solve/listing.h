/* Running the rules for a depth-first search. */
#ifndef NB_LISTING_H
#define NB_LISTING_H

#include "solve/frame.h"

/* Lists the top frame's options. It takes those that the memo knows, and keeps the rest. */
nimber_status nb_list_options(nb_depth_first *search);

/* Takes the top frame's next options for as long as the memo has come to know them. Where all are
   needed, solving one usually solves most of the others. */
void nb_take_known_options(nb_depth_first *search);

/* For a key among the top frame's options. The second sets *fact if `result` ends the game. */
nimber_status nb_normalize_option(nb_depth_first *search, size_t index);
nimber_status nb_ask_ending(nb_depth_first *search, nimber_words *option, uint64_t *fact);

/* The rest are about the top frame's next option. */

/* Applies `split`. Several parts go above the frame's options, the costliest last. A lone part, or
   the position without moves, takes the option's place. */
nimber_status nb_split_option(nb_depth_first *search, bool *is_divided);

/* Puts the parts of a list in that same place. */
nimber_status nb_unpack_parts(nb_depth_first *search);

/* Takes such parts away again, and makes the option their canonical sum. */
nimber_status nb_join_parts(nb_depth_first *search);

/* Finds the memo of a canonical sum. A sum of one part, or none, becomes a key of *game. */
nimber_status nb_locate_sum(nb_depth_first *search, nimber_game **game, nb_memo **memo);

#endif
