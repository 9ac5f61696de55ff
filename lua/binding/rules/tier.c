#include "binding/rules/tier.h"

#include <math.h>
#include <stdio.h>

#include "binding/rules/callback.h"

/* One call in so many is timed, and stands for them all. A prime, so that rules which take turns
   are all among the sample. */
enum { CALLS_PER_LOOK = 61 };

void nb_tier_reset(nb_tier *tier) {
    *tier = (nb_tier){tier->is_automatic, tier->is_native, tier->is_automatic ? CALLS_PER_LOOK : 0};
}

void nb_tier_put_off(nb_tier *tier) {
    tier->until_look = CALLS_PER_LOOK;
}

typedef struct look {
    nb_tier *tier;
    const nimber_game *game;
    double in_query, left;
} look;

/* See nimber/automatic.lua. */
static int ask_policy(lua_State *L) {
    const look *now = ((const nb_lua_callback *)lua_touserdata(L, 1))->data;
    nb_tier *tier = now->tier;
    nb_lua_push_registered(L, now->game);
    lua_getiuservalue(L, -1, NB_GAME_FAMILY);
    lua_rawgeti(L, -1, NB_FAMILY_POLICY);
    lua_pushvalue(L, -3);
    lua_pushnumber(L, tier->spent);
    lua_pushnumber(L, now->in_query);
    lua_pushnumber(L, now->left);
    lua_call(L, 4, 2);
    tier->due = lua_tonumber(L, -2);
    if (lua_isstring(L, -1)) snprintf(tier->reason, sizeof tier->reason, "%s", lua_tostring(L, -1));
    return 0;
}

nimber_status nb_tier_look(nb_tier *tier, nb_lua_host *host, const nimber_game *game,
                           nimber_call *call, double seconds) {
    double in_query = nimber_call_seconds(call), limit;
    tier->spent = fmax(tier->spent + CALLS_PER_LOOK * seconds, in_query);
    nimber_status status = NIMBER_OK;
    if (tier->spent >= tier->due) {
        nimber_running_queries(host->context, &limit);
        look now = {tier, game, in_query, limit - in_query};
        status = nimber_pass_failure(call, nb_lua_enter(host, ask_policy, &now));
    }
    if (isfinite(tier->due)) nb_tier_put_off(tier);
    return status;
}

/* Only a game with rules in Lua has a `move`. */
void nb_lua_add_tier(lua_State *L, int index) {
    int table = lua_gettop(L);
    const nb_tier *tier = NULL;
    if (lua_getiuservalue(L, index, NB_GAME_MOVE) == LUA_TFUNCTION) {
        lua_getiuservalue(L, index, NB_GAME_FAMILY);
        lua_rawgeti(L, -1, NB_FAMILY_TIER);
        tier = lua_touserdata(L, -1);
    }
    lua_settop(L, table);
    lua_pushboolean(L, !tier || tier->is_native);
    lua_setfield(L, table, "native");
    if (!tier || tier->is_native || tier->reason[0] == '\0') return;
    lua_pushstring(L, tier->reason);
    lua_setfield(L, table, "reason");
}
