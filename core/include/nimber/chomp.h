/* Chomp: bite a square off a bar, with all that lies below it and to its right. The square at the
   top left is poisoned and cannot be taken. The state is the array of the rows' lengths from the
   top, and a move's label is the string "row,col". */
#ifndef NIMBER_CHOMP_H
#define NIMBER_CHOMP_H

#include "game.h"

#define NIMBER_CHOMP_MAX_SIDE 10000

/* Moves come row by row, from the left. */
NIMBER_API nimber_status nimber_chomp_new(nimber_context *context, nimber_game **game);

#endif
