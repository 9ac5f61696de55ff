#include "binding/limits.h"

#include "binding/arguments.h"
#include "binding/watch/watch.h"

/* The user values of a reporter. */
enum { FUNCTION = 1, SNAPSHOT };

static void set_number(lua_State *L, const char *name, double value) {
    lua_pushnumber(L, value);
    lua_setfield(L, -2, name);
}

static void set_count(lua_State *L, const char *name, uint64_t value) {
    lua_pushinteger(L, (lua_Integer)value);
    lua_setfield(L, -2, name);
}

static int call_progress(lua_State *L) {
    const nimber_progress *progress = lua_touserdata(L, 2);
    if (nb_lua_push_registered(L, lua_touserdata(L, 1)) != LUA_TUSERDATA) return 0;
    lua_getiuservalue(L, 3, FUNCTION);
    lua_createtable(L, 0, 5);
    set_count(L, "positions", progress->positions);
    set_count(L, "bytes", progress->bytes);
    set_count(L, "depth", progress->depth);
    set_number(L, "seconds", progress->seconds);
    if (progress->fraction >= 0) set_number(L, "fraction", progress->fraction);
    nb_lua_call_program(L, 3, SNAPSHOT);
    return 1;
}

/* A userdata that keeps the function alive as its user value. */
typedef struct reporter {
    nb_lua_host *host;
} reporter;

static bool report(void *data, const nimber_progress *progress) {
    nb_lua_host *host = ((reporter *)data)->host;
    lua_State *L = nb_lua_thread(host);
    if (!lua_checkstack(L, 4)) return true;
    lua_pushcfunction(L, call_progress);
    lua_pushlightuserdata(L, data);
    lua_pushlightuserdata(L, (void *)progress);
    if (lua_pcall(L, 2, 1, 0) != LUA_OK) {
        nb_lua_host_set(L, NB_HOST_CAUSE);
        host->has_cause = host->progress_failed = true;
        return false;
    }
    bool goes_on = lua_isnil(L, -1) || lua_toboolean(L, -1);
    lua_pop(L, 1);
    return goes_on;
}

/* Replaces the function on top of the stack with its reporter. */
static reporter *wrap_progress(lua_State *L) {
    nb_lua_host *host = nb_lua_host_of(L);
    reporter *made = lua_newuserdatauv(L, sizeof *made, SNAPSHOT);
    made->host = host;
    nb_lua_register(L, made, -1);
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, FUNCTION);
    return made;
}

/* 0 if the field is absent. A float too large to be exact, math.huge among them, is `most`. */
static uint64_t count_field(lua_State *L, int index, const char *name, uint64_t most) {
    uint64_t count = 0;
    int type = nb_lua_field(L, index, name);
    if (type == LUA_TNUMBER && lua_tonumber(L, -1) > 0x1p53)
        count = most;
    else if (type != LUA_TNIL)
        count = (uint64_t)nb_lua_check_integer(L, -1, name, 1);
    lua_pop(L, 1);
    return count < most ? count : most;
}

/* A limit at or above the host's gives way to it, as do the host's threads and progress. */
static nimber_limits confined(nimber_limits asked, const nimber_limits *host) {
    size_t depth = host->depth ? host->depth : NIMBER_DEFAULT_DEPTH;
    bool has_fewer_positions = !host->positions || asked.positions < host->positions;
    return (nimber_limits){.seconds = asked.seconds < host->seconds ? asked.seconds : 0,
                           .memory = asked.memory < host->memory ? asked.memory : 0,
                           .positions = has_fewer_positions ? asked.positions : 0,
                           .depth = asked.depth < depth ? asked.depth : 0,
                           .no_shortcuts = asked.no_shortcuts};
}

nimber_limits nb_lua_push_limits(lua_State *L, int index) {
    static const char *const fields[] = {"seconds", "memory",   "positions", "depth",
                                         "threads", "progress", "shortcuts", NULL};
    nimber_limits limits = {0};
    index = lua_absindex(L, index);
    if (lua_isnoneornil(L, index)) {
        lua_pushnil(L);
        return limits;
    }
    nb_lua_check_fields(L, index, "limits", fields);
    if (nb_lua_optional_field(L, index, "seconds", LUA_TNUMBER)) {
        limits.seconds = lua_tonumber(L, -1);
        if (!(limits.seconds > 0)) nb_lua_refuse(L, -1, "seconds", "above 0");
    }
    limits.no_shortcuts =
        nb_lua_optional_field(L, index, "shortcuts", LUA_TBOOLEAN) && !lua_toboolean(L, -1);
    lua_pop(L, 2);
    limits.memory = (size_t)count_field(L, index, "memory", SIZE_MAX);
    limits.positions = count_field(L, index, "positions", UINT64_MAX);
    limits.depth = (size_t)count_field(L, index, "depth", SIZE_MAX);
    limits.threads = (unsigned)count_field(L, index, "threads", NIMBER_MAX_THREADS);
    if (nb_lua_optional_field(L, index, "progress", LUA_TFUNCTION)) {
        limits.progress = report;
        limits.progress_data = wrap_progress(L);
    }
    const nb_lua_host *host = nb_lua_host_of(L);
    nimber_limits caps = nimber_context_limits(host->context);
    return host->is_sandboxed ? confined(limits, &caps) : limits;
}

/* nimber.limits(limits) */
static int set_default_limits(lua_State *L) {
    nb_lua_host *host = nb_lua_host_of(L);
    if (host->is_guest)
        nb_lua_raise(L, NIMBER_UNSUPPORTED, "the default limits are the host's to set");
    if (host->thread)
        nb_lua_raise(L, NIMBER_RULE, "the default limits cannot change during a query");
    nimber_limits limits = nb_lua_push_limits(L, 1);
    nb_lua_host_set(L, NB_HOST_PROGRESS);
    nimber_context_set_limits(host->context, &limits);
    return 0;
}

static int processors(lua_State *L) {
    lua_pushinteger(L, nimber_processors());
    return 1;
}

/* core.examined(): how many positions all queries so far have examined. */
static int examined(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)nimber_positions_examined(nb_lua_host_of(L)->context));
    return 1;
}

/* core.work(): what each method has done so far, by its name. */
static int work(lua_State *L) {
    const char *name;
    uint64_t done;
    lua_newtable(L);
    for (size_t i = 0; (name = nimber_method_work(nb_lua_host_of(L)->context, i, &done)); i++) {
        lua_pushinteger(L, (lua_Integer)done);
        lua_setfield(L, -2, name);
    }
    return 1;
}

/* core.now(): seconds on a monotonic clock. */
static int now(lua_State *L) {
    lua_pushnumber(L, nimber_now());
    return 1;
}

int nb_lua_open_limits(lua_State *L) {
    static const luaL_Reg functions[] = {{"limits", set_default_limits},
                                         {"processors", processors},
                                         {"examined", examined},
                                         {"work", work},
                                         {"now", now},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    return 0;
}
