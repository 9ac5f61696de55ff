/* Loading a Lua file as people save it: with a byte order mark, CRLF or a #! line. */
#ifndef NB_LUA_CHUNK_H
#define NB_LUA_CHUNK_H

#include "binding/host.h"

int nb_lua_open_chunk(lua_State *L);

/* Pushes the file as a function, or raises. No hook runs in Lua's parser, so `check` is called
   between pieces of the text. It may be null. */
void nb_lua_load_chunk(lua_State *L, const char *name, nimber_bytes text,
                       void (*check)(lua_State *));

#endif
