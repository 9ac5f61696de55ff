/* `function Rules:result(n)` has a hidden first parameter, so the state goes there and n is nil. */
#ifndef NB_LUA_COLON_H
#define NB_LUA_COLON_H

#include "binding/game.h"

/* Raises if the function at `index` was defined with a colon, and so takes more than the
   `arguments` that it will get. One that takes just those is a method of its state. With 0
   arguments no method will do. */
void nb_lua_refuse_colon(lua_State *L, int index, const char *name, int arguments);

/* The same for each rule of the definition of a game. */
void nb_lua_refuse_colons(lua_State *L, int definition);

#endif
