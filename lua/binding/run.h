/* The one way in which the module runs a query. */
#ifndef NB_LUA_RUN_H
#define NB_LUA_RUN_H

#include "binding/host.h"

/* Runs a job that may call back into Lua, with the limits at `limits_index` (0 for none), and
   raises its failure. It may run twice, so what it makes must belong to a userdata. */
typedef nimber_status (*nb_lua_job)(void *data, const nimber_limits *limits);
void nb_lua_run(lua_State *L, int limits_index, nb_lua_job job, void *data);

/* As nb_lua_check, after a call of the core that is no job but may have run rules. */
void nb_lua_finish(lua_State *L, nimber_status status);

#endif
