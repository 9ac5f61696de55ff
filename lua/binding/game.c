#include "binding/game.h"

#include "binding/arguments.h"
#include "binding/limits.h"
#include "binding/position.h"
#include "binding/rules/tier.h"
#include "binding/states.h"
#include "binding/sum.h"
#include "binding/watch/watch.h"

unsigned nb_lua_keep_rules(lua_State *L, int definition, int game) {
    unsigned given = 0;
    for (nb_lua_rule rule = NB_RULE_MOVES; rule <= NB_RULE_MOVES_WITH_LABEL; rule++) {
        if (nb_lua_optional_field(L, definition, nb_lua_rule_name(rule), LUA_TFUNCTION))
            given |= 1U << rule;
        else if (rule == NB_RULE_MOVES)
            nb_lua_refuse(L, -1, "moves", "a function");
        lua_setiuservalue(L, game, (int)rule);
    }
    return given;
}

static bool is_in_catalog(lua_State *L, int definition) {
    bool is_ours = nb_lua_field(L, definition, "id") == LUA_TSTRING &&
                   strncmp(lua_tostring(L, -1), "nimber/", strlen("nimber/")) == 0;
    lua_pop(L, 1);
    return is_ours;
}

unsigned nb_lua_convention_flags(lua_State *L, int definition) {
    bool has_sides = nb_lua_field(L, definition, "left") != LUA_TNIL;
    lua_pop(L, 1);
    return (has_sides ? NIMBER_LEFT_AND_RIGHT : 0) |
           (is_in_catalog(L, definition) ? NIMBER_ALWAYS_ENDS : 0) |
           (nb_lua_flag(L, definition, "misere") ? NIMBER_MISERE : 0) |
           (nb_lua_flag(L, definition, "loopy") ? NIMBER_LOOPY : 0) |
           (nb_lua_flag(L, definition, "scoring") ? NIMBER_SCORING : 0) |
           (nb_lua_flag(L, definition, "partisan") ? NIMBER_PARTISAN : 0);
}

nimber_game **nb_lua_push_empty_game(lua_State *L) {
    nb_lua_pace_collector(L);
    nb_lua_game *self = lua_newuserdatauv(L, sizeof *self, NB_GAME_VALUES);
    *self = (nb_lua_game){0};
    nb_lua_set_finalized_type(L, NB_GAME_TYPE);
    return &self->game;
}

static _Noreturn void refuse_bounds(lua_State *L) {
    nb_lua_raise(
        L, NIMBER_ARGUMENT,
        "bounds must be a range of integers such as { 0, 100 }, or an array of such ranges");
}

static nimber_range read_range(lua_State *L) {
    nimber_range range;
    if (!nb_lua_is_array(L, -1) || lua_rawlen(L, -1) != 2) refuse_bounds(L);
    lua_rawgeti(L, -1, 1);
    lua_rawgeti(L, -2, 2);
    if (!nb_lua_to_integer(L, -2, &range.low) || !nb_lua_to_integer(L, -1, &range.high))
        refuse_bounds(L);
    lua_pop(L, 3);
    return range;
}

/* The bounds are on top of the stack. */
static void set_bounds(lua_State *L, nimber_game *game) {
    int bounds = lua_gettop(L);
    if (!nb_lua_is_array(L, bounds) || lua_rawlen(L, bounds) == 0) refuse_bounds(L);
    bool is_array = lua_rawgeti(L, bounds, 1) == LUA_TTABLE;
    size_t count = is_array ? (size_t)lua_rawlen(L, bounds) : 1;
    nimber_range *ranges = lua_newuserdatauv(L, count * sizeof *ranges, 0);
    for (size_t i = 0; i < count; i++) {
        is_array ? (void)lua_rawgeti(L, bounds, (lua_Integer)i + 1) : lua_pushvalue(L, bounds);
        ranges[i] = read_range(L);
    }
    nb_lua_check(L, nimber_game_set_bounds(game, ranges, count, is_array));
}

/* A fingerprint is taken of the definition, so later edits to the caller's must not reach it. */
static void push_copy(lua_State *L, int table) {
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, table);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -4);
    }
}

static nimber_bytes push_state_for(lua_State *L, const nimber_game *game, int index,
                                   const char *what) {
    for (;; lua_pop(L, 1)) {
        nimber_bytes state = nb_lua_push_encoded(L, index, what);
        if (!nb_lua_adopt_classes(L, game, state)) return state;
    }
}

void nb_lua_finish_game(lua_State *L, nimber_status status, int definition) {
    nb_lua_check(L, status);
    int self = lua_gettop(L);
    nimber_game *game = nb_lua_check_game(L, self);
    nb_lua_register(L, game, self);
    if (definition == 0) return;
    if (nb_lua_optional_field(L, definition, "name", LUA_TSTRING))
        nb_lua_check(L, nimber_game_set_name(game, lua_tostring(L, -1)));
    bool has_bounds = nb_lua_field(L, definition, "bounds") != LUA_TNIL;
    if (has_bounds) set_bounds(L, game);
    /* A C host may give a script's game bounds at any time. */
    nb_lua_game *data = lua_touserdata(L, self);
    data->are_states_keys =
        !has_bounds && !nimber_game_rules(game, NULL)->key_of_state && !nb_lua_host_of(L)->is_guest;
    nb_lua_field(L, definition, "limits");
    nimber_limits limits = nb_lua_push_limits(L, -1);
    lua_setiuservalue(L, self, NB_GAME_LIMITS);
    nimber_game_set_limits(game, &limits);
    push_copy(L, definition);
    if (nb_lua_field(L, -1, "items") == LUA_TTABLE) {
        push_copy(L, lua_gettop(L));
        lua_setfield(L, -3, "items");
    }
    lua_pop(L, 1);
    lua_setiuservalue(L, self, NB_GAME_DEFINITION);
    data->is_fixed = nb_lua_flag(L, definition, "fixed");
    nb_lua_watch_game(L, self);
    if (nb_lua_field(L, definition, "start") != LUA_TNIL)
        nb_lua_check(L, nimber_game_set_start(game, push_state_for(L, game, -1, "start")));
    lua_settop(L, self);
}

static void push_position_of(lua_State *L, nb_lua_host *host, nimber_game *game,
                             nimber_bytes state) {
    enum { SHORT_KEY_BYTES = 64 };
    if (state.size == 0) {
        nb_lua_check(L, nimber_position_over(game, nb_lua_push_empty_position(L, 1)));
        return;
    }
    nb_buffer_reset(&host->scratch);
    nb_lua_check(L, nimber_game_key(game, state, &host->scratch));
    uint8_t key[SHORT_KEY_BYTES];
    size_t size = host->scratch.size;
    if (size <= sizeof key)
        nb_lua_push_keyed_position(L, host, 1,
                                   (nimber_bytes){memcpy(key, host->scratch.data, size), size});
    else
        nb_lua_check(L, nimber_position_new(game, state, nb_lua_push_empty_position(L, 1)));
}

/* game([state]) */
static int game_call(lua_State *L) {
    nb_lua_host *host = nb_lua_own_host(L);
    const nb_lua_game *held = lua_touserdata(L, 1);
    /* A position that holds only its key notices by itself if its game is collected. */
    if (lua_gettop(L) == 2 && lua_isinteger(L, 2) && nb_lua_type_of(L, 1) == host->game_type &&
        held->game) {
        uint8_t room[NB_INTEGER_BYTES];
        nimber_bytes state = {room, nb_encode_integer(room, lua_tointeger(L, 2))};
        if (held->are_states_keys)
            nb_lua_push_keyed_position(L, host, 1, state);
        else
            push_position_of(L, host, held->game, state);
        return 1;
    }
    nimber_game *game = nb_lua_check_game(L, 1);
    if (lua_gettop(L) > 2)
        nb_lua_raise(
            L, NIMBER_ARGUMENT,
            "a game takes one state, not %d values; put them in a table, as in game {3, 4}",
            lua_gettop(L) - 1);
    if (lua_gettop(L) == 1) {
        nb_lua_check(L, nimber_position_start(game, nb_lua_push_empty_position(L, 1)));
        return 1;
    }
    const nb_lua_sum *sum = nb_lua_to_sum(L, 2);
    if (!sum || sum->count == 0) {
        push_position_of(L, host, game,
                         sum ? (nimber_bytes){0} : push_state_for(L, game, 2, "the state"));
        return 1;
    }
    for (size_t i = 0; i < sum->count; i++) {
        nb_lua_adopt_classes(L, game, sum->parts[i]);
        push_position_of(L, host, game, sum->parts[i]);
        if (i > 0) lua_arith(L, LUA_OPADD);
    }
    return 1;
}

typedef struct values_request {
    nimber_game *game;
    int64_t first, last;
    nimber_buffer *values;
} values_request;

static nimber_status values_job(void *data, const nimber_limits *limits) {
    const values_request *request = data;
    nb_buffer_reset(request->values);
    return nimber_values(request->game, request->first, request->last, limits, request->values);
}

/* game:values(first, last [, limits]) */
static int game_values(lua_State *L) {
    lua_settop(L, 4);
    values_request request = {.game = nb_lua_check_game(L, 1)};
    request.first = nb_lua_check_integer(L, 2, "first", INT64_MIN);
    request.last = nb_lua_check_integer(L, 3, "last", INT64_MIN);
    nb_lua_results *results = nb_lua_push_results(L);
    request.values = &results->buffer;
    nb_lua_run(L, 4, values_job, &request);
    size_t count = NB_COUNT(int64_t, results->buffer);
    bool is_array = request.first <= 1 && request.last > 0 && request.last < INT32_MAX;
    lua_createtable(L, is_array ? (int)request.last : 0, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(L, NB_ITEMS(int64_t, results->buffer)[i]);
        lua_rawseti(L, -2, request.first + (lua_Integer)i);
    }
    nb_lua_free_results(results);
    return 1;
}

static int game_stats(lua_State *L) {
    nimber_stats stats = nimber_game_stats(nb_lua_check_game(L, 1));
    lua_createtable(L, 0, 2);
    lua_pushinteger(L, (lua_Integer)stats.positions);
    lua_setfield(L, -2, "positions");
    lua_pushinteger(L, (lua_Integer)stats.bytes);
    lua_setfield(L, -2, "bytes");
    nb_lua_add_tier(L, 1);
    return 1;
}

static int game_clear(lua_State *L) {
    nb_lua_check(L, nimber_game_clear(nb_lua_check_game(L, 1)));
    nb_lua_note_clear(lua_touserdata(L, 1));
    return 0;
}

/* The methods are its upvalue. */
static int game_index(lua_State *L) {
    const nimber_game *game = nb_lua_check_game(L, 1);
    lua_pushvalue(L, 2);
    if (lua_gettable(L, lua_upvalueindex(1)) != LUA_TNIL || lua_type(L, 2) != LUA_TSTRING) return 1;
    const char *field = lua_tostring(L, 2);
    unsigned flags = nimber_game_flags(game);
    if (strcmp(field, "name") == 0) lua_pushstring(L, nimber_game_name(game));
    if (strcmp(field, "misere") == 0) lua_pushboolean(L, (flags & NIMBER_MISERE) != 0);
    if (strcmp(field, "loopy") == 0) lua_pushboolean(L, (flags & NIMBER_LOOPY) != 0);
    if (strcmp(field, "scoring") == 0) lua_pushboolean(L, (flags & NIMBER_SCORING) != 0);
    if (strcmp(field, "partisan") == 0) lua_pushboolean(L, (flags & NIMBER_PARTISAN) != 0);
    if (strcmp(field, "has_sides") == 0) lua_pushboolean(L, (flags & NIMBER_LEFT_AND_RIGHT) != 0);
    if (strcmp(field, "has_values") == 0) lua_pushboolean(L, nimber_game_has_values(game));
    return 1;
}

static int game_tostring(lua_State *L) {
    const char *name = nimber_game_name(nb_lua_check_game(L, 1));
    lua_pushfstring(L, "game: %s", name ? name : "(no name)");
    return 1;
}

static int game_gc(lua_State *L) {
    nb_lua_game *self = luaL_checkudata(L, 1, NB_GAME_TYPE);
    /* Its progress function goes with it, though positions being finalized may keep the rest. */
    nimber_game_set_limits(self->game, NULL);
    nb_lua_unwatch_game(self);
    nimber_game_release(self->game);
    self->game = NULL;
    return 0;
}

/* core.definition(game): the table it was made from, if it kept one. */
static int definition(lua_State *L) {
    nb_lua_check_game(L, 1);
    lua_getiuservalue(L, 1, NB_GAME_DEFINITION);
    return 1;
}

int nb_lua_open_game(lua_State *L) {
    static const luaL_Reg metamethods[] = {
        {"__tostring", game_tostring}, {"__close", game_clear}, {"__gc", game_gc}, {NULL, NULL}};
    static const luaL_Reg methods[] = {
        {"values", game_values}, {"stats", game_stats}, {"clear", game_clear}, {NULL, NULL}};
    luaL_setfuncs(L, (luaL_Reg[]){{"definition", definition}, {NULL, NULL}}, 0);
    nb_lua_new_type(L, NB_GAME_TYPE, metamethods);
    nb_lua_set_host_functions(L, (luaL_Reg[]){{"__call", game_call}, {NULL, NULL}});
    nb_lua_host_of(L)->game_type = lua_topointer(L, -1);
    nb_lua_set_methods(L, "game_methods", methods, game_index);
    return 0;
}
