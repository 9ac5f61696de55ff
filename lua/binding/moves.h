/* Moves as tables { label, to, points, part }, and the methods that give and take them. */
#ifndef NB_LUA_MOVES_H
#define NB_LUA_MOVES_H

#include "binding/host.h"

#define NB_MOVE_TYPE "nimber.move"

int nb_lua_open_moves(lua_State *L);

#endif
