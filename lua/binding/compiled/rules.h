/* A compiled program behind the rules interface. */
#ifndef NC_RULES_H
#define NC_RULES_H

#include "binding/compiled/program.h"

/* Makes a game with the rules and flags of `interpreted`, which it keeps: that game shows its
   states and words its errors. The new game owns `*program`, still to be loaded. */
nimber_status nc_game_new(nimber_game *interpreted, nimber_game **game, nc_program **program);

#endif
