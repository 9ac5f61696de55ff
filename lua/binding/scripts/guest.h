/* The Lua state that a script runs in: its memory, its libraries, and the sandbox's clock.
   What a sandboxed script can see is decided in lua/nimber/sandbox. */
#ifndef NB_LUA_GUEST_H
#define NB_LUA_GUEST_H

#include "binding/host.h"
#include "nimber_lua.h"

typedef enum nb_script_result {
    NB_SCRIPT_OTHER,
    NB_SCRIPT_GAME,
    NB_SCRIPT_POSITION,
    NB_SCRIPT_FUNCTION
} nb_script_result;

struct nimber_script {
    nimber_context *context;
    lua_State *L;
    nb_lua_host *host;
    nimber_script_options options;
    bool ignores_compile; /* the sandbox interprets rules with compile = true, and does not raise */
    int modules;          /* the descriptor of that folder, or -1 */
    nb_script_result result; /* what it returned */
    nimber_buffer lent;      /* the games that the host has been given */
    unsigned refusals;       /* of memory, since the sandbox last read the clock */
};

/* For any thread of its state. */
static inline nimber_script *nb_script_of(lua_State *L) {
    return *(nimber_script **)lua_getextraspace(L);
}

/* The registry's field for the table of the script's globals. */
#define NB_GUEST_GLOBALS "nimber.globals"

/* Sets script->L and script->host. After a failure script->L may still need closing. */
nimber_status nb_guest_open(nimber_script *script);

/* Reads the clock, and raises if the running callback has met a limit, now or earlier. */
void nb_guest_check(lua_State *L);

#endif
