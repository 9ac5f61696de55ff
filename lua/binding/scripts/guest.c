#include "binding/scripts/guest.h"

#include <lualib.h>

#include "binding/errors.h"
#include "binding/rules/callback.h"
#include "binding/scripts/files.h"
#include "binding/text/long_strings.h"
#include "binding/version.h"

enum { INSTRUCTIONS_PER_CHECK = 100, REFUSALS_PER_CHECK = 3 };

/* Each refusal costs a full collection, which no hook interrupts. So a script that is refused
   again and again between two readings of the clock is out of memory. */
static bool sandbox_refuses(const nimber_script *script, const void *block, size_t old_size,
                            size_t new_size) {
    enum { STRING_HEADER_BYTES = 64 };
    if (!block && old_size == LUA_TSTRING)
        if (new_size > NIMBER_SANDBOX_MAX_STRING + STRING_HEADER_BYTES) return true;
    return script->refusals >= REFUSALS_PER_CHECK && (!block || new_size > old_size);
}

/* For a new block, `old_size` is the kind of object that it will hold. */
static void *allocate(void *data, void *block, size_t old_size, size_t new_size) {
    nimber_script *script = data;
    if (new_size == 0) {
        nimber_free(script->context, block, old_size);
        return NULL;
    }
    void *resized = NULL;
    if (script->options.trusted || !sandbox_refuses(script, block, old_size, new_size))
        resized = nimber_try_resize(script->context, block, block ? old_size : 0, new_size);
    script->refusals += !resized;
    return resized;
}

void nb_guest_check(lua_State *L) {
    nimber_script *script = nb_script_of(L);
    script->refusals = 0;
    if (!script->host->callback) return;
    if (nimber_check(script->host->callback->call) != NIMBER_OK)
        luaL_error(L, "the query has failed");
}

/* It runs at every call too. One call of a library function may take long, and to catch an error
   takes a call, so a script that has been stopped cannot go on. */
static void sandbox_hook(lua_State *L, lua_Debug *unused) {
    (void)unused;
    nb_guest_check(L);
}

static int print(lua_State *L) {
    const nimber_script_options *options = &nb_script_of(L)->options;
    int count = lua_gettop(L);
    luaL_Buffer line;
    luaL_buffinit(L, &line);
    for (int i = 1; i <= count; i++) {
        if (i > 1) luaL_addchar(&line, '\t');
        luaL_tolstring(L, i, NULL);
        luaL_addvalue(&line);
    }
    nb_lua_push_buffer(&line);
    size_t size;
    const char *text = lua_tolstring(L, -1, &size);
    if (options->print) options->print(options->print_data, text, size);
    return 0;
}

/* Stands in for `require`, for the module's own use. */
static int require_built_in(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, -1, name) != LUA_TNIL) return 1;
    lua_getfield(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    if (lua_getfield(L, -1, name) != LUA_TFUNCTION)
        nb_lua_raise(L, NIMBER_UNSUPPORTED, "%s is not available in the sandbox", name);
    lua_call(L, 0, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, -5, name);
    return 1;
}

/* Works as one of package.searchers does, on the folder that the host has named. */
static int search_modules(lua_State *L) {
    size_t size;
    const char *name = luaL_checklstring(L, 1, &size);
    if (nb_lua_load_module(L, nb_script_of(L)->modules, name, size, nb_guest_check) == 1) return 1;
    lua_getfield(L, LUA_REGISTRYINDEX, NB_GUEST_GLOBALS);
    lua_setupvalue(L, -3, 1);
    return 2;
}

/* The libraries that reach outside the state are never opened, even for the module itself. */
static void open_sandbox(lua_State *L, nimber_script *script) {
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
        {LUA_TABLIBNAME, luaopen_table}, {LUA_STRLIBNAME, luaopen_string},
        {LUA_MATHLIBNAME, luaopen_math}, {LUA_UTF8LIBNAME, luaopen_utf8}};
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++)
        luaL_requiref(L, libraries[i].name, libraries[i].func, 1);
    lua_register(L, "print", print);
    lua_register(L, "require", require_built_in);
    nb_lua_cap_library_strings(L);
    luaL_requiref(L, "nimber.core", luaopen_nimber_core, 0);
    lua_pushcfunction(L, require_built_in);
    lua_pushliteral(L, "nimber.sandbox");
    lua_call(L, 1, 1);
    lua_pushboolean(L, script->ignores_compile);
    if (script->modules >= 0) lua_pushcfunction(L, search_modules);
    lua_call(L, script->modules >= 0 ? 2 : 1, 1);

    nimber_context_set_fallbacks(
        script->context,
        &(nimber_limits){.seconds = NIMBER_SANDBOX_SECONDS, .memory = NIMBER_SANDBOX_MEMORY});
    script->host->is_sandboxed = true;
    lua_sethook(L, sandbox_hook, LUA_MASKCALL | LUA_MASKCOUNT, INSTRUCTIONS_PER_CHECK);
}

/* The folder comes after package.preload, which has nimber's own modules, and before the paths. */
static void add_searcher(lua_State *L) {
    lua_getglobal(L, LUA_LOADLIBNAME);
    lua_getfield(L, -1, "searchers");
    for (lua_Integer i = (lua_Integer)lua_rawlen(L, -1); i >= 2; i--) {
        lua_rawgeti(L, -1, i);
        lua_rawseti(L, -2, i + 1);
    }
    lua_pushcfunction(L, search_modules);
    lua_rawseti(L, -2, 2);
}

static void open_trusted(lua_State *L, const nimber_script *script) {
    luaL_openlibs(L);
    if (script->options.print) lua_register(L, "print", print);
    luaL_requiref(L, "nimber", luaopen_nimber, 1);
    if (script->modules >= 0) add_searcher(L);
    lua_pushglobaltable(L);
}

static int open_libraries(lua_State *L) {
    nimber_script *script = nb_script_of(L);
    nb_lua_open_host(L, script->context);
    script->host = nb_lua_host_of(L);
    if (script->options.trusted)
        open_trusted(L, script);
    else
        open_sandbox(L, script);
    lua_setfield(L, LUA_REGISTRYINDEX, NB_GUEST_GLOBALS);
    return 0;
}

nimber_status nb_guest_open(nimber_script *script) {
    if (!nb_lua_is_own_version())
        return nimber_report(script->context, NIMBER_UNSUPPORTED, NIMBER_LIMIT_NONE,
                             "another Lua in this program hides nimber's " LUA_VERSION
                             "; use the shared library, built with LUA_ARCHIVE");
    lua_State *L = script->L = nb_lua_new_state(allocate, script);
    int result = LUA_ERRMEM;
    if (L) {
        *(nimber_script **)lua_getextraspace(L) = script;
        lua_pushcfunction(L, open_libraries);
        result = lua_pcall(L, 0, 0, 0);
    }
    if (result == LUA_OK) return NIMBER_OK;
    /* The module's own errors are tables, and while it loads only its allocations can fail. */
    if (result != LUA_ERRMEM && lua_type(L, -1) == LUA_TSTRING && script->refusals == 0)
        return nimber_report(script->context, NIMBER_RULE, NIMBER_LIMIT_NONE,
                             "cannot start Lua: %s", lua_tostring(L, -1));
    return nimber_report(script->context, NIMBER_LIMIT, NIMBER_LIMIT_MEMORY,
                         "out of memory: cannot start Lua");
}
