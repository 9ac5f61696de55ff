/* The functions in Lua that a native family asks about numbers, such as a pool's `allow`. */
#ifndef NB_LUA_PREDICATES_H
#define NB_LUA_PREDICATES_H

#include "binding/rules/callback.h"

/* For the function at `index`, before a family keeps it. Raises if it was defined with a colon. */
void nb_lua_admit_predicate(lua_State *L, int index, const char *name);

enum { NB_MOST_PARAMETERS = 4 };

/* All that such a function could be given. */
typedef struct nb_parameters {
    int count;
    const char *names[NB_MOST_PARAMETERS];
    const char *synonym; /* of the last name, or null */
} nb_parameters;

/* How many of them the function at `index` declares. Raises if one has the name of another. */
int nb_lua_count_parameters(lua_State *L, int index, const char *name, const nb_parameters *all);

/* As nb_lua_call_back, but fails if the function gives another answer when it is asked again. That
   is done if it has used math.random, or with `is_sampled`. */
nimber_status nb_lua_call_predicate(nb_lua_callback *callback, bool is_sampled);

#endif
