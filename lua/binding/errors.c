#include "binding/errors.h"

#include <string.h>

#include "binding/text/printable.h"

static const char *const limit_names[] = {"none",  "seconds", "memory", "positions",
                                          "depth", "size",    NULL};

static void push_error(lua_State *L, const char *code, int message_index) {
    message_index = lua_absindex(L, message_index);
    lua_createtable(L, 0, 2);
    lua_pushstring(L, code);
    lua_setfield(L, -2, "code");
    lua_pushvalue(L, message_index);
    lua_setfield(L, -2, "message");
    luaL_setmetatable(L, NB_ERROR_TYPE);
}

/* The interpreter prints no traceback for a table, so a mistake in a call names its own line. */
static void push_located_error(lua_State *L, nimber_status code, const char *message) {
    lua_Debug caller;
    bool is_mistake = code == NIMBER_ARGUMENT || code == NIMBER_STATE || code == NIMBER_UNSUPPORTED;
    if (is_mistake && lua_getstack(L, 1, &caller) && lua_getinfo(L, "Sl", &caller) &&
        caller.source[0] == '@' && strncmp(caller.source, "@nimber/", strlen("@nimber/")) != 0 &&
        !nb_lua_host_of(L)->is_in_rule)
        lua_pushfstring(L, "%s:%d: %s", caller.short_src, caller.currentline, message);
    else
        lua_pushstring(L, message);
    push_error(L, nimber_status_name(code), -1);
    lua_remove(L, -2);
}

void nb_lua_raise(lua_State *L, nimber_status code, const char *format, ...) {
    luaL_checkstack(L, 8, NULL);
    va_list arguments;
    va_start(arguments, format);
    const char *message = lua_pushvfstring(L, format, arguments);
    va_end(arguments);
    push_located_error(L, code, message);
    lua_error(L);
    __builtin_unreachable();
}

void nb_lua_push_failure(lua_State *L, nimber_status status) {
    luaL_checkstack(L, 8, NULL);
    nb_lua_host *host = nb_lua_host_of(L);
    nimber_limit limit = nimber_limit_reached(host->context);
    bool has_cause = host->has_cause;
    nb_lua_host_get(L, NB_HOST_CAUSE);
    if (host->progress_failed && !nb_lua_is_interrupt(L, -1)) {
        status = NIMBER_RULE;
        lua_pushfstring(L, "the progress function failed: %s",
                        lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "see the cause");
    } else {
        lua_pushstring(L, nimber_message(host->context));
    }
    if (has_cause)
        push_error(L, nimber_status_name(status), -1);
    else
        push_located_error(L, status, lua_tostring(L, -1));
    if (status == NIMBER_LIMIT) {
        lua_pushstring(L, limit_names[limit]);
        lua_setfield(L, -2, "limit");
    }
    if (has_cause) {
        lua_pushvalue(L, -3);
        lua_setfield(L, -2, "cause");
    }
    lua_replace(L, -3);
    lua_pushnil(L);
    nb_lua_host_set(L, NB_HOST_CAUSE);
    host->has_cause = host->progress_failed = false;
    lua_pop(L, 1);
}

void nb_lua_check(lua_State *L, nimber_status status) {
    if (status == NIMBER_OK) return;
    nb_lua_push_failure(L, status);
    lua_error(L);
}

bool nb_lua_has_type(lua_State *L, int index, const char *type) {
    if (!lua_getmetatable(L, index)) return false;
    luaL_getmetatable(L, type);
    bool has = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return has;
}

static bool field_is(lua_State *L, int index, const char *field, const char *text) {
    bool is =
        lua_getfield(L, index, field) == LUA_TSTRING && strcmp(lua_tostring(L, -1), text) == 0;
    lua_pop(L, 1);
    return is;
}

nimber_status nb_lua_error_code(lua_State *L, int index, nimber_limit *limit) {
    *limit = NIMBER_LIMIT_NONE;
    if (!nb_lua_has_type(L, index, NB_ERROR_TYPE)) return NIMBER_OK;
    for (int i = 0; limit_names[i]; i++)
        if (field_is(L, index, "limit", limit_names[i])) *limit = (nimber_limit)i;
    for (nimber_status code = NIMBER_ARGUMENT; code < NIMBER_PAUSED; code++)
        if (field_is(L, index, "code", nimber_status_name(code))) return code;
    return NIMBER_OK;
}

bool nb_lua_is_interrupt(lua_State *L, int index) {
    static const char ending[] = "interrupted!";
    if (lua_type(L, index) != LUA_TSTRING) return false;
    size_t size;
    const char *text = lua_tolstring(L, index, &size);
    return size >= strlen(ending) && strcmp(text + size - strlen(ending), ending) == 0;
}

const char *nb_lua_describe(lua_State *L, int index) {
    enum { SHOWN_BYTES = 40 };
    index = lua_absindex(L, index);
    luaL_checkstack(L, 4, NULL);
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
        return lua_pushliteral(L, "nil");
    case LUA_TBOOLEAN:
        return lua_pushstring(L, lua_toboolean(L, index) ? "true" : "false");
    case LUA_TNUMBER:
        lua_pushvalue(L, index);
        return lua_tostring(L, -1);
    case LUA_TSTRING: {
        size_t size;
        const char *text = lua_tolstring(L, index, &size);
        lua_pushliteral(L, "the string \"");
        lua_pushlstring(L, text, size > SHOWN_BYTES ? SHOWN_BYTES : size);
        lua_pushstring(L, size > SHOWN_BYTES ? "...\"" : "\"");
        lua_concat(L, 3);
        return lua_tostring(L, -1);
    }
    default: {
        int top = lua_gettop(L);
        bool is_named = luaL_getmetafield(L, index, "__name") == LUA_TSTRING;
        lua_pushfstring(L, "a %s", is_named ? lua_tostring(L, -1) : luaL_typename(L, index));
        if (lua_gettop(L) > top + 1) lua_remove(L, -2);
        return lua_tostring(L, -1);
    }
    }
}

/* The interpreter prints this for an error that nobody catches, and it may quote a rule. */
static int error_tostring(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_getfield(L, 1, "message");
    lua_replace(L, 1);
    return nb_lua_printable(L);
}

static int error_concat(lua_State *L) {
    luaL_tolstring(L, 1, NULL);
    luaL_tolstring(L, 2, NULL);
    lua_concat(L, 2);
    return 1;
}

/* core.error(code, message) */
static int new_error(lua_State *L) {
    luaL_checkstring(L, 2);
    push_error(L, luaL_checkstring(L, 1), 2);
    return 1;
}

/* core.describe(value) */
static int describe(lua_State *L) {
    nb_lua_describe(L, 1);
    return 1;
}

int nb_lua_open_errors(lua_State *L) {
    static const luaL_Reg metamethods[] = {
        {"__tostring", error_tostring}, {"__concat", error_concat}, {NULL, NULL}};
    static const luaL_Reg functions[] = {{"error", new_error},
                                         {"describe", describe},
                                         {"printable", nb_lua_printable},
                                         {NULL, NULL}};
    nb_lua_new_type(L, NB_ERROR_TYPE, metamethods);
    lua_settop(L, 1);
    luaL_setfuncs(L, functions, 0);
    return 0;
}
