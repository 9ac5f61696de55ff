#include "binding/checks/predicates.h"

#include <string.h>

#include "binding/checks/colon.h"
#include "binding/checks/purity.h"
#include "binding/errors.h"

enum { SAMPLED_RUNS = 3, RUNS_WITH_CHANCE = 16 };

typedef struct repetition {
    nb_lua_callback callback; /* first, so that the reader finds the rest */
    void (*read_result)(lua_State *L, nb_lua_callback *callback);
    unsigned runs;
    uint64_t first;
} repetition;

void nb_lua_admit_predicate(lua_State *L, int index, const char *name) {
    nb_lua_refuse_colon(L, index, name, 0);
    nb_lua_watch_chance(L, nb_lua_host_of(L));
}

/* The place, from 1, of the parameter that has this name; or 0. */
static int place_of(const nb_parameters *all, const char *name) {
    for (int i = 0; i < all->count; i++)
        if (strcmp(name, all->names[i]) == 0) return i + 1;
    return all->synonym && strcmp(name, all->synonym) == 0 ? all->count : 0;
}

int nb_lua_count_parameters(lua_State *L, int index, const char *name, const nb_parameters *all) {
    lua_Debug rule;
    lua_pushvalue(L, index);
    lua_pushvalue(L, -1);
    lua_getinfo(L, ">uS", &rule);
    for (int place = 1; place <= rule.nparams; place++) {
        const char *found = lua_getlocal(L, NULL, place);
        if (!found || place_of(all, found) == 0 || place_of(all, found) == place) continue;
        const char *order = all->names[0];
        for (int i = 1; i < all->count; i++)
            order = lua_pushfstring(L, "%s, %s", order, all->names[i]);
        nb_lua_raise(L, NIMBER_ARGUMENT,
                     "%s has '%s' as its parameter %d at %s:%d, but the order is function(%s)",
                     name, found, place, rule.short_src, rule.linedefined, order);
    }
    lua_pop(L, 1);
    return rule.isvararg || rule.nparams > all->count ? all->count : rule.nparams;
}

static void read_and_compare(lua_State *L, nb_lua_callback *callback) {
    repetition *self = (repetition *)callback;
    uint64_t answer = (uint64_t)lua_toboolean(L, -1);
    if (lua_type(L, -1) == LUA_TSTRING && callback->rule == NB_RULE_RESULT) {
        nimber_bytes text;
        text.data = (const uint8_t *)lua_tolstring(L, -1, &text.size);
        answer = nimber_digest(text);
    }
    self->read_result(L, callback);
    if (self->runs++ == 0) self->first = answer;
    if (answer != self->first)
        nb_lua_raise(L, NIMBER_UNSUPPORTED,
                     "the function is not pure: asked again, it gave another answer. It must not "
                     "depend on chance, a counter or a clock");
}

nimber_status nb_lua_call_predicate(nb_lua_callback *callback, bool is_sampled) {
    const volatile uint64_t *chance = callback->host->chance;
    uint64_t before = *chance;
    repetition asked = {*callback, callback->read_result};
    asked.callback.read_result = read_and_compare;
    do NB_TRY(nb_lua_call_back(&asked.callback));
    while (asked.runs < (before != *chance ? RUNS_WITH_CHANCE : is_sampled ? SAMPLED_RUNS : 1));
    return NIMBER_OK;
}
