/* What the module keeps for each Lua state. */
#ifndef NB_LUA_HOST_H
#define NB_LUA_HOST_H

#include <lauxlib.h>

#include "base/integers.h"
#include "base/shorthand.h"
#include "nimber.h"

/* What the watches of all games share; see binding/watch. */
typedef struct nb_lua_watcher {
    uint64_t era, clock;
    struct nb_lua_watch *looked_at; /* in this era */
    unsigned level, batches;        /* the queries that were running as it began; open batches */
    bool have_rules_run;            /* in this era, so that they may have written something */
    lua_CFunction loaders[3];       /* load, loadfile and dofile, whose code sees the globals */
    double started, seconds;        /* when the module was opened; the time spent on looking */
    double earlier_seconds;         /* of those, before the sandbox last began to count */
    bool is_costly, has_warned;
} nb_lua_watcher;

typedef struct nb_lua_host {
    nimber_context *context;
    lua_State *main;
    lua_State *thread;                /* that asked the running query: callbacks run on it */
    struct nb_lua_callback *callback; /* the innermost that is running */
    struct nb_meter *meter;           /* of the check whose rule is running, or null */
    const void *over;                 /* the userdata nimber.over */
    const void *game_type;            /* the metatables, for tests that must be quick */
    const void *position_types[2];    /* without and with a finalizer */
    int keyed_type;                   /* the first of those, in the registry */
    int objects;                      /* also there: a weak table from C pointers to Lua values */
    const volatile uint64_t *chance;  /* the state of math.random */
    bool (*is_terminated)(void);      /* whether the command has caught SIGTERM; may be null */
    bool has_cause;                   /* a callback's error waits in NB_HOST_CAUSE */
    bool progress_failed;
    bool is_in_rule;    /* the innermost callback is one */
    bool is_guest;      /* the context is a C host's, and only lent to this state */
    bool is_sandboxed;  /* its scripts may lower the context's limits, but not raise them */
    size_t collect_at;  /* the core's size at which Lua's garbage is next collected */
    size_t finalizable; /* userdata with finalizers that were made since the last time */
    nimber_buffer scratch;
    nb_lua_watcher watcher;
} nb_lua_host;

/* The host's user values. */
enum {
    NB_HOST_CAUSE = 1,
    NB_HOST_OVER,
    NB_HOST_PROGRESS, /* keeps the default progress function alive */
    NB_HOST_CHANCE,   /* keeps the state of math.random alive */
    NB_HOST_VALUES = NB_HOST_CHANCE
};

/* Does nothing the second time. Without a context to borrow, the state makes its own. */
void nb_lua_open_host(lua_State *L, nimber_context *borrowed);
nb_lua_host *nb_lua_host_of(lua_State *L);

/* For a function that has the host as its first upvalue, which is quicker. */
static inline nb_lua_host *nb_lua_own_host(lua_State *L) {
    nb_lua_host *host = lua_touserdata(L, lua_upvalueindex(1));
    return host->context ? host : nb_lua_host_of(L);
}

/* As luaL_setfuncs, for such functions. */
void nb_lua_set_host_functions(lua_State *L, const luaL_Reg *functions);

/* The address of the value's metatable, or null. */
static inline const void *nb_lua_type_of(lua_State *L, int index) {
    if (!lua_getmetatable(L, index)) return NULL;
    const void *type = lua_topointer(L, -1);
    lua_pop(L, 1);
    return type;
}

/* Where a callback runs. A query that a C host asked has no thread of its own. */
static inline lua_State *nb_lua_thread(const nb_lua_host *host) {
    return host->thread ? host->thread : host->main;
}

/* Push, and pop into, one of the host's user values. Neither can fail. */
int nb_lua_host_get(lua_State *L, int which);
void nb_lua_host_set(lua_State *L, int which);

/* The core cannot hold Lua values, so it holds pointers that these map to them, weakly. */
void nb_lua_register(lua_State *L, const void *pointer, int index);
int nb_lua_push_registered(lua_State *L, const void *pointer);

/* Gives the new userdata on top of the stack a type whose finalizer frees something of the core's.
 */
void nb_lua_set_finalized_type(lua_State *L, const char *name);

/* Whether the finalizer of such a userdata may run at the next allocation, although it is on the
   stack. Scripts get hold of those through weak keys, and through finalizers of their own. */
bool nb_lua_awaits_finalizer(lua_State *L, const void *userdata);

/* Collects all of Lua's garbage, and returns whether that freed much of the core's memory. */
bool nb_lua_collect(lua_State *L, nb_lua_host *host);

/* Lua cannot see the core's memory. This collects when that has grown enough to be worth it. */
void nb_lua_pace_collector(lua_State *L);

/* Pushes a userdata that frees these when it is collected, in case an error cuts the work short. */
typedef struct nb_lua_results {
    nimber_buffer buffer;
    nimber_moves moves;
} nb_lua_results;

nb_lua_results *nb_lua_push_results(lua_State *L);
void nb_lua_free_results(nb_lua_results *results);

/* Push a new table with this __mode, and the one of that name in the registry. */
void nb_lua_push_weak_table(lua_State *L, const char *mode);
void nb_lua_push_weak_registry(lua_State *L, const char *name, const char *mode);

/* Creates a metatable that scripts cannot reach, and leaves it on the stack. */
void nb_lua_new_type(lua_State *L, const char *name, const luaL_Reg *metamethods);

/* Gives the metatable on top of the stack an __index with the table of methods as its upvalue.
   The table also goes into the module at index 1, as `field`, so that other files can add to it. */
void nb_lua_set_methods(lua_State *L, const char *field, const luaL_Reg *methods,
                        lua_CFunction index);

#endif
