#include "binding/scripts/script.h"

#include <unistd.h>

#include "binding/errors.h"
#include "binding/position.h"
#include "binding/rules/callback.h"
#include "binding/scripts/files.h"
#include "binding/states.h"
#include "binding/text/chunk.h"
#include "binding/watch/watch.h"

/* The registry's fields for what the script returned, and for the set of games that the host has
   been given. Those live until the script is closed. */
#define RESULT "nimber.result"
#define LENT "nimber.lent"

static void *data_of(lua_State *L) {
    return ((const nb_lua_callback *)lua_touserdata(L, 1))->data;
}

/* --- Running it ----------------------------------------------------------------------------- */

typedef struct source {
    const char *name, *text;
    size_t size;
} source;

/* Pushes the arguments, and puts them in the global `arg` too. */
static int push_words(lua_State *L, const char *name, const char *const *words) {
    lua_getfield(L, LUA_REGISTRYINDEX, NB_GUEST_GLOBALS);
    lua_newtable(L);
    int arg = lua_gettop(L), count = 0;
    lua_pushstring(L, name);
    lua_rawseti(L, arg, 0);
    for (; words && words[count]; count++) {
        luaL_checkstack(L, 2, "too many arguments");
        lua_pushstring(L, words[count]);
        lua_pushvalue(L, -1);
        lua_rawseti(L, arg, count + 1);
    }
    lua_rotate(L, arg - 1, -2);
    lua_setfield(L, -2, "arg");
    lua_pop(L, 1);
    return count;
}

static nb_script_result kind_of(lua_State *L, int index) {
    if (luaL_testudata(L, index, NB_GAME_TYPE)) return NB_SCRIPT_GAME;
    if (nb_lua_is_position(L, index)) return NB_SCRIPT_POSITION;
    return lua_isfunction(L, index) ? NB_SCRIPT_FUNCTION : NB_SCRIPT_OTHER;
}

static int run_source(lua_State *L) {
    nimber_script *script = nb_script_of(L);
    const source *from = data_of(L);
    lua_newtable(L);
    lua_setfield(L, LUA_REGISTRYINDEX, LENT);
    nb_lua_load_chunk(L, from->name, (nimber_bytes){(const uint8_t *)from->text, from->size},
                      nb_guest_check);
    lua_getfield(L, LUA_REGISTRYINDEX, NB_GUEST_GLOBALS);
    lua_setupvalue(L, -2, 1);
    lua_call(L, push_words(L, from->name, script->options.arguments), 1);
    script->result = kind_of(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, RESULT);
    return 0;
}

nimber_status nb_script_load(nimber_context *context, const char *name, const char *text,
                             size_t size, const nimber_script_options *options,
                             bool ignores_compile, nimber_script **script) {
    NB_REQUIRE(context, name);
    NB_REQUIRE(context, text);
    NB_REQUIRE(context, script);
    NB_TRY(nb_check_script_size(context, name, size));
    nimber_script *made = nimber_resize(context, NULL, 0, sizeof *made);
    if (!made) return NIMBER_LIMIT;
    *made = (nimber_script){.context = context,
                            .ignores_compile = ignores_compile,
                            .modules = -1,
                            .lent.context = context};
    if (options) made->options = *options;
    const char *modules = made->options.modules;
    nimber_status status = modules ? nb_open_modules(context, modules, &made->modules) : NIMBER_OK;
    if (status == NIMBER_OK) status = nb_guest_open(made);
    if (status == NIMBER_OK)
        status = nb_lua_enter(made->host, run_source, &(source){name, text, size});
    if (status == NIMBER_OK)
        *script = made;
    else
        nimber_script_close(made);
    return status;
}

nimber_status nimber_script_load(nimber_context *context, const char *name, const char *text,
                                 size_t size, const nimber_script_options *options,
                                 nimber_script **script) {
    return nb_script_load(context, name, text, size, options, false, script);
}

nimber_status nimber_script_open(nimber_context *context, const char *path,
                                 const nimber_script_options *options, nimber_script **script) {
    NB_REQUIRE(context, path);
    nimber_buffer text = {.context = context};
    nimber_status status = nb_read_script(path, &text);
    if (status == NIMBER_OK)
        status = nimber_script_load(context, path, (char *)text.data, text.size, options, script);
    nimber_buffer_free(&text);
    return status;
}

/* --- Lending its games to the host ---------------------------------------------------------- */

typedef struct request {
    const nimber_bytes *arguments;
    size_t count;
    nimber_position *position;
    nimber_game *game;
} request;

static void lend(lua_State *L, nimber_game *game) {
    nimber_buffer *lent = &nb_script_of(L)->lent;
    lua_getfield(L, LUA_REGISTRYINDEX, LENT);
    if (lua_rawgetp(L, -1, game) == LUA_TNIL) {
        /* Room comes first, so that the game is in both the set and the array, or in neither. */
        lent->status = NIMBER_OK;
        if (!nb_buffer_extend(lent, sizeof game)) nb_lua_check(L, lent->status);
        lent->size -= sizeof game;
        nb_lua_push_registered(L, game);
        lua_rawsetp(L, -3, game);
        nimber_buffer_append(lent, &game, sizeof game);
    }
    lua_pop(L, 2);
}

/* Lua would drop extra arguments silently, and so answer another question than the one asked. */
static void check_count(lua_State *L, int index, size_t count) {
    lua_Debug function = {0};
    if (lua_isfunction(L, index)) {
        lua_pushvalue(L, index);
        lua_getinfo(L, ">u", &function);
    }
    if (count > function.nparams && !function.isvararg)
        nb_lua_raise(L, NIMBER_ARGUMENT, "the script takes %d argument%s, but got %I",
                     function.nparams, function.nparams == 1 ? "" : "s", (lua_Integer)count);
}

static int push_arguments(lua_State *L, const request *asked, bool as_array) {
    if (as_array) lua_newtable(L);
    for (size_t i = 0; i < asked->count; i++) {
        if (!nimber_state_is_valid(asked->arguments[i]))
            nb_lua_raise(L, NIMBER_STATE, "argument %I is not a valid encoded state",
                         (lua_Integer)i + 1);
        luaL_checkstack(L, LUA_MINSTACK, "too many arguments");
        nb_lua_push_state(L, asked->arguments[i]);
        if (as_array) lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return as_array ? 1 : (int)asked->count;
}

/* Pushes a game or a position, and returns whether that used the arguments. */
static bool push_result(lua_State *L, const request *asked) {
    nb_lua_resume_script(L);
    nb_script_result kind = nb_script_of(L)->result;
    lua_getfield(L, LUA_REGISTRYINDEX, RESULT);
    if (kind == NB_SCRIPT_FUNCTION || kind == NB_SCRIPT_POSITION) check_count(L, -1, asked->count);
    if (kind == NB_SCRIPT_FUNCTION) lua_call(L, push_arguments(L, asked, false), 1);
    if (kind_of(L, -1) != NB_SCRIPT_GAME && kind_of(L, -1) != NB_SCRIPT_POSITION)
        nb_lua_raise(L, NIMBER_RULE,
                     "the script must return a game, a position, or a function that gives one, "
                     "not %s",
                     nb_lua_describe(L, -1));
    return kind != NB_SCRIPT_GAME;
}

static int find_position(lua_State *L) {
    request *asked = data_of(L);
    bool used = push_result(L, asked);
    if (kind_of(L, -1) == NB_SCRIPT_GAME)
        lua_call(L, used ? 0 : push_arguments(L, asked, asked->count > 1), 1);
    nimber_position *position = nb_lua_check_position(L, -1);
    for (size_t i = 0; i < nimber_position_count(position); i++)
        lend(L, nimber_position_game_at(position, i));
    asked->position = nimber_position_retain(position);
    return 0;
}

static int find_game(lua_State *L) {
    request *asked = data_of(L);
    push_result(L, asked);
    const nimber_position *position = nb_lua_to_position(L, -1);
    nimber_game *game = position ? nimber_position_game(position) : nb_lua_check_game(L, -1);
    lend(L, game);
    asked->game = nimber_game_retain(game);
    return 0;
}

nimber_status nimber_script_position(nimber_script *script, const nimber_bytes *arguments,
                                     size_t count, nimber_position **position) {
    NB_REQUIRE(script ? script->context : NULL, position);
    if (count > 0) NB_REQUIRE(script->context, arguments);
    request asked = {arguments, count};
    nimber_status status = nb_lua_enter(script->host, find_position, &asked);
    if (status == NIMBER_OK)
        *position = asked.position;
    else
        nimber_position_release(asked.position);
    return status;
}

nimber_status nimber_script_game(nimber_script *script, nimber_game **game) {
    NB_REQUIRE(script ? script->context : NULL, game);
    request asked = {0};
    nimber_status status = nb_lua_enter(script->host, find_game, &asked);
    if (status == NIMBER_OK)
        *game = asked.game;
    else
        nimber_game_release(asked.game);
    return status;
}

/* --- Closing it ----------------------------------------------------------------------------- */

static nimber_status closed_moves(void *self, nimber_bytes key, nimber_call *call) {
    (void)self;
    (void)key;
    return nimber_fail(call, NIMBER_ARGUMENT, "the script of this game has been closed");
}

static nimber_status closed_key(void *self, nimber_bytes state, nimber_call *call,
                                nimber_buffer *key) {
    (void)key;
    return closed_moves(self, state, call);
}

/* A game that outlives its script keeps only the rules that never call Lua. */
static void retire(nimber_game *game) {
    nimber_game_clear(game);
    void *self;
    const nimber_rules *old = nimber_game_rules(game, &self);
    nimber_game_set_rules(game,
                          &(nimber_rules){.size = sizeof *old,
                                          .flags = old->flags,
                                          .moves = closed_moves,
                                          .key_of_state = closed_key,
                                          .state_of_key = old->state_of_key,
                                          .free_worker = old->free_worker,
                                          .release = old->release},
                          self);
}

void nimber_script_close(nimber_script *script) {
    if (!script) return;
    for (size_t i = 0; i < NB_COUNT(nimber_game *, script->lent); i++)
        retire(NB_ITEMS(nimber_game *, script->lent)[i]);
    nimber_buffer_free(&script->lent);
    if (script->L) lua_close(script->L);
    if (script->modules >= 0) close(script->modules);
    nimber_free(script->context, script, sizeof *script);
}
