/* Games whose rules are Lua functions. */
#ifndef NB_LUA_SCRIPTED_H
#define NB_LUA_SCRIPTED_H

#include "binding/host.h"

int nb_lua_open_scripted(lua_State *L);

#endif
