/* Whether a game's Lua rules run as native code, and under compile = "auto" when to see to that. */
#ifndef NB_LUA_TIER_H
#define NB_LUA_TIER_H

#include "binding/host.h"

enum { NB_REASON_BYTES = 320 };

/* The places in the table that such a game has as its NB_GAME_FAMILY. */
enum { NB_FAMILY_POLICY = 1, NB_FAMILY_BUILD, NB_FAMILY_TIER };

/* Only for the querying thread. */
typedef struct nb_tier {
    bool is_automatic, is_native;
    unsigned until_look; /* calls of the interpreter; 0 for never */
    double spent, due;   /* seconds in the interpreter so far, and when the policy is next asked */
    char reason[NB_REASON_BYTES]; /* why the rules could not be compiled, or empty */
} nb_tier;

/* For rules that are new, or may have changed. */
void nb_tier_reset(nb_tier *tier);

static inline bool nb_tier_is_due(nb_tier *tier) {
    return tier->until_look > 0 && --tier->until_look == 0;
}

/* After the call that was due, which has taken so long. It may put native rules in their place. */
nimber_status nb_tier_look(nb_tier *tier, nb_lua_host *host, const nimber_game *game,
                           nimber_call *call, double seconds);

/* The same at a time when the rules must stay as they are. */
void nb_tier_put_off(nb_tier *tier);

/* Sets `native` and `reason` in the table on top of the stack, for the game at `index`. */
void nb_lua_add_tier(lua_State *L, int index);

#endif
