/* What the build compiles into the module. scripts/embed.lua generates the definitions. */
#ifndef NIMBER_BINDING_MANIFEST_H
#define NIMBER_BINDING_MANIFEST_H

#include <lua.h>
#include <stddef.h>

/* One file of lua/nimber. A file x/init.lua is the module "nimber.x". */
typedef struct nb_lua_source {
    const char *name;       /* "nimber.games.nim" */
    const char *chunk_name; /* "@nimber/games/nim.lua" */
    const char *text;
    size_t size;
} nb_lua_source;

/* Sorted by name; ends with a null name. */
extern const nb_lua_source nb_lua_sources[];

/* nb_open_NAME for each families/NAME.c and extensions/NAME.c; ends with null. Each is called with
 * the core module's table as argument 1, and adds its functions to it. */
extern const lua_CFunction nb_lua_extensions[];

#endif
