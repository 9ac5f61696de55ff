/* The sandbox's cap on a string. Its allocator refuses a long one, but Lua 5.5 turns a luaL_Buffer
   into a string without allocating, so whatever fills a buffer is checked too. */
#ifndef NB_LUA_LONG_STRINGS_H
#define NB_LUA_LONG_STRINGS_H

#include "binding/host.h"

/* luaL_pushresult. In the sandbox it raises a memory error if the string is too long. */
void nb_lua_push_buffer(luaL_Buffer *buffer);

/* Makes the standard functions whose result may be longer than their arguments do the same. */
void nb_lua_cap_library_strings(lua_State *L);

#endif
