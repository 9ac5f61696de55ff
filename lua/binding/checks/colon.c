#include "binding/checks/colon.h"

#include "binding/arguments.h"

static bool has_parameter(lua_State *L, int number, const char *name) {
    const char *found = lua_getlocal(L, NULL, number);
    return found && strcmp(found, name) == 0;
}

void nb_lua_refuse_colon(lua_State *L, int index, const char *name, int arguments) {
    if (lua_type(L, index) != LUA_TFUNCTION) return;
    lua_Debug rule;
    lua_pushvalue(L, index);
    bool is_method = has_parameter(L, 1, "self");
    bool gets_move = arguments > 1 && has_parameter(L, 2, "move");
    lua_getinfo(L, ">uS", &rule);
    if (!is_method || gets_move || rule.nparams <= arguments) return;
    nb_lua_raise(L, NIMBER_ARGUMENT,
                 "%s is defined with a colon at %s:%d, so its first argument would go to self; "
                 "define it with a dot, and without self",
                 name, rule.short_src, rule.linedefined);
}

void nb_lua_refuse_colons(lua_State *L, int definition) {
    for (nb_lua_rule rule = NB_RULE_MOVES; rule <= NB_RULE_MOVES_WITH_LABEL; rule++) {
        int arguments = rule >= NB_RULE_MOVES_TO_VALUE ? 3 : rule == NB_RULE_MOVES ? 2 : 1;
        nb_lua_field(L, definition, nb_lua_rule_name(rule));
        nb_lua_refuse_colon(L, -1, nb_lua_rule_name(rule), arguments);
        lua_pop(L, 1);
    }
}
