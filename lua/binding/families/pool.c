#include <math.h>

#include "binding/arguments.h"
#include "binding/game.h"

int nb_open_pool(lua_State *L);

enum { DEFINITION = 1 };

/* An array goes into a userdata, which this leaves on the stack. */
static void read_items(lua_State *L, nimber_pool_spec *spec) {
    int type = nb_lua_field(L, DEFINITION, "items"), items = lua_gettop(L);
    int64_t count;
    if (type != LUA_TTABLE) {
        if (!nb_lua_to_integer(L, items, &count) || count < 0)
            nb_lua_refuse(L, items, "items", "an integer from 0 up or an array");
        spec->count = (uint64_t)count < SIZE_MAX ? (size_t)count : SIZE_MAX;
        return;
    }
    spec->count = nb_lua_check_array(L, items, "items");
    int64_t *values = lua_newuserdatauv(L, spec->count * sizeof *values, 0);
    for (size_t i = 0; i < spec->count; i++) {
        lua_rawgeti(L, items, (lua_Integer)i + 1);
        if (!nb_lua_to_integer(L, -1, &values[i]) || values[i] < 1) {
            int value = lua_gettop(L);
            nb_lua_refuse(L, value, lua_pushfstring(L, "items[%I]", (lua_Integer)i + 1),
                          "an integer from 1 up");
        }
        lua_pop(L, 1);
    }
    spec->items = values;
}

static int64_t read_copies(lua_State *L) {
    int type = nb_lua_field(L, DEFINITION, "copies");
    if (type == LUA_TNIL) return 1;
    if (type == LUA_TNUMBER && lua_tonumber(L, -1) == HUGE_VAL) return NIMBER_POOL_UNLIMITED;
    int64_t copies;
    if (!nb_lua_to_integer(L, -1, &copies) || copies < 1)
        nb_lua_refuse(L, lua_gettop(L), "copies", "an integer from 1 up or math.huge");
    return copies;
}

/* core.pool(definition) */
static int new_pool(lua_State *L) {
    static const char *const fields[] = {"items",  "target", "copies", "exact",
                                         "misere", "name",   "limits", NULL};
    lua_settop(L, DEFINITION);
    nb_lua_check_fields(L, DEFINITION, "the pool", fields);
    nimber_pool_spec spec = {0};
    read_items(L, &spec);
    nb_lua_field(L, DEFINITION, "target");
    spec.target = nb_lua_check_integer(L, -1, "target", 1);
    spec.copies = read_copies(L);
    spec.exact = nb_lua_flag(L, DEFINITION, "exact");
    spec.misere = nb_lua_flag(L, DEFINITION, "misere");
    nimber_context *context = nb_lua_host_of(L)->context;
    nimber_game **game = nb_lua_push_empty_game(L);
    nb_lua_finish_game(L, nimber_pool_new(context, &spec, game), DEFINITION);
    return 1;
}

typedef struct classic {
    nimber_context *context;
    int64_t max, target;
    bool wins;
} classic;

static nimber_status solve_classic(void *data, const nimber_limits *limits) {
    classic *game = data;
    return nimber_can_i_win(game->context, game->max, game->target, limits, &game->wins);
}

/* core.can_i_win(max, target [, limits]) */
static int can_i_win(lua_State *L) {
    lua_settop(L, 3);
    classic game = {.context = nb_lua_host_of(L)->context};
    game.max = nb_lua_check_integer(L, 1, "max", 0);
    game.target = nb_lua_check_integer(L, 2, "target", INT64_MIN);
    nb_lua_run(L, 3, solve_classic, &game);
    lua_pushboolean(L, game.wins);
    return 1;
}

int nb_open_pool(lua_State *L) {
    luaL_setfuncs(L, (luaL_Reg[]){{"pool", new_pool}, {"can_i_win", can_i_win}, {NULL, NULL}}, 0);
    return 0;
}
