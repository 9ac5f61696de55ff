#include "binding/sum.h"

#include "binding/arguments.h"
#include "binding/classes.h"
#include "binding/errors.h"
#include "binding/states.h"
#include "binding/text/long_strings.h"

#define SUM_TYPE "nimber.sum"
#define AGAIN_TYPE "nimber.again"

/* In the registry: for each sum that has objects, the tokens of their classes. */
#define CLASSES "nimber.classes of sums"

const nb_lua_sum *nb_lua_to_sum(lua_State *L, int index) {
    return luaL_testudata(L, index, SUM_TYPE);
}

const nb_lua_sum *nb_lua_to_again(lua_State *L, int index) {
    return luaL_testudata(L, index, AGAIN_TYPE);
}

/* Parts wait in the scratch buffer, each after its size. */
static void stage(nimber_buffer *scratch, nimber_bytes part) {
    nimber_buffer_append(scratch, &part.size, sizeof part.size);
    nimber_buffer_append(scratch, part.data, part.size);
}

static size_t stage_argument(lua_State *L, int index, nimber_buffer *scratch) {
    const nb_lua_sum *inner = lua_type(L, index) == LUA_TUSERDATA ? nb_lua_to_sum(L, index) : NULL;
    if (inner && inner->count > 0) {
        for (size_t i = 0; i < inner->count; i++) stage(scratch, inner->parts[i]);
        return inner->count;
    }
    stage(scratch, (nimber_bytes){0});
    if (inner) return 1;
    size_t start = scratch->size;
    nb_lua_encode(L, index, "a part of the sum", scratch);
    size_t size = scratch->size - start;
    memcpy(scratch->data + start - sizeof size, &size, sizeof size);
    return 1;
}

static nb_lua_sum *push_sum(lua_State *L, const char *type, size_t count, size_t bytes) {
    nb_lua_sum *sum = lua_newuserdatauv(L, sizeof *sum + count * sizeof *sum->parts + bytes, 0);
    sum->count = count;
    luaL_setmetatable(L, type);
    return sum;
}

/* Of the sum on top of the stack. As nb_lua_hold_classes. */
static bool hold_classes(lua_State *L) {
    const nb_lua_sum *sum = lua_touserdata(L, -1);
    int top = lua_gettop(L), tokens = top + 1;
    bool has_all = true;
    for (size_t i = 0; i < sum->count; i++) {
        if (!nimber_state_has_object(sum->parts[i])) continue;
        if (lua_gettop(L) == top) lua_newtable(L);
        has_all &= nb_lua_hold_classes(L, tokens, sum->parts[i]);
    }
    if (lua_gettop(L) == top) return true;
    nb_lua_push_weak_registry(L, CLASSES, "k");
    lua_pushvalue(L, top);
    lua_pushvalue(L, tokens);
    lua_rawset(L, -3);
    lua_settop(L, top);
    return has_all;
}

/* At the second try the arguments' own metatables stand for any classes that had gone. */
static int make(lua_State *L, void (*push)(lua_State *L)) {
    int top = lua_gettop(L);
    push(L);
    if (hold_classes(L)) return 1;
    lua_settop(L, top);
    push(L);
    hold_classes(L);
    return 1;
}

static void push_sum_of_arguments(lua_State *L) {
    nimber_buffer *scratch = &nb_lua_host_of(L)->scratch;
    size_t count = 0;
    nb_buffer_reset(scratch);
    for (int i = 1, last = lua_gettop(L); i <= last; i++) {
        if (i % 16 == 0) nb_lua_check_sandbox_time(L);
        count += stage_argument(L, i, scratch);
        nb_lua_check(L, scratch->status);
        if (count > NIMBER_MAX_PARTS || scratch->size > (size_t)16 * NIMBER_MAX_STATE_BYTES)
            nb_lua_raise(L, NIMBER_STATE,
                         "the sum is larger than the limit of %d parts or %d bytes",
                         NIMBER_MAX_PARTS, 16 * NIMBER_MAX_STATE_BYTES);
    }
    /* Making the userdata may run finalizers, which may use the scratch buffer. */
    size_t staged_size = scratch->size;
    const char *staged = lua_pushlstring(L, (const char *)scratch->data, staged_size);
    nb_lua_sum *sum = push_sum(L, SUM_TYPE, count, staged_size);
    uint8_t *bytes = memcpy(sum->parts + count, staged, staged_size);
    for (size_t i = 0, size; i < count; i++, bytes += sizeof size + size) {
        memcpy(&size, bytes, sizeof size);
        sum->parts[i] = (nimber_bytes){bytes + sizeof size, size};
    }
}

/* nimber.sum(...) */
static int new_sum(lua_State *L) {
    return make(L, push_sum_of_arguments);
}

static void push_again(lua_State *L) {
    if (lua_gettop(L) > 1)
        nb_lua_raise(
            L, NIMBER_RULE,
            "nimber.again takes only the state, as in move(nimber.again(state), label, points)");
    lua_settop(L, 1);
    nimber_bytes state = {(const uint8_t *)"", 0};
    if (lua_touserdata(L, 1) != nb_lua_host_of(L)->over)
        state = nb_lua_push_encoded(L, 1, "the next state");
    nb_lua_sum *again = push_sum(L, AGAIN_TYPE, 1, state.size);
    again->parts[0] = (nimber_bytes){memcpy(again->parts + 1, state.data, state.size), state.size};
}

/* nimber.again(state) */
static int new_again(lua_State *L) {
    return make(L, push_again);
}

static int again_tostring(lua_State *L) {
    nimber_bytes state = ((const nb_lua_sum *)luaL_checkudata(L, 1, AGAIN_TYPE))->parts[0];
    lua_pushfstring(L, "nimber.again(%s)",
                    state.size > 0 ? nb_lua_push_literal(L, state, SIZE_MAX) : "nimber.over");
    return 1;
}

static int sum_tostring(lua_State *L) {
    const nb_lua_sum *sum = luaL_checkudata(L, 1, SUM_TYPE);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    luaL_addstring(&text, sum->count == 0 ? "nimber.over" : "nimber.sum(");
    for (size_t i = 0; i < sum->count; i++) {
        if (sum->parts[i].size == 0)
            lua_pushliteral(L, "nimber.over");
        else
            nb_lua_push_literal(L, sum->parts[i], SIZE_MAX);
        luaL_addvalue(&text);
        luaL_addstring(&text, i + 1 < sum->count ? ", " : ")");
    }
    nb_lua_push_buffer(&text);
    return 1;
}

int nb_lua_open_sum(lua_State *L) {
    nb_lua_new_type(L, SUM_TYPE, (luaL_Reg[]){{"__tostring", sum_tostring}, {NULL, NULL}});
    if (nb_lua_host_get(L, NB_HOST_OVER) == LUA_TNIL) {
        nb_lua_host_of(L)->over = push_sum(L, SUM_TYPE, 0, 0);
        lua_pushvalue(L, -1);
        nb_lua_host_set(L, NB_HOST_OVER);
    }
    lua_setfield(L, 1, "over");
    lua_pushcfunction(L, new_sum);
    lua_setfield(L, 1, "sum");
    nb_lua_new_type(L, AGAIN_TYPE, (luaL_Reg[]){{"__tostring", again_tostring}, {NULL, NULL}});
    lua_pushcfunction(L, new_again);
    lua_setfield(L, 1, "again");
    return 0;
}
