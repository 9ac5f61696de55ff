#include <math.h>

#include "binding/arguments.h"
#include "binding/checks/predicates.h"
#include "binding/game.h"
#include "binding/rules/callback.h"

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

/* `total % 7` would allow every pick, since 0 is true in Lua. Nothing but a boolean is taken, so
   that a forgotten `return` shows too. */
static void read_permission(lua_State *L, nb_lua_callback *callback) {
    if (!lua_isboolean(L, -1))
        nb_lua_raise(L, NIMBER_RULE, "allow must return true or false, not %s",
                     nb_lua_describe(L, -1));
    *(bool *)callback->data = lua_toboolean(L, -1);
}

/* The core keeps no answers of a function that sees the items, so one that is not pure would
   contradict itself. It is asked again about the first picks of a game. */
enum { SAMPLED_PICKS = 2 };

/* The game keeps `allow` as its `moves` rule. An item of 0 is left out, so the function sees nil.
 */
static nimber_status ask_allow_pick(void *host, int64_t total, int64_t picks, int64_t pick,
                                    int64_t last, nimber_call *call, bool *allowed) {
    static const char *const places[] = {
        "in the allow rule of %s, with total = %I and picks = %I",
        "in the allow rule of %s, with total = %I, picks = %I and pick = %I",
        "in the allow rule of %s, with total = %I, picks = %I, pick = %I and last = %I"};
    int extras = (pick > 0) + (last > 0);
    return nb_lua_call_predicate(&(nb_lua_callback){.host = host,
                                                    .game = nimber_call_game(call),
                                                    .rule = NB_RULE_MOVES,
                                                    .pair = (int64_t[]){total, picks, pick, last},
                                                    .extras = extras,
                                                    .place = places[extras],
                                                    .call = call,
                                                    .read_result = read_permission,
                                                    .data = allowed},
                                 extras > 0 && picks <= SAMPLED_PICKS);
}

static nimber_status ask_allow(void *host, int64_t total, int64_t picks, nimber_call *call,
                               bool *allowed) {
    return ask_allow_pick(host, total, picks, 0, 0, call, allowed);
}

typedef struct ending {
    bool *ended;
    nimber_outcome *outcome;
} ending;

static void read_ending(lua_State *L, nb_lua_callback *callback) {
    static const char *const names[] = {"loss", "draw", "win"};
    const ending *found = callback->data;
    *found->ended = lua_toboolean(L, -1);
    if (!*found->ended) return;
    for (nimber_outcome outcome = NIMBER_LOSS; outcome <= NIMBER_WIN; outcome++) {
        lua_pushstring(L, names[outcome]);
        bool is_named = lua_rawequal(L, -1, -2);
        lua_pop(L, 1);
        *found->outcome = outcome;
        if (is_named) return;
    }
    nb_lua_raise(L, NIMBER_RULE, "result must return \"win\", \"loss\", \"draw\" or nil, not %s",
                 nb_lua_describe(L, -1));
}

static nimber_status ask_result_after(void *host, int64_t total, int64_t picks, int64_t last,
                                      nimber_call *call, bool *ended, nimber_outcome *outcome) {
    static const char *const places[] = {
        "in the result rule of %s, with total = %I and picks = %I",
        "in the result rule of %s, with total = %I, picks = %I and last = %I"};
    int extras = last > 0;
    return nb_lua_call_predicate(&(nb_lua_callback){.host = host,
                                                    .game = nimber_call_game(call),
                                                    .rule = NB_RULE_RESULT,
                                                    .pair = (int64_t[]){total, picks, last},
                                                    .extras = extras,
                                                    .place = places[extras],
                                                    .call = call,
                                                    .read_result = read_ending,
                                                    .data = &(ending){ended, outcome}},
                                 extras > 0 && picks <= SAMPLED_PICKS);
}

static nimber_status ask_result(void *host, int64_t total, int64_t picks, nimber_call *call,
                                bool *ended, nimber_outcome *outcome) {
    return ask_result_after(host, total, picks, 0, call, ended, outcome);
}

/* Moves a function of the definition into the game on top of the stack. Returns how many of the
   parameters it declares, or -1 if there is no such function. */
static int keep_rule(lua_State *L, const char *name, nb_lua_rule rule,
                     const nb_parameters *parameters) {
    int declared = -1;
    if (nb_lua_optional_field(L, DEFINITION, name, LUA_TFUNCTION)) {
        nb_lua_admit_predicate(L, -1, name);
        declared = nb_lua_count_parameters(L, -1, name, parameters);
    }
    lua_setiuservalue(L, -2, (int)rule);
    return declared;
}

/* Returns whether there are any. */
static bool keep_rules(lua_State *L, nimber_pool_spec *spec) {
    static const nb_parameters of_allow = {4, {"total", "picks", "pick", "last"}, NULL};
    static const nb_parameters of_result = {3, {"total", "picks", "last"}, "pick"};
    int allow = keep_rule(L, "allow", NB_RULE_MOVES, &of_allow);
    int result = keep_rule(L, "result", NB_RULE_RESULT, &of_result);
    if (allow > 2)
        spec->allow_pick = ask_allow_pick;
    else if (allow >= 0)
        spec->allow = ask_allow;
    spec->ignores_last = allow == 3;
    if (result > 2)
        spec->result_after = ask_result_after;
    else if (result >= 0)
        spec->result = ask_result;
    return allow >= 0 || result >= 0;
}

/* core.pool(definition) */
static int new_pool(lua_State *L) {
    static const char *const fields[] = {"items",   "target", "copies", "exact",  "misere",
                                         "name",    "limits", "allow",  "result", "id",
                                         "version", "fixed",  "own",    NULL};
    lua_settop(L, DEFINITION);
    nb_lua_check_fields(L, DEFINITION, "the pool", fields);
    nimber_pool_spec spec = {0};
    read_items(L, &spec);
    spec.copies = read_copies(L);
    spec.exact = nb_lua_flag(L, DEFINITION, "exact");
    spec.misere = nb_lua_flag(L, DEFINITION, "misere");
    spec.own = nb_lua_flag(L, DEFINITION, "own");
    nb_lua_host *host = nb_lua_host_of(L);
    nimber_game **game = nb_lua_push_empty_game(L);
    spec.data = host;
    bool has_rules = keep_rules(L, &spec);
    if (nb_lua_field(L, DEFINITION, "target") != LUA_TNIL || !has_rules)
        spec.target = nb_lua_check_integer(L, -1, "target", 1);
    lua_pop(L, 1);
    nb_lua_finish_game(L, nimber_pool_new(host->context, &spec, game), DEFINITION);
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
