/* Games whose rules are written in Lua. Link libnimber-lua, which holds all of libnimber too.
   This header needs none of Lua's. */
#ifndef NIMBER_LUA_H
#define NIMBER_LUA_H

#include "nimber.h"

/* For a host with a Lua state of its own: luaL_requiref(L, "nimber", luaopen_nimber, 0). */
struct lua_State;
NIMBER_API int luaopen_nimber(struct lua_State *L);
NIMBER_API int luaopen_nimber_core(struct lua_State *L);
NIMBER_API int luaopen_nimber_host(struct lua_State *L);

/* Opening a script in the sandbox gives its context these limits, where it has none. */
#define NIMBER_SANDBOX_SECONDS 10
#define NIMBER_SANDBOX_MEMORY (256 << 20)

#define NIMBER_SANDBOX_MAX_STRING (4 << 20)
#define NIMBER_MAX_SCRIPT_BYTES (64 << 20)

/* A script that has run, in a Lua state of its own whose memory is the context's. */
typedef struct nimber_script nimber_script;

typedef struct nimber_script_options {
    bool trusted;                 /* no sandbox: the script gets all of Lua and of nimber */
    const char *const *arguments; /* its `...`, ending with null; may be null */
    /* Gets each line that the script prints, without the newline. Without this function a
       sandboxed script prints nothing. */
    void (*print)(void *data, const char *line, size_t size);
    void *print_data;
    /* A folder from which the script may `require`, where "a.b" is a/b.lua or a/b/init.lua; may be
       null. The modules run as the script does. Links inside the folder are not followed. */
    const char *modules;
} nimber_script_options;

/* Run a script, which should return a game, a position, or a function that gives one of them.
   `options` may be null. `name` is for messages. */
NIMBER_API nimber_status nimber_script_open(nimber_context *context, const char *path,
                                            const nimber_script_options *options,
                                            nimber_script **script);
NIMBER_API nimber_status nimber_script_load(nimber_context *context, const char *name,
                                            const char *text, size_t size,
                                            const nimber_script_options *options,
                                            nimber_script **script);

/* The position that the command would make of these arguments, each an encoded state. A function
   is called with them. For a game, none is its start, one is a state, and several are an array. */
NIMBER_API nimber_status nimber_script_position(nimber_script *script,
                                                const nimber_bytes *arguments, size_t count,
                                                nimber_position **position);

/* The game that the script returned, or that of its position; a function is called without
   arguments. The caller gets one reference. */
NIMBER_API nimber_status nimber_script_game(nimber_script *script, nimber_game **game);

/* Its games and positions may be released later; a query on them then fails. */
NIMBER_API void nimber_script_close(nimber_script *script);

#endif
