/* Errors: tables with a code and a message, which print and concatenate as the message. */
#ifndef NB_LUA_ERRORS_H
#define NB_LUA_ERRORS_H

#include "binding/host.h"

#define NB_ERROR_TYPE "nimber.error"

int nb_lua_open_errors(lua_State *L);

/* Raises. The format is that of lua_pushfstring. */
_Noreturn void nb_lua_raise(lua_State *L, nimber_status code, const char *format, ...);

/* Pushes the core's latest failure as an error. */
void nb_lua_push_failure(lua_State *L, nimber_status status);

/* Raises the core's latest failure, unless the status is NIMBER_OK. */
void nb_lua_check(lua_State *L, nimber_status status);

/* The code of the value at `index` and its limit, or NIMBER_OK if it is none of our errors. */
nimber_status nb_lua_error_code(lua_State *L, int index, nimber_limit *limit);

/* Whether the value at `index` is what the interpreter's hook raises on Ctrl-C. */
bool nb_lua_is_interrupt(lua_State *L, int index);

/* Pushes a few words that show any value, without running its metamethods. */
const char *nb_lua_describe(lua_State *L, int index);

/* Whether the value at `index`, a table or a userdata, has the metatable of this type. */
bool nb_lua_has_type(lua_State *L, int index, const char *type);

#endif
