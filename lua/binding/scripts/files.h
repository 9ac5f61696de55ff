/* The files that a script is made of: its own, and those in its folder of modules. */
#ifndef NB_LUA_SCRIPT_FILES_H
#define NB_LUA_SCRIPT_FILES_H

#include "binding/host.h"

/* Appends the file, or fails. */
nimber_status nb_read_script(const char *path, nimber_buffer *text);

/* Fails unless a script of this size is allowed. */
nimber_status nb_check_script_size(nimber_context *context, const char *name, size_t size);

/* Sets *folder to a descriptor, which keeps its meaning if the process changes its directory. */
nimber_status nb_open_modules(nimber_context *context, const char *path, int *folder);

/* Pushes the module of this name in the folder as a function, and its file's name; or else one
   string, which says why there is none. Returns how many it pushed. `check` is as for
   nb_lua_load_chunk. */
int nb_lua_load_module(lua_State *L, int folder, const char *name, size_t size,
                       void (*check)(lua_State *));

#endif
