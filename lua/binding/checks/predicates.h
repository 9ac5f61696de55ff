/* The functions in Lua that a native family asks about numbers, such as a pool's `allow`. */
#ifndef NB_LUA_PREDICATES_H
#define NB_LUA_PREDICATES_H

#include "binding/rules/callback.h"

/* For the function at `index`, before a family keeps it. Raises if it was defined with a colon. */
void nb_lua_admit_predicate(lua_State *L, int index, const char *name);

/* As nb_lua_call_back, but fails if the function gives another answer when it is asked again. That
   is done if it has used math.random, or with `is_sampled`. */
nimber_status nb_lua_call_predicate(nb_lua_callback *callback, bool is_sampled);

#endif
