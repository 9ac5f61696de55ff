/* The core's half of `save` and nimber.load; nimber/saving.lua has the rest. */
#include "nimber/saving.h"

#include "binding/arguments.h"
#include "binding/game.h"
#include "binding/methods/match.h"
#include "binding/position.h"
#include "binding/states.h"
#include "binding/stopwatch.h"

int nb_open_saving(lua_State *L);

static nimber_bytes check_text(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TSTRING) nb_lua_refuse(L, index, "a saved position", "a string");
    size_t size;
    const char *text = lua_tolstring(L, index, &size);
    return (nimber_bytes){(const uint8_t *)text, size};
}

/* Of a match, its start. */
static const nimber_position *check_saved_position(lua_State *L, int index) {
    const nimber_match *match = nb_lua_to_match(L, index);
    return match ? nimber_match_start(match) : nb_lua_check_position(L, index);
}

/* core.games_of(position or match): each once, in the order in which its parts first use them. */
static int games_of(lua_State *L) {
    enum { POSITION = 1, SEEN, GAMES, STEPS_PER_PART = 16 };
    const nimber_position *position = check_saved_position(L, POSITION);
    nimber_context *context = nb_lua_host_of(L)->context;
    nb_stopwatch watch = {0};
    lua_settop(L, POSITION);
    lua_newtable(L);
    lua_newtable(L);
    lua_Integer count = 0;
    for (size_t i = 0; i < nimber_position_count(position); i++, lua_settop(L, GAMES)) {
        nb_lua_check(L, nb_stopwatch_count(&watch, context, STEPS_PER_PART));
        const nimber_game *game = nimber_position_game_at(position, i);
        if (lua_rawgetp(L, SEEN, game) != LUA_TNIL) continue;
        lua_pushboolean(L, true);
        lua_rawsetp(L, SEEN, game);
        nb_lua_push_registered(L, game);
        lua_rawseti(L, GAMES, ++count);
    }
    return 1;
}

/* core.save(position or match, notes) */
static int save(lua_State *L) {
    const nimber_position *position = check_saved_position(L, 1);
    const nimber_match *match = nb_lua_to_match(L, 1);
    size_t count = nb_lua_check_array(L, 2, "notes");
    nimber_bytes *notes = lua_newuserdatauv(L, count * sizeof *notes, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 2, (lua_Integer)i + 1);
        notes[i] = check_text(L, -1);
        lua_pop(L, 1);
    }
    nb_lua_results *results = nb_lua_push_results(L);
    nimber_buffer *text = &results->buffer;
    nb_lua_check(L, match ? nimber_match_save_with_notes(match, notes, count, text)
                          : nimber_position_save_with_notes(position, notes, count, text));
    lua_pushlstring(L, (const char *)results->buffer.data, results->buffer.size);
    nb_lua_free_results(results);
    return 1;
}

/* core.saved_games(text): an array of { name, signature, note }. */
static int saved_games(lua_State *L) {
    nimber_bytes text = check_text(L, 1);
    nb_lua_results *results = nb_lua_push_results(L);
    nb_lua_check(L, nimber_saved_games(results->buffer.context, text, &results->buffer));
    nb_lua_push_state(L, nb_buffer_bytes(&results->buffer));
    nb_lua_free_results(results);
    return 1;
}

/* core.signature(game) */
static int signature(lua_State *L) {
    int64_t value;
    nb_lua_check(L, nimber_game_signature(nb_lua_check_game(L, 1), &value));
    lua_pushinteger(L, value);
    return 1;
}

typedef struct match_request {
    nimber_context *context;
    nimber_bytes text;
    nimber_game **games;
    size_t count;
    nimber_match **match;
} match_request;

static nimber_status load_match_job(void *data, const nimber_limits *unused) {
    (void)unused;
    const match_request *asked = data;
    return nimber_match_load(asked->context, asked->text, asked->games, asked->count, asked->match);
}

/* core.load(text, games). The array becomes the anchor of the position or the match. */
static int load(lua_State *L) {
    nimber_context *context = nb_lua_host_of(L)->context;
    nimber_bytes text = check_text(L, 1);
    size_t count = nb_lua_check_array(L, 2, "games");
    nimber_game **games = lua_newuserdatauv(L, count * sizeof(nimber_game *), 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 2, (lua_Integer)i + 1);
        games[i] = nb_lua_check_game(L, lua_gettop(L));
        lua_pop(L, 1);
    }
    if (nimber_is_saved_match(text)) {
        match_request asked = {context, text, games, count, nb_lua_push_empty_match(L, 2)};
        nb_lua_run(L, 0, load_match_job, &asked);
    } else {
        nimber_position **position = nb_lua_push_empty_position(L, 2);
        nb_lua_check(L, nimber_position_load(context, text, games, count, position));
    }
    return 1;
}

int nb_open_saving(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"save", save},           {"games_of", games_of}, {"saved_games", saved_games},
        {"signature", signature}, {"load", load},         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    return 0;
}
