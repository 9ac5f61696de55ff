/* The userdata of a paused search. */
#ifndef NB_LUA_SEARCH_H
#define NB_LUA_SEARCH_H

#include "binding/host.h"

#define NB_SEARCH_TYPE "nimber.search"

int nb_lua_open_search(lua_State *L);

#endif
