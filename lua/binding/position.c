#include "binding/position.h"

#include "binding/arguments.h"
#include "binding/states.h"
#include "binding/stopwatch.h"
#include "binding/watch/watch.h"

enum { STEPS_PER_PART = 64 };

void nb_lua_push_keyed_position(lua_State *L, const nb_lua_host *host, int game, nimber_bytes key) {
    nb_lua_position *position = lua_newuserdatauv(L, sizeof *position + key.size, 1);
    *position = (nb_lua_position){NULL, lua_touserdata(L, game), key.size};
    memcpy(position->key, key.data, key.size);
    lua_rawgeti(L, LUA_REGISTRYINDEX, host->keyed_type);
    lua_setmetatable(L, -2);
    lua_pushvalue(L, game);
    lua_setiuservalue(L, -2, 1);
}

bool nb_lua_is_position(lua_State *L, int index) {
    const nb_lua_host *host = nb_lua_host_of(L);
    const void *type = nb_lua_type_of(L, index);
    return type == host->position_types[0] || type == host->position_types[1];
}

nimber_position **nb_lua_push_empty_position(lua_State *L, int like) {
    like = lua_absindex(L, like);
    nb_lua_position *position = lua_newuserdatauv(L, sizeof *position, 1);
    *position = (nb_lua_position){0};
    nb_lua_set_finalized_type(L, NB_POSITION_TYPE);
    if (nb_lua_is_position(L, like))
        lua_getiuservalue(L, like, 1);
    else
        lua_pushvalue(L, like);
    lua_setiuservalue(L, -2, 1);
    return &position->made;
}

/* Whatever can run a finalizer comes first, and the game is looked at after it. */
static void make(lua_State *L, int index, nb_lua_position *position) {
    luaL_checkstack(L, 4, NULL);
    lua_pushvalue(L, index);
    nb_lua_set_finalized_type(L, NB_POSITION_TYPE);
    lua_pop(L, 1);
    if (!position->game || !position->game->game) return;
    nb_lua_check(L, nimber_position_of_key(position->game->game,
                                           (nimber_bytes){position->key, position->size},
                                           &position->made));
    position->game = NULL;
}

nimber_position *nb_lua_to_position(lua_State *L, int index) {
    if (!nb_lua_is_position(L, index)) return NULL;
    nb_lua_position *position = lua_touserdata(L, index);
    if (position->game) make(L, index, position);
    if (!position->made || nb_lua_awaits_finalizer(L, position))
        nb_lua_raise(L, NIMBER_ARGUMENT, "the position has been collected");
    return position->made;
}

nimber_position *nb_lua_check_position(lua_State *L, int index) {
    nimber_position *position = nb_lua_to_position(L, index);
    if (!position) nb_lua_refuse(L, index, "self", "a position (call methods with a colon)");
    return position;
}

static void drop_turn(lua_State *L, int index) {
    if (!(nimber_game_flags(nimber_position_game(nb_lua_to_position(L, index))) & NIMBER_PARTISAN))
        return;
    nb_lua_push_weak_registry(L, NB_VIEWS_WITHOUT_TURN, "k");
    lua_getiuservalue(L, index, 1);
    if (lua_rawget(L, -2) == LUA_TFUNCTION) {
        lua_pushvalue(L, index);
        lua_call(L, 1, 1);
        lua_replace(L, index);
    }
    lua_settop(L, 2);
}

static int position_add(lua_State *L) {
    nb_lua_pace_collector(L);
    drop_turn(L, 1);
    drop_turn(L, 2);
    for (int side = 1; side <= 2; side++)
        if (!nb_lua_to_position(L, side)) nb_lua_refuse(L, side, "each side of +", "a position");
    nimber_position **sum = nb_lua_push_empty_position(L, 1);
    lua_getiuservalue(L, 1, 1);
    lua_getiuservalue(L, 2, 1);
    if (!lua_rawequal(L, 4, 5)) {
        lua_createtable(L, 2, 0);
        lua_insert(L, 4);
        lua_rawseti(L, 4, 2);
        lua_rawseti(L, 4, 1);
        lua_setiuservalue(L, 3, 1);
    }
    lua_settop(L, 3);
    /* The core may run the rules, to see whether they can be added. */
    nb_lua_begin_era(nb_lua_host_of(L));
    nb_lua_finish(L, nimber_position_add(nb_lua_to_position(L, 1), nb_lua_to_position(L, 2), sum));
    return 1;
}

/* Sums are compared a part at a time, since millions of long states must obey the time limit. */
static int position_equal(lua_State *L) {
    const nimber_position *a = nb_lua_to_position(L, 1), *b = nb_lua_to_position(L, 2);
    size_t count = nimber_position_count(a);
    bool is_by_parts = count > 1 && count == nimber_position_count(b);
    bool is_equal = is_by_parts || nimber_position_equal(a, b);
    nb_stopwatch watch = {0};
    for (size_t i = 0; is_by_parts && is_equal && i < count; i++) {
        nb_lua_check(L, nb_stopwatch_count(&watch, nb_lua_host_of(L)->context, STEPS_PER_PART));
        nimber_position *left = NULL, *right = NULL;
        nimber_status status = nimber_position_part(a, i, &left);
        if (status == NIMBER_OK) status = nimber_position_part(b, i, &right);
        is_equal = nimber_position_equal(left, right);
        nimber_position_release(left);
        nimber_position_release(right);
        nb_lua_check(L, status);
    }
    lua_pushboolean(L, is_equal);
    return 1;
}

static int position_misere(lua_State *L) {
    const nimber_position *position = nb_lua_check_position(L, 1);
    nb_lua_check(L, nimber_position_misere(position, nb_lua_push_empty_position(L, 1)));
    if (nimber_position_is_misere(position)) lua_settop(L, 1);
    return 1;
}

typedef struct text_request {
    lua_State *L;
    const nimber_position *position;
    nb_lua_printer print;
    nimber_buffer *text;
} text_request;

static nimber_status text_job(void *data, const nimber_limits *limits) {
    const text_request *request = data;
    nb_buffer_reset(request->text);
    nb_stopwatch watch = {0};
    for (size_t i = 0; i < nimber_position_count(request->position); i++) {
        NB_TRY(nb_stopwatch_count(&watch, request->text->context, STEPS_PER_PART));
        nb_lua_expect_show(request->L, nimber_position_game_at(request->position, i));
    }
    return request->print(request->position, limits, request->text);
}

void nb_lua_push_text(lua_State *L, const nimber_position *position, int limits_index,
                      nb_lua_printer print) {
    nb_lua_results *results = nb_lua_push_results(L);
    nb_lua_run(L, limits_index, text_job, &(text_request){L, position, print, &results->buffer});
    lua_pushlstring(L, (const char *)results->buffer.data, results->buffer.size);
    nb_lua_free_results(results);
    lua_remove(L, -2);
}

static nimber_status print_position(const nimber_position *position, const nimber_limits *limits,
                                    nimber_buffer *text) {
    (void)limits;
    return nimber_position_print(position, text);
}

static int position_tostring(lua_State *L) {
    nb_lua_push_text(L, nb_lua_check_position(L, 1), 0, print_position);
    return 1;
}

static void push_state(lua_State *L, const nimber_position *position) {
    nimber_buffer *scratch = &nb_lua_host_of(L)->scratch;
    nb_buffer_reset(scratch);
    nb_lua_check(L, nimber_position_state(position, scratch));
    size_t size = scratch->size;
    const char *state = lua_pushlstring(L, (const char *)scratch->data, size);
    nb_lua_push_state(L, (nimber_bytes){(const uint8_t *)state, size});
}

static void push_parts(lua_State *L, const nimber_position *position) {
    size_t count = nimber_position_count(position);
    lua_createtable(L, (int)count, 0);
    nb_stopwatch watch = {0};
    for (size_t i = 0; i < count; i++) {
        nb_lua_check(L, nb_stopwatch_count(&watch, nb_lua_host_of(L)->context, STEPS_PER_PART));
        nb_lua_check(L, nimber_position_part(position, i, nb_lua_push_empty_position(L, 1)));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

/* The methods are its upvalue. */
static int position_index(lua_State *L) {
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL || lua_type(L, 2) != LUA_TSTRING) return 1;
    const nimber_position *position = nb_lua_check_position(L, 1);
    const char *field = lua_tostring(L, 2);
    bool is_sum = nimber_position_count(position) > 1;
    if (strcmp(field, "state") == 0 && !is_sum) push_state(L, position);
    if (strcmp(field, "game") == 0 && !is_sum)
        nb_lua_push_registered(L, nimber_position_game(position));
    if (strcmp(field, "parts") == 0 && is_sum) push_parts(L, position);
    if (strcmp(field, "is_misere") == 0) lua_pushboolean(L, nimber_position_is_misere(position));
    return 1;
}

static int position_gc(lua_State *L) {
    nb_lua_position *position = luaL_checkudata(L, 1, NB_POSITION_TYPE);
    nimber_position_release(position->made);
    *position = (nb_lua_position){0};
    return 0;
}

/* Pushes a copy of the metatable on top of the stack, without its finalizer. */
static void push_keyed_type(lua_State *L) {
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, -3);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -4);
    }
    lua_pushnil(L);
    lua_setfield(L, -2, "__gc");
}

/* p * k, or k * p. The sum is doubled, since it is copied each time that it grows. */
static int position_times(lua_State *L) {
    enum { MOST_COPIES = 1 << 24 };
    if (!nb_lua_is_position(L, 1)) lua_rotate(L, 1, 1);
    int64_t copies = nb_lua_check_integer(L, 2, "the number of copies", 1);
    if (copies > MOST_COPIES)
        nb_lua_refuse(L, 2, "the number of copies", "within the limit of 2^24");
    lua_pushvalue(L, 1);
    for (int bit = 62 - __builtin_clzll((uint64_t)copies); bit >= 0; bit--) {
        lua_pushvalue(L, -1);
        lua_arith(L, LUA_OPADD);
        if (!(copies >> bit & 1)) continue;
        lua_pushvalue(L, 1);
        lua_arith(L, LUA_OPADD);
    }
    return 1;
}

int nb_lua_open_position(lua_State *L) {
    static const luaL_Reg metamethods[] = {
        {"__add", position_add},           {"__mul", position_times}, {"__eq", position_equal},
        {"__tostring", position_tostring}, {"__gc", position_gc},     {NULL, NULL}};
    nb_lua_host *host = nb_lua_host_of(L);
    nb_lua_new_type(L, NB_POSITION_TYPE, metamethods);
    nb_lua_set_methods(L, "position_methods",
                       (luaL_Reg[]){{"misere", position_misere}, {NULL, NULL}}, position_index);
    host->position_types[1] = lua_topointer(L, -1);
    if (!host->position_types[0]) {
        push_keyed_type(L);
        host->position_types[0] = lua_topointer(L, -1);
        host->keyed_type = luaL_ref(L, LUA_REGISTRYINDEX);
    }
    /* The module may be opened again, with new methods. */
    lua_rawgeti(L, LUA_REGISTRYINDEX, host->keyed_type);
    lua_getfield(L, -2, "__index");
    lua_setfield(L, -2, "__index");
    return 0;
}
