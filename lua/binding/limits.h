/* A table of limits, as nimber_limits. */
#ifndef NB_LUA_LIMITS_H
#define NB_LUA_LIMITS_H

#include "binding/host.h"

int nb_lua_open_limits(lua_State *L);

/* Reads the table at `index`, which may be nil or absent. Pushes one value, which must stay alive
   for as long as the limits are in use. */
nimber_limits nb_lua_push_limits(lua_State *L, int index);

#endif
