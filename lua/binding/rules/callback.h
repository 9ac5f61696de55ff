/* Calling one of a game's Lua functions from inside the core. No Lua error gets past it: a jump
   through the core would leak its memory and leave its games busy. */
#ifndef NB_LUA_CALLBACK_H
#define NB_LUA_CALLBACK_H

#include "binding/rules/game_data.h"

/* The free stack slots that a callback needs. */
enum { NB_CALLBACK_SLOTS = 5 };

typedef struct nb_lua_callback nb_lua_callback;

struct nb_lua_callback {
    nb_lua_host *host;
    const nimber_game *game; /* null under nb_lua_enter */
    nb_lua_rule rule;
    nimber_bytes state;
    const nimber_words *words; /* stands for the state, unless it is null */
    /* Optional: two integers, and up to two `extras` after them, that the function gets in the
       place of a state; and a format with a %s for the game and a %I for each, which says in an
       error where that arose. */
    const int64_t *pair;
    int extras;
    const char *place;
    nimber_call *call;
    bool gives_move;       /* the game's `move` is the function's second argument */
    nimber_bytes argument; /* the third, an encoded state, from NB_RULE_MOVES_TO_VALUE on */
    /* Reads what the function returned, from the top of the stack. It may raise. */
    void (*read_result)(lua_State *L, nb_lua_callback *callback);
    void *data;
    nb_lua_callback *outer;     /* the one within which it runs, or null */
    char line[LUA_IDSIZE + 16]; /* "file:line:" of an error */
};

nimber_status nb_lua_call_back(nb_lua_callback *callback);

/* Runs Lua code that is no rule for a C host, as a query under the context's limits. `action`
   gets the callback as a light userdata, with `data` in it. */
nimber_status nb_lua_enter(nb_lua_host *host, lua_CFunction action, void *data);

/* The same within a call of a rule, and so within its query. */
nimber_status nb_lua_enter_call(nb_lua_host *host, nimber_call *call, lua_CFunction action,
                                void *data);

/* Whether the call's query has run for so long, and is far enough from its time limit: a C compiler
   cannot be stopped. */
bool nb_lua_may_compile(const nb_lua_host *host, const nimber_call *call, double least_run);

/* Under a limit in seconds, callbacks put a hook on their thread that stops an endless loop. */
bool nb_lua_is_timed(lua_State *L);
void nb_lua_stop_timing(lua_State *L);

#endif
