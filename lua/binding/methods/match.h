/* p:match(), and the match userdata. */
#ifndef NB_LUA_MATCH_H
#define NB_LUA_MATCH_H

#include "binding/host.h"

#define NB_MATCH_TYPE "nimber.match"

int nb_lua_open_match(lua_State *L);

/* Pushes a match for the core to fill, in the games of the position or the anchor at `like`. */
nimber_match **nb_lua_push_empty_match(lua_State *L, int like);

/* Null for any other value. */
nimber_match *nb_lua_to_match(lua_State *L, int index);

/* Pushes the match at index 1, and puts the anchor of its games there, for nb_lua_push_move. */
void nb_lua_set_match_aside(lua_State *L);

#endif
