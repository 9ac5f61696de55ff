/* How the rule compiler lends the array search a loop that has the rule inside it. */
#ifndef NB_ARRAY_H
#define NB_ARRAY_H

#include "nimber/game.h"
#include "solve/array_loop.h"

/* Runs the loop of array_loop.h, and sets *has_run unless `moves` is to be called for this stretch.
   It may decline at any point, and is then not asked again. */
typedef nimber_status (*nb_inline_loop)(void *self, nb_array_search *search, nimber_call *call,
                                        bool *has_run);

/* It lasts until the game gets other rules. */
void nb_game_set_inline_loop(nimber_game *game, nb_inline_loop loop);

#endif
