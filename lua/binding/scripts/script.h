/* A script in a Lua state of its own, which borrows a C host's context. */
#ifndef NB_LUA_SCRIPT_H
#define NB_LUA_SCRIPT_H

#include "binding/scripts/guest.h"

/* nimber_script_load, with one more option. */
nimber_status nb_script_load(nimber_context *context, const char *name, const char *text,
                             size_t size, const nimber_script_options *options,
                             bool ignores_compile, nimber_script **script);

#endif
