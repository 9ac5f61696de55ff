/* Games whose rules are Lua functions. */
#ifndef NB_LUA_SCRIPTED_H
#define NB_LUA_SCRIPTED_H

#include "binding/checks/audit.h"
#include "binding/rules/tier.h"

int nb_lua_open_scripted(lua_State *L);

/* The `self` of such a game's rules begins with its audit. */
static inline nb_audit *nb_lua_audit_of(void *self) {
    return self;
}

nb_tier *nb_lua_tier_of(void *self);

#endif
