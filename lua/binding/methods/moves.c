#include "binding/methods/moves.h"

#include <string.h>

#include "binding/arguments.h"
#include "binding/position.h"
#include "binding/states.h"
#include "binding/stopwatch.h"
#include "binding/text/long_strings.h"

#define LIST_TYPE "nimber.moves"

void nb_lua_push_move(lua_State *L, const nimber_move *move) {
    lua_createtable(L, 0, 2);
    nb_lua_push_state(L, move->label);
    lua_setfield(L, -2, "label");
    nimber_position **to = nb_lua_push_empty_position(L, 1);
    *to = nimber_position_retain(move->to);
    lua_setfield(L, -2, "to");
    if (move->part != NIMBER_ANY_PART) {
        lua_pushinteger(L, (lua_Integer)move->part + 1);
        lua_setfield(L, -2, "part");
    }
    if (nimber_game_flags(nimber_position_game(move->to)) & NIMBER_SCORING) {
        lua_pushinteger(L, move->points);
        lua_setfield(L, -2, "points");
    }
    size_t part = move->part == NIMBER_ANY_PART ? 0 : move->part;
    if (nimber_game_flags(nimber_position_game_at(move->to, part)) & NIMBER_LEFT_AND_RIGHT) {
        lua_pushstring(L, move->again ? "right" : "left");
        lua_setfield(L, -2, "player");
    } else if (move->again) {
        lua_pushboolean(L, true);
        lua_setfield(L, -2, "again");
    }
    luaL_setmetatable(L, NB_MOVE_TYPE);
}

typedef nimber_status (*moves_query)(const nimber_position *, const nimber_limits *,
                                     nimber_moves *);

typedef struct moves_request {
    const nimber_position *position;
    moves_query query;
    nimber_moves *moves;
} moves_request;

static nimber_status moves_job(void *data, const nimber_limits *limits) {
    const moves_request *request = data;
    return request->query(request->position, limits, request->moves);
}

static int push_moves(lua_State *L, moves_query query) {
    lua_settop(L, 2);
    const nimber_position *position = nb_lua_check_position(L, 1);
    nb_lua_results *results = nb_lua_push_results(L);
    nb_lua_run(L, 2, moves_job, &(moves_request){position, query, &results->moves});
    lua_createtable(L, results->moves.count < INT32_MAX ? (int)results->moves.count : 0, 0);
    for (size_t i = 0; i < results->moves.count; i++) {
        nb_lua_push_move(L, &results->moves.items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    nb_lua_free_results(results);
    luaL_setmetatable(L, LIST_TYPE);
    return 1;
}

static int push_one_move(lua_State *L, moves_query query) {
    push_moves(L, query);
    lua_rawgeti(L, -1, 1);
    return 1;
}

static int moves(lua_State *L) {
    return push_moves(L, nimber_legal_moves);
}

static int winning_moves(lua_State *L) {
    return push_moves(L, nimber_winning_moves);
}

static int line(lua_State *L) {
    return push_moves(L, nimber_line);
}

static int winning_move(lua_State *L) {
    return push_one_move(L, nimber_winning_move);
}

static int best_move(lua_State *L) {
    return push_one_move(L, nimber_best_move);
}

typedef struct play_request {
    const nimber_position *position;
    nimber_choice choice;
    nimber_position **after;
} play_request;

static nimber_status play_job(void *data, const nimber_limits *limits) {
    const play_request *request = data;
    return nimber_play(request->position, &request->choice, limits, request->after);
}

/* No label holds a position, so a table with one in `to` is a move. */
nimber_move nb_lua_take_move(lua_State *L) {
    enum { LABEL = 2, PART, LIMITS = NB_LIMITS_OF_PLAY };
    nimber_move move = {0};
    lua_settop(L, LIMITS);
    if (lua_istable(L, PART) && lua_isnil(L, LIMITS)) lua_insert(L, PART);
    if (lua_istable(L, LABEL) && nb_lua_field(L, LABEL, "to") == LUA_TUSERDATA)
        move.to = nb_lua_to_position(L, -1);
    if (move.to) {
        if (nb_lua_field(L, LABEL, "points") == LUA_TNUMBER) move.points = lua_tointeger(L, -1);
        nb_lua_field(L, LABEL, "again");
        move.again = lua_toboolean(L, -1);
        nb_lua_field(L, LABEL, "part");
        lua_replace(L, PART);
        nb_lua_field(L, LABEL, "label");
        lua_replace(L, LABEL);
    }
    if (lua_isnil(L, LABEL)) nb_lua_refuse(L, LABEL, "the move to play", "a label or a move");
    move.label = nb_lua_push_encoded(L, LABEL, "the label");
    move.part =
        lua_isnil(L, PART) ? NIMBER_ANY_PART : (size_t)nb_lua_check_integer(L, PART, "part", 1) - 1;
    return move;
}

/* p:play(label [, part] [, limits]) or p:play(move [, limits]) */
static int play(lua_State *L) {
    play_request request = {.position = nb_lua_check_position(L, 1)};
    nimber_move move = nb_lua_take_move(L);
    request.choice = (nimber_choice){move.label, move.part, move.to};
    request.after = nb_lua_push_empty_position(L, 1);
    nb_lua_run(L, NB_LIMITS_OF_PLAY, play_job, &request);
    return 1;
}

static int move_tostring(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    nb_lua_field(L, 1, "label");
    const char *label = nb_lua_push_literal(L, nb_lua_push_encoded(L, -1, "the label"), SIZE_MAX);
    const char *part = "", *points = "";
    if (nb_lua_field(L, 1, "part") == LUA_TNUMBER)
        part = lua_pushfstring(L, " in part %I", lua_tointeger(L, -1));
    if (nb_lua_field(L, 1, "points") == LUA_TNUMBER)
        points = lua_pushfstring(L, " for %I", lua_tointeger(L, -1));
    if (nb_lua_field(L, 1, "again") == LUA_TBOOLEAN && lua_toboolean(L, -1))
        points = lua_pushfstring(L, "%s, and again", points);
    nb_lua_field(L, 1, "to");
    size_t size;
    const char *to = luaL_tolstring(L, -1, &size), *gap = " ";
    /* A picture stays straight only if it begins on a line of its own. */
    if (strchr(to, '\n')) {
        if (to[size - 1] == '\n') to = lua_pushlstring(L, to, size - 1);
        gap = "\n    ";
        to = luaL_gsub(L, to, "\n", gap);
    }
    lua_pushfstring(L, "%s%s%s ->%s%s", label, part, points, gap, to);
    return 1;
}

static int list_tostring(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer count = (lua_Integer)lua_rawlen(L, 1);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    if (count == 0) luaL_addstring(&text, "no moves");
    nb_stopwatch watch = {0};
    for (lua_Integer i = 1; i <= count; i++) {
        size_t size;
        lua_rawgeti(L, 1, i);
        luaL_tolstring(L, -1, &size);
        nb_lua_check(L, nb_stopwatch_count(&watch, nb_lua_host_of(L)->context, size));
        lua_remove(L, -2);
        luaL_addvalue(&text);
        if (i < count) luaL_addchar(&text, '\n');
    }
    nb_lua_push_buffer(&text);
    return 1;
}

int nb_lua_open_moves(lua_State *L) {
    static const luaL_Reg methods[] = {{"moves", moves},
                                       {"winning_moves", winning_moves},
                                       {"winning_move", winning_move},
                                       {"best_move", best_move},
                                       {"line", line},
                                       {"play", play},
                                       {NULL, NULL}};
    nb_lua_new_type(L, NB_MOVE_TYPE, (luaL_Reg[]){{"__tostring", move_tostring}, {NULL, NULL}});
    nb_lua_new_type(L, LIST_TYPE, (luaL_Reg[]){{"__tostring", list_tostring}, {NULL, NULL}});
    lua_getfield(L, 1, "position_methods");
    luaL_setfuncs(L, methods, 0);
    return 0;
}
