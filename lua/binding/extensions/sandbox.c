/* For the command's --sandbox. The script runs in a Lua state of its own, and its games come out
   as native ones: no value of the script's ever enters this state. */
#include "binding/errors.h"
#include "binding/game.h"
#include "binding/position.h"
#include "binding/scripts/script.h"
#include "binding/states.h"
#include "binding/text/printable.h"

#define SCRIPT_TYPE "nimber.script"

int nb_open_sandbox(lua_State *L);

static nimber_script *script_of_closure(lua_State *L) {
    return *(nimber_script **)lua_touserdata(L, lua_upvalueindex(1));
}

/* The userdata keeps the script, which is at `script`, open. */
static void push_game(lua_State *L, nimber_game *game, int script) {
    if (nb_lua_push_registered(L, game) != LUA_TNIL) return;
    lua_pop(L, 1);
    *nb_lua_push_empty_game(L) = nimber_game_retain(game);
    lua_pushvalue(L, script);
    lua_setiuservalue(L, -2, NB_GAME_FAMILY);
    nb_lua_finish_game(L, NIMBER_OK, 0);
}

typedef struct position_request {
    nimber_script *script;
    const nimber_bytes *arguments;
    size_t count;
    nimber_position **position;
} position_request;

static nimber_status position_job(void *data, const nimber_limits *unused) {
    (void)unused;
    const position_request *asked = data;
    return nimber_script_position(asked->script, asked->arguments, asked->count, asked->position);
}

/* Stands for the script's function, or makes its position. */
static int position_at(lua_State *L) {
    int count = lua_gettop(L);
    luaL_checkstack(L, count + LUA_MINSTACK, "too many arguments");
    nimber_bytes *arguments = lua_newuserdatauv(L, (size_t)count * sizeof *arguments, 0);
    for (int i = 0; i < count; i++) arguments[i] = nb_lua_push_plain(L, i + 1, "an argument");
    lua_newtable(L);
    int games = lua_gettop(L);
    nimber_position **position = nb_lua_push_empty_position(L, games);
    nb_lua_run(L, 0, position_job,
               &(position_request){script_of_closure(L), arguments, (size_t)count, position});
    for (size_t i = 0; i < nimber_position_count(*position); i++) {
        nimber_game *game = nimber_position_game_at(*position, i);
        push_game(L, game, lua_upvalueindex(1));
        lua_rawsetp(L, games, game);
    }
    return 1;
}

static void print_line(void *file, const char *line, size_t size) {
    nb_print_line(file, line, size);
}

typedef struct load_request {
    nimber_context *context;
    const char *name, *text;
    size_t size;
    nimber_script_options options;
    bool ignores_compile;
    nimber_script **script;
    nimber_game *game; /* which the script keeps alive */
} load_request;

static nimber_status load_job(void *data, const nimber_limits *unused) {
    (void)unused;
    load_request *asked = data;
    nimber_script_close(*asked->script);
    *asked->script = NULL;
    NB_TRY(nb_script_load(asked->context, asked->name, asked->text, asked->size, &asked->options,
                          asked->ignores_compile, asked->script));
    if ((*asked->script)->result != NB_SCRIPT_GAME) return NIMBER_OK;
    NB_TRY(nimber_script_game(*asked->script, &asked->game));
    nimber_game_release(asked->game);
    return NIMBER_OK;
}

static int run(lua_State *L, FILE *output, bool ignores_compile) {
    load_request asked = {.context = nb_lua_host_of(L)->context,
                          .name = luaL_checkstring(L, 1),
                          .ignores_compile = ignores_compile};
    asked.text = luaL_checklstring(L, 2, &asked.size);
    int count = lua_gettop(L) - 2;
    const char **words = lua_newuserdatauv(L, (size_t)(count + 1) * sizeof *words, 0);
    for (int i = 0; i < count; i++) words[i] = luaL_checkstring(L, i + 3);
    words[count] = NULL;
    asked.options =
        (nimber_script_options){.arguments = words, .print = print_line, .print_data = output};
    asked.script = lua_newuserdatauv(L, sizeof(nimber_script *), 0);
    *asked.script = NULL;
    luaL_setmetatable(L, SCRIPT_TYPE);
    nb_lua_run(L, 0, load_job, &asked);

    nb_script_result result = (*asked.script)->result;
    if (result == NB_SCRIPT_OTHER) return 0;
    if (result == NB_SCRIPT_GAME)
        push_game(L, asked.game, lua_gettop(L));
    else
        lua_pushcclosure(L, position_at, 1);
    if (result == NB_SCRIPT_POSITION) lua_call(L, 0, 1);
    return 1;
}

/* core.run_sandboxed(name, text, ...): what the script returns, if that is a game, a position or
   a function. */
static int run_sandboxed(lua_State *L) {
    return run(L, stdout, false);
}

/* The same for rules that were not written for the sandbox, and must not print a verdict. */
static int run_for_verifying(lua_State *L) {
    return run(L, stderr, true);
}

static int script_gc(lua_State *L) {
    nimber_script **script = luaL_checkudata(L, 1, SCRIPT_TYPE);
    nimber_script_close(*script);
    *script = NULL;
    return 0;
}

int nb_open_sandbox(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"run_sandboxed", run_sandboxed}, {"run_for_verifying", run_for_verifying}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    nb_lua_new_type(L, SCRIPT_TYPE, (luaL_Reg[]){{"__gc", script_gc}, {NULL, NULL}});
    return 0;
}
