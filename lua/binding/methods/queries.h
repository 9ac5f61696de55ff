/* The methods of a position that answer with a value or a text. */
#ifndef NB_LUA_QUERIES_H
#define NB_LUA_QUERIES_H

#include "binding/host.h"

int nb_lua_open_queries(lua_State *L);

void nb_lua_push_outcome(lua_State *L, nimber_outcome outcome);

#endif
