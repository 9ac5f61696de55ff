#include "binding/arguments.h"
#include "binding/checks/predicates.h"
#include "binding/game.h"

int nb_open_heap(lua_State *L);

enum { RULE = 1, OPTIONS };

/* Leaves a table of options at OPTIONS, and says whether they ask for misère play. */
static bool read_options(lua_State *L) {
    static const char *const fields[] = {"misere", "name",    "start", "limits",
                                         "id",     "version", "fixed", NULL};
    lua_settop(L, OPTIONS);
    if (lua_isnil(L, OPTIONS)) {
        lua_newtable(L);
        lua_replace(L, OPTIONS);
    }
    nb_lua_check_fields(L, OPTIONS, "the options", fields);
    return nb_lua_flag(L, OPTIONS, "misere");
}

/* core.octal(code [, options]) */
static int new_octal(lua_State *L) {
    bool misere = read_options(L);
    if (lua_type(L, RULE) != LUA_TSTRING || strlen(lua_tostring(L, RULE)) != lua_rawlen(L, RULE))
        nb_lua_refuse(L, RULE, "an octal code", "a string such as \"0.77\"");
    nimber_context *context = nb_lua_host_of(L)->context;
    nimber_game **game = nb_lua_push_empty_game(L);
    nb_lua_finish_game(L, nimber_octal_new(context, lua_tostring(L, RULE), misere, game), OPTIONS);
    return 1;
}

/* The amounts go into a userdata, which this leaves on the stack. */
static void read_amounts(lua_State *L, nimber_subtraction_spec *spec) {
    if (!lua_istable(L, RULE))
        nb_lua_refuse(L, RULE, "the subtraction set", "an array of amounts or a function");
    spec->count = nb_lua_check_array(L, RULE, "the subtraction set");
    int64_t *amounts = lua_newuserdatauv(L, spec->count * sizeof *amounts, 0);
    for (size_t i = 0; i < spec->count; i++) {
        const char *name =
            lua_pushfstring(L, "amount %I of the subtraction set", (lua_Integer)i + 1);
        lua_rawgeti(L, RULE, (lua_Integer)i + 1);
        amounts[i] = nb_lua_check_integer(L, -1, name, 1);
        lua_pop(L, 2);
    }
    spec->amounts = amounts;
}

/* `n % 2` would allow every amount, since 0 is true in Lua. */
static void read_verdict(lua_State *L, nb_lua_callback *callback) {
    if (lua_type(L, -1) == LUA_TNUMBER)
        nb_lua_raise(L, NIMBER_RULE, "the predicate must return true or false, not %s",
                     nb_lua_describe(L, -1));
    *(bool *)callback->data = lua_toboolean(L, -1);
}

/* The predicate is the game's `moves` rule, and the amount is the state that it is given. */
static nimber_status ask_predicate(void *host, int64_t amount, nimber_call *call, bool *allowed) {
    enum { FIRST_AMOUNTS = 16, GAP = 127 }; /* the amounts that are asked about again */
    uint8_t state[NB_INTEGER_BYTES];
    return nb_lua_call_predicate(
        &(nb_lua_callback){.host = host,
                           .game = nimber_call_game(call),
                           .rule = NB_RULE_MOVES,
                           .state = {state, nb_encode_integer(state, amount)},
                           .call = call,
                           .read_result = read_verdict,
                           .data = allowed},
        amount <= FIRST_AMOUNTS || amount % GAP == 0);
}

/* core.subtraction(amounts or predicate [, options]) */
static int new_subtraction(lua_State *L) {
    nb_lua_host *host = nb_lua_host_of(L);
    nimber_subtraction_spec spec = {.misere = read_options(L), .data = host};
    if (lua_isfunction(L, RULE))
        spec.allows = ask_predicate;
    else
        read_amounts(L, &spec);
    nimber_game **game = nb_lua_push_empty_game(L);
    if (spec.allows) {
        nb_lua_admit_predicate(L, RULE, "the predicate");
        lua_pushvalue(L, RULE);
        lua_setiuservalue(L, -2, NB_RULE_MOVES);
    }
    nb_lua_finish_game(L, nimber_subtraction_new(host->context, &spec, game), OPTIONS);
    return 1;
}

static int new_grundys_game(lua_State *L) {
    nimber_context *context = nb_lua_host_of(L)->context;
    nb_lua_finish_game(L, nimber_grundys_game_new(context, nb_lua_push_empty_game(L)), 0);
    return 1;
}

static int new_laskers_nim(lua_State *L) {
    nimber_context *context = nb_lua_host_of(L)->context;
    nb_lua_finish_game(L, nimber_laskers_nim_new(context, nb_lua_push_empty_game(L)), 0);
    return 1;
}

int nb_open_heap(lua_State *L) {
    static const luaL_Reg functions[] = {{"octal", new_octal},
                                         {"subtraction", new_subtraction},
                                         {"grundys_game", new_grundys_game},
                                         {"laskers_nim", new_laskers_nim},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    return 0;
}
