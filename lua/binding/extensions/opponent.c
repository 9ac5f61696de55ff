/* `choose` and `think`, of a position or a match, and the thinker's methods. */
#include "nimber/opponent.h"

#include "binding/arguments.h"
#include "binding/limits.h"
#include "binding/methods/match.h"
#include "binding/methods/moves.h"
#include "binding/methods/queries.h"
#include "binding/position.h"

#define THINKER_TYPE "nimber.thinker"

int nb_open_opponent(lua_State *L);

enum { SELF = 1, OPTIONS };

/* The user values that keep a thinker's games and its progress function alive. */
enum { POSITION = 1, LIMITS };

typedef struct thinking {
    nimber_thinker *thinker;
    bool is_busy;
} thinking;

/* Reads the options, and puts a table of the limits among them in their place. */
static nimber_opponent take_opponent(lua_State *L) {
    static const char *const fields[] = {"strength",  "seed",  "seconds", "memory",
                                         "positions", "depth", "threads", "progress",
                                         "shortcuts", NULL};
    enum { FIRST_LIMIT = 2 };
    nimber_opponent opponent = {.strength = 1};
    lua_settop(L, OPTIONS);
    if (lua_isnil(L, OPTIONS)) return opponent;
    nb_lua_check_fields(L, OPTIONS, "the options", fields);
    if (nb_lua_optional_field(L, OPTIONS, "strength", LUA_TNUMBER))
        opponent.strength = lua_tonumber(L, -1);
    opponent.has_seed = nb_lua_field(L, OPTIONS, "seed") != LUA_TNIL;
    if (opponent.has_seed) opponent.seed = (uint64_t)nb_lua_check_integer(L, -1, "seed", INT64_MIN);
    lua_newtable(L);
    for (const char *const *name = fields + FIRST_LIMIT; *name; name++) {
        nb_lua_field(L, OPTIONS, *name);
        lua_setfield(L, -2, *name);
    }
    lua_replace(L, OPTIONS);
    lua_settop(L, OPTIONS);
    return opponent;
}

typedef struct request {
    const nimber_position *position; /* or else: */
    const nimber_match *match;
    nimber_opponent opponent;
    nimber_limits limits; /* of a new thinker */
    thinking *self;
    double seconds;
    bool is_finished;
    nimber_decision decision;
    nimber_moves *moves; /* which take over those of the decision */
} request;

static nimber_status choose_job(void *data, const nimber_limits *limits) {
    request *asked = data;
    NB_TRY(asked->match
               ? nimber_match_choose(asked->match, &asked->opponent, limits, &asked->decision)
               : nimber_choose(asked->position, &asked->opponent, limits, &asked->decision));
    *asked->moves = asked->decision.moves;
    return NIMBER_OK;
}

static nimber_status think_job(void *data, const nimber_limits *unused) {
    (void)unused;
    request *asked = data;
    nimber_thinker **thinker = &asked->self->thinker;
    if (asked->match)
        return nimber_match_think(asked->match, &asked->opponent, &asked->limits, thinker);
    return nimber_thinker_new(asked->position, &asked->opponent, &asked->limits, thinker);
}

static nimber_status move_job(void *data, const nimber_limits *unused) {
    (void)unused;
    request *asked = data;
    asked->self->is_busy = true;
    nimber_status status = nimber_thinker_move(asked->self->thinker, &asked->decision);
    asked->self->is_busy = false;
    if (status == NIMBER_OK) *asked->moves = asked->decision.moves;
    return status;
}

static nimber_status step_job(void *data, const nimber_limits *unused) {
    (void)unused;
    request *asked = data;
    asked->self->is_busy = true;
    nimber_status status = nimber_thinker_step(asked->self->thinker, asked->seconds);
    asked->self->is_busy = false;
    asked->is_finished = status == NIMBER_OK;
    return status == NIMBER_PAUSED ? NIMBER_OK : status;
}

/* The position is at SELF. */
static int push_decision(lua_State *L, int limits_index, nb_lua_job job, request *asked) {
    nb_lua_results *results = nb_lua_push_results(L);
    asked->moves = &results->moves;
    nb_lua_run(L, limits_index, job, asked);
    if (results->moves.count > 0)
        nb_lua_push_move(L, results->moves.items);
    else
        lua_pushnil(L);
    nb_lua_free_results(results);
    if (asked->decision.is_proved)
        nb_lua_push_outcome(L, asked->decision.outcome);
    else
        lua_pushnil(L);
    return 2;
}

/* Leaves a position of the same games at SELF. */
static request take_request(lua_State *L) {
    request asked = {.match = nb_lua_to_match(L, SELF)};
    if (!asked.match) asked.position = nb_lua_check_position(L, SELF);
    asked.opponent = take_opponent(L);
    if (asked.match) nb_lua_set_match_aside(L);
    return asked;
}

/* choose([options]) */
static int choose(lua_State *L) {
    request asked = take_request(L);
    return push_decision(L, OPTIONS, choose_job, &asked);
}

/* think([options]) */
static int think(lua_State *L) {
    request asked = take_request(L);
    thinking *self = lua_newuserdatauv(L, sizeof *self, LIMITS);
    *self = (thinking){0};
    luaL_setmetatable(L, THINKER_TYPE);
    lua_pushvalue(L, SELF);
    lua_setiuservalue(L, -2, POSITION);
    asked.self = self;
    asked.limits = nb_lua_push_limits(L, OPTIONS);
    lua_setiuservalue(L, -2, LIMITS);
    nb_lua_run(L, 0, think_job, &asked);
    return 1;
}

static thinking *check_idle_thinker(lua_State *L) {
    thinking *self = luaL_testudata(L, SELF, THINKER_TYPE);
    if (!self) nb_lua_refuse(L, SELF, "self", "a thinker (call methods with a colon)");
    if (self->is_busy) nb_lua_raise(L, NIMBER_RULE, "a thinker cannot be used during its own step");
    return self;
}

static thinking *check_open_thinker(lua_State *L) {
    thinking *self = check_idle_thinker(L);
    if (!self->thinker) nb_lua_raise(L, NIMBER_ARGUMENT, "the thinker has been closed");
    return self;
}

/* t:step(seconds) */
static int step(lua_State *L) {
    request asked = {.self = check_open_thinker(L)};
    if (lua_type(L, 2) != LUA_TNUMBER) nb_lua_refuse(L, 2, "seconds", "a number");
    asked.seconds = lua_tonumber(L, 2);
    nb_lua_run(L, 0, step_job, &asked);
    lua_pushboolean(L, asked.is_finished);
    return 1;
}

/* t:move() */
static int move(lua_State *L) {
    request asked = {.self = check_open_thinker(L)};
    lua_getiuservalue(L, SELF, POSITION);
    lua_insert(L, SELF);
    return push_decision(L, 0, move_job, &asked);
}

static int close_thinker(lua_State *L) {
    thinking *self = check_idle_thinker(L);
    nimber_thinker_free(self->thinker);
    self->thinker = NULL;
    return 0;
}

int nb_open_opponent(lua_State *L) {
    static const luaL_Reg metamethods[] = {
        {"__close", close_thinker}, {"__gc", close_thinker}, {NULL, NULL}};
    static const luaL_Reg methods[] = {
        {"step", step}, {"move", move}, {"close", close_thinker}, {NULL, NULL}};
    static const luaL_Reg questions[] = {{"choose", choose}, {"think", think}, {NULL, NULL}};
    nb_lua_new_type(L, THINKER_TYPE, metamethods);
    nb_lua_set_methods(L, "thinker_methods", methods, NULL);
    lua_getfield(L, 1, "position_methods");
    luaL_setfuncs(L, questions, 0);
    lua_getfield(L, 1, "match_methods");
    luaL_setfuncs(L, questions, 0);
    return 0;
}
