/* Moves as tables { label, to, points, part }, and the methods that give and take them. */
#ifndef NB_LUA_MOVES_H
#define NB_LUA_MOVES_H

#include "binding/host.h"

#define NB_MOVE_TYPE "nimber.move"

int nb_lua_open_moves(lua_State *L);

/* The move is one from the position at index 1. */
void nb_lua_push_move(lua_State *L, const nimber_move *move);

/* Reads the arguments of `play`, which follow its self, and leaves the limits at this index. For a
   label, `to` is null. What the move points to stays on the stack. */
enum { NB_LIMITS_OF_PLAY = 4 };
nimber_move nb_lua_take_move(lua_State *L);

#endif
