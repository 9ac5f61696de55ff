#include "binding/methods/match.h"

#include "binding/arguments.h"
#include "binding/methods/moves.h"
#include "binding/methods/queries.h"
#include "binding/position.h"

enum { SELF = 1 };

/* The user values: what keeps its games alive, and the table m.history once that has been read. */
enum { ANCHOR = 1, HISTORY };

typedef struct holder {
    nimber_match *match;
    size_t listed; /* how many moves at the front of that table are the match's */
    bool is_a_rules_own;
} holder;

nimber_match **nb_lua_push_empty_match(lua_State *L, int like) {
    like = lua_absindex(L, like);
    holder *self = lua_newuserdatauv(L, sizeof *self, HISTORY);
    *self = (holder){.is_a_rules_own = nb_lua_host_of(L)->is_in_rule};
    nb_lua_set_finalized_type(L, NB_MATCH_TYPE);
    lua_pushvalue(L, like);
    lua_setiuservalue(L, -2, ANCHOR);
    return &self->match;
}

nimber_match *nb_lua_to_match(lua_State *L, int index) {
    const holder *self = luaL_testudata(L, index, NB_MATCH_TYPE);
    if (self && (!self->match || nb_lua_awaits_finalizer(L, self)))
        nb_lua_raise(L, NIMBER_ARGUMENT, "the match has been collected");
    /* The memo would keep answers that depend on it, and nothing would tell that it had changed. */
    if (self && !self->is_a_rules_own && nb_lua_host_of(L)->is_in_rule)
        nb_lua_raise(L, NIMBER_RULE,
                     "a rule cannot read a match that was made outside it: put what it needs, "
                     "such as the turn, in the state");
    return self ? self->match : NULL;
}

static holder *check_self(lua_State *L) {
    if (!nb_lua_to_match(L, SELF))
        nb_lua_refuse(L, SELF, "self", "a match (call methods with a colon)");
    return lua_touserdata(L, SELF);
}

void nb_lua_set_match_aside(lua_State *L) {
    lua_pushvalue(L, SELF);
    lua_getiuservalue(L, SELF, ANCHOR);
    lua_replace(L, SELF);
}

/* --- The history -------------------------------------------------------------------------------
   The match has been set aside. Any allocation may run a finalizer that changes it. */

/* Pushes nil where there is no such move. */
static void push_played(lua_State *L, const nimber_match *match, size_t index) {
    nimber_position **kept = nb_lua_push_empty_position(L, SELF);
    nimber_position **from = nb_lua_push_empty_position(L, SELF);
    const nimber_move *played = nimber_match_move(match, index);
    if (!played) {
        lua_pop(L, 2);
        lua_pushnil(L);
        return;
    }
    nimber_move move = *played;
    int player = nimber_match_mover(match, index);
    *kept = nimber_position_retain(move.to);
    *from = nimber_position_retain(index > 0 ? nimber_match_move(match, index - 1)->to
                                             : nimber_match_start(match));
    move.label.data =
        (const uint8_t *)lua_pushlstring(L, (const char *)move.label.data, move.label.size);
    nb_lua_push_move(L, &move);
    lua_pushinteger(L, player);
    lua_setfield(L, -2, "player");
    lua_pushvalue(L, -3);
    lua_setfield(L, -2, "from");
    lua_replace(L, -4);
    lua_pop(L, 2);
}

/* Pushes the table, or nil if it has never been read. The match is on top of the stack. */
static void update_history(lua_State *L, holder *self) {
    if (lua_getiuservalue(L, -1, HISTORY) == LUA_TNIL) return;
    for (; self->listed > nimber_match_length(self->match); self->listed--) {
        lua_pushnil(L);
        lua_rawseti(L, -2, (lua_Integer)self->listed);
    }
    for (size_t next; (next = self->listed) < nimber_match_length(self->match);) {
        push_played(L, self->match, next);
        lua_rawseti(L, -2, (lua_Integer)next + 1);
        if (self->listed == next) self->listed++;
    }
}

static void push_history(lua_State *L, holder *self) {
    if (lua_getiuservalue(L, SELF, HISTORY) == LUA_TNIL) {
        lua_newtable(L);
        lua_setiuservalue(L, SELF, HISTORY);
    }
    nb_lua_set_match_aside(L);
    update_history(L, self);
}

/* --- Fields ----------------------------------------------------------------------------------- */

static void push_position(lua_State *L, const nimber_match *match) {
    lua_getiuservalue(L, SELF, ANCHOR);
    nimber_position **position = nb_lua_push_empty_position(L, -1);
    *position = nimber_position_retain(nimber_match_position(match));
}

static void push_points(lua_State *L, const nimber_match *match) {
    lua_createtable(L, 2, 0);
    for (int player = 1; player <= 2; player++) {
        lua_pushinteger(L, nimber_match_points(match, player));
        lua_rawseti(L, -2, player);
    }
}

/* The methods are its upvalue. */
static int match_index(lua_State *L) {
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL || lua_type(L, 2) != LUA_TSTRING) return 1;
    holder *self = check_self(L);
    const char *field = lua_tostring(L, 2);
    int winner = nimber_match_winner(self->match);
    if (strcmp(field, "position") == 0) push_position(L, self->match);
    if (strcmp(field, "turn") == 0) lua_pushinteger(L, nimber_match_turn(self->match));
    if (strcmp(field, "points") == 0) push_points(L, self->match);
    if (strcmp(field, "history") == 0) push_history(L, self);
    if (strcmp(field, "is_over") == 0) lua_pushboolean(L, nimber_match_is_over(self->match));
    if (strcmp(field, "winner") == 0 && winner != 0) lua_pushinteger(L, winner);
    return 1;
}

static int match_newindex(lua_State *L) {
    nb_lua_raise(L, NIMBER_ARGUMENT, "a match changes only by play and undo");
}

static int match_tostring(lua_State *L) {
    const nimber_match *match = check_self(L)->match;
    push_position(L, match);
    size_t size;
    const char *position = luaL_tolstring(L, -1, &size);
    const char *gap = ": ";
    if (memchr(position, '\n', size)) gap = position[size - 1] == '\n' ? "" : "\n";
    if (!nimber_match_is_over(match))
        lua_pushfstring(L, "%splayer %d to move", gap, nimber_match_turn(match));
    else if (nimber_match_winner(match) == 0)
        lua_pushfstring(L, "%sa draw", gap);
    else
        lua_pushfstring(L, "%splayer %d has won", gap, nimber_match_winner(match));
    bool has_points =
        nimber_game_flags(nimber_position_game(nimber_match_start(match))) & NIMBER_SCORING;
    lua_pushfstring(L, has_points ? ", at %I to %I" : "",
                    (lua_Integer)nimber_match_points(match, 1),
                    (lua_Integer)nimber_match_points(match, 2));
    lua_concat(L, 3);
    return 1;
}

static int match_gc(lua_State *L) {
    holder *self = luaL_checkudata(L, SELF, NB_MATCH_TYPE);
    nimber_match_free(self->match);
    self->match = NULL;
    return 0;
}

/* --- Methods ---------------------------------------------------------------------------------- */

typedef struct request {
    nimber_match *match;
    nimber_move move;
    nimber_outcome outcome;
    nimber_buffer *text;
} request;

static nimber_status play_job(void *data, const nimber_limits *limits) {
    const request *asked = data;
    const nimber_move *move = &asked->move;
    if (move->to) return nimber_match_play_move(asked->match, move, limits);
    return nimber_match_play(asked->match, &(nimber_choice){move->label, move->part, NULL}, limits);
}

/* m:play(label [, part] [, limits]) or m:play(move [, limits]) */
static int play(lua_State *L) {
    holder *self = check_self(L);
    request asked = {self->match, nb_lua_take_move(L)};
    nb_lua_run(L, NB_LIMITS_OF_PLAY, play_job, &asked);
    nb_lua_set_match_aside(L);
    update_history(L, self);
    push_played(L, self->match, nimber_match_length(self->match) - 1);
    return 1;
}

/* m:undo() */
static int undo(lua_State *L) {
    holder *self = check_self(L);
    nb_lua_set_match_aside(L);
    push_played(L, self->match, nimber_match_length(self->match) - 1);
    if (lua_isnil(L, -1)) return 1;
    nb_lua_check(L, nimber_match_undo(self->match));
    lua_pushvalue(L, -2);
    update_history(L, self);
    lua_pop(L, 2);
    return 1;
}

static nimber_status outcome_job(void *data, const nimber_limits *limits) {
    request *asked = data;
    return nimber_match_outcome(asked->match, limits, &asked->outcome);
}

/* m:outcome([limits]) */
static int outcome(lua_State *L) {
    request asked = {.match = check_self(L)->match};
    lua_settop(L, 2);
    nb_lua_run(L, 2, outcome_job, &asked);
    nb_lua_push_outcome(L, asked.outcome);
    return 1;
}

static nimber_status explain_job(void *data, const nimber_limits *limits) {
    const request *asked = data;
    nb_buffer_reset(asked->text);
    return nimber_match_explain(asked->match, limits, asked->text);
}

/* m:explain([limits]) */
static int explain(lua_State *L) {
    request asked = {.match = check_self(L)->match};
    lua_settop(L, 2);
    nb_lua_results *results = nb_lua_push_results(L);
    asked.text = &results->buffer;
    nb_lua_run(L, 2, explain_job, &asked);
    lua_pushlstring(L, (const char *)asked.text->data, asked.text->size);
    nb_lua_free_results(results);
    return 1;
}

typedef struct start_request {
    const nimber_position *start;
    nimber_match **match;
} start_request;

static nimber_status start_job(void *data, const nimber_limits *limits) {
    const start_request *asked = data;
    return nimber_match_new(asked->start, limits, asked->match);
}

/* p:match([limits]) */
static int new_match(lua_State *L) {
    start_request asked = {.start = nb_lua_check_position(L, SELF)};
    lua_settop(L, 2);
    asked.match = nb_lua_push_empty_match(L, SELF);
    nb_lua_run(L, 2, start_job, &asked);
    return 1;
}

int nb_lua_open_match(lua_State *L) {
    static const luaL_Reg metamethods[] = {{"__newindex", match_newindex},
                                           {"__tostring", match_tostring},
                                           {"__gc", match_gc},
                                           {NULL, NULL}};
    static const luaL_Reg methods[] = {
        {"play", play}, {"undo", undo}, {"outcome", outcome}, {"explain", explain}, {NULL, NULL}};
    nb_lua_new_type(L, NB_MATCH_TYPE, metamethods);
    nb_lua_set_methods(L, "match_methods", methods, match_index);
    lua_getfield(L, 1, "position_methods");
    luaL_setfuncs(L, (luaL_Reg[]){{"match", new_match}, {NULL, NULL}}, 0);
    return 0;
}
