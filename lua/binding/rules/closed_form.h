/* The closed forms of a game written in Lua, as shortcuts of the rules interface. */
#ifndef NB_LUA_CLOSED_FORM_H
#define NB_LUA_CLOSED_FORM_H

#include "binding/checks/audit.h"
#include "binding/rules/callback.h"

typedef struct nb_lua_formulas {
    nb_audit audit;
    /* Fills in the rest of a callback, `move` too where the rule takes that, and runs it. */
    nimber_status (*call)(void *self, nb_lua_callback *callback);
} nb_lua_formulas;

/* Gives the rules a shortcut for each closed form among the bits of `given`. Their `self` must
   begin with an nb_lua_formulas. Raises if the game has no Grundy values. */
void nb_lua_add_closed_forms(lua_State *L, unsigned given, nimber_rules *rules);

#endif
