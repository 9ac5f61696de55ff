/* Noticing that the Lua functions at hand are not those that the binding was compiled for. */
#ifndef NB_LUA_VERSION_H
#define NB_LUA_VERSION_H

#include <lauxlib.h>
#include <stdbool.h>

bool nb_lua_is_own_version(void);

/* Raises in any other Lua from 5.1 on, in LuaJIT, and in Lua 5.4.0. */
void nb_lua_require_version(lua_State *L);

lua_State *nb_lua_new_state(lua_Alloc allocate, void *data);

#endif
