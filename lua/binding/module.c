/* The entry points. "nimber.core" is the C half of the module; "nimber" is the Lua half, which is
   compiled in with every module under it. */
#include <string.h>

#include "binding/arguments.h"
#include "binding/classes.h"
#include "binding/game.h"
#include "binding/limits.h"
#include "binding/manifest.h"
#include "binding/methods/match.h"
#include "binding/methods/moves.h"
#include "binding/methods/queries.h"
#include "binding/methods/search.h"
#include "binding/position.h"
#include "binding/rules/scripted.h"
#include "binding/states.h"
#include "binding/sum.h"
#include "binding/text/chunk.h"
#include "binding/version.h"
#include "binding/watch/reads.h"
#include "binding/watch/watch.h"
#include "nimber_lua.h"

/* nimber.type(value) */
static int type_of(lua_State *L) {
    static const char *const types[] = {NB_GAME_TYPE, NB_MOVE_TYPE, NB_MATCH_TYPE, NB_SEARCH_TYPE,
                                        NB_ERROR_TYPE};
    lua_settop(L, 1);
    lua_pushnil(L);
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (nb_lua_has_type(L, 1, types[i])) lua_pushstring(L, types[i] + strlen("nimber."));
    if (nb_lua_is_position(L, 1)) lua_pushliteral(L, "position");
    if (nb_lua_has_type(L, 1, "nimber.value")) lua_pushliteral(L, "value");
    return 1;
}

static void run_source(lua_State *L, const nb_lua_source *source) {
    if (luaL_loadbufferx(L, source->text, source->size, source->chunk_name, "t") != LUA_OK)
        lua_error(L);
    lua_pushstring(L, source->name);
    lua_call(L, 1, 1);
}

static int load_source(lua_State *L) {
    run_source(L, lua_touserdata(L, lua_upvalueindex(1)));
    return 1;
}

/* Leaves the array of their names. */
static void preload_sources(lua_State *L) {
    lua_newtable(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    for (const nb_lua_source *source = nb_lua_sources; source->name; source++) {
        lua_pushlightuserdata(L, (void *)source);
        lua_pushcclosure(L, load_source, 1);
        lua_setfield(L, -2, source->name);
        lua_pushstring(L, source->name);
        lua_rawseti(L, -3, source - nb_lua_sources + 1);
    }
    lua_pop(L, 1);
}

/* Each gets the module, which is on top of the stack, as its argument. */
static void open_all(lua_State *L, const lua_CFunction *openers) {
    for (; *openers; openers++) {
        lua_pushcfunction(L, *openers);
        lua_pushvalue(L, -2);
        lua_call(L, 1, 0);
    }
}

int luaopen_nimber_core(lua_State *L) {
    static const lua_CFunction openers[] = {nb_lua_open_errors,
                                            nb_lua_open_arguments,
                                            nb_lua_open_limits,
                                            nb_lua_open_states,
                                            nb_lua_open_sum,
                                            nb_lua_open_game,
                                            nb_lua_open_position,
                                            nb_lua_open_queries,
                                            nb_lua_open_moves,
                                            nb_lua_open_search,
                                            nb_lua_open_scripted,
                                            nb_lua_open_chunk,
                                            nb_lua_open_reads,
                                            nb_lua_open_watch,
                                            nb_lua_open_classes,
                                            nb_lua_open_match,
                                            NULL};
    nb_lua_require_version(L);
    luaL_checkversion(L);
    nb_lua_open_host(L, NULL);
    lua_newtable(L);
    lua_pushliteral(L, NIMBER_VERSION);
    lua_setfield(L, -2, "version");
    lua_pushcfunction(L, type_of);
    lua_setfield(L, -2, "type");
    preload_sources(L);
    lua_setfield(L, -2, "sources");
    open_all(L, openers);
    open_all(L, nb_lua_extensions);
    return 1;
}

int luaopen_nimber(lua_State *L) {
    nb_lua_require_version(L);
    luaL_requiref(L, "nimber.core", luaopen_nimber_core, 0);
    /* The sources are sorted, so "nimber" itself comes first. */
    run_source(L, nb_lua_sources);
    return 1;
}

/* Lua seeks this name when "nimber.host" is required before "nimber". */
int luaopen_nimber_host(lua_State *L) {
    nb_lua_require_version(L);
    luaL_requiref(L, "nimber", luaopen_nimber, 0);
    const nb_lua_source *source = nb_lua_sources;
    while (strcmp(source->name, "nimber.host") != 0) source++;
    run_source(L, source);
    return 1;
}
