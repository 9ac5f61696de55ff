#include "binding/rules/callback.h"

#include <string.h>

#include "binding/errors.h"
#include "binding/states.h"

#define SANDBOX_SOURCES "@nimber/sandbox/"

enum { INSTRUCTIONS_PER_POLL = 1000, STATE_BYTES = 200 };

static void poll_hook(lua_State *L, lua_Debug *unused) {
    (void)unused;
    const nb_lua_host *host = nb_lua_host_of(L);
    /* A coroutine that a rule made inherits the hook, and may outlive the query. */
    if (!host->thread) nb_lua_stop_timing(L);
    nimber_status status = host->callback ? nimber_poll(host->callback->call) : NIMBER_OK;
    if (status == NIMBER_OK) return;
    /* From now on every instruction raises, so the rule cannot catch this and go on. */
    lua_sethook(L, poll_hook, LUA_MASKCOUNT, 1);
    nb_lua_check(L, status);
}

bool nb_lua_is_timed(lua_State *L) {
    return lua_gethook(L) == poll_hook;
}

void nb_lua_stop_timing(lua_State *L) {
    if (nb_lua_is_timed(L)) lua_sethook(L, NULL, 0, 0);
}

static int run(lua_State *L);

/* The message handler: notes the rule's current line while the stack still stands. */
static int note_line(lua_State *L) {
    nb_lua_callback *callback = nb_lua_host_of(L)->callback;
    lua_Debug frame;
    for (int level = 1; lua_getstack(L, level, &frame) && lua_getinfo(L, "Slf", &frame); level++) {
        if (lua_tocfunction(L, -1) == run) break;
        lua_pop(L, 1);
        bool is_wrapper = strncmp(frame.source, SANDBOX_SOURCES, strlen(SANDBOX_SOURCES)) == 0;
        if (frame.currentline <= 0 || is_wrapper) continue;
        snprintf(callback->line, sizeof callback->line, "%s:%d:", frame.short_src,
                 frame.currentline);
        break;
    }
    lua_settop(L, 1);
    return 1;
}

static inline void push_state(lua_State *L, const nb_lua_callback *callback) {
    if (callback->words)
        nb_lua_push_words(L, callback->words);
    else
        nb_lua_push_state(L, callback->state);
}

static int run(lua_State *L) {
    enum { CALLBACK = 1, OBJECTS, GAME };
    nb_lua_callback *callback = lua_touserdata(L, CALLBACK);
    lua_rawgeti(L, LUA_REGISTRYINDEX, callback->host->objects);
    if (lua_rawgetp(L, OBJECTS, callback->game) != LUA_TUSERDATA)
        return luaL_error(L, "its game has been collected");
    lua_getiuservalue(L, GAME, (int)callback->rule);
    if (!callback->pair) push_state(L, callback);
    int given = callback->pair ? 2 + callback->extras : 1;
    for (int i = 0; callback->pair && i < given; i++) lua_pushinteger(L, callback->pair[i]);
    if (callback->gives_move) lua_getiuservalue(L, GAME, NB_GAME_MOVE);
    bool has_argument = callback->rule >= NB_RULE_MOVES_TO_VALUE;
    if (has_argument) nb_lua_push_state(L, callback->argument);
    lua_call(L, given + callback->gives_move + has_argument, 1);
    callback->gives_move = false;
    callback->read_result(L, callback);
    return 0;
}

/* Without a line of its own, an error is put at the line that defines the rule. */
static void note_definition(lua_State *L, nb_lua_callback *callback) {
    lua_Debug rule;
    if (nb_lua_push_registered(L, callback->game) != LUA_TUSERDATA ||
        lua_getiuservalue(L, -1, (int)callback->rule) != LUA_TFUNCTION)
        return;
    if (lua_getinfo(L, ">S", &rule) && rule.linedefined >= 0)
        snprintf(callback->line, sizeof callback->line, "%s:%d:", rule.short_src, rule.linedefined);
}

/* Errors that say more than "the rule failed" keep their code. */
static nimber_status code_for(lua_State *L, int error, nimber_limit *limit) {
    nimber_status code = nb_lua_error_code(L, error, limit);
    bool is_kept = code == NIMBER_STATE || code == NIMBER_LIMIT || code == NIMBER_CANCELLED ||
                   code == NIMBER_UNSUPPORTED;
    return is_kept ? code : NIMBER_RULE;
}

static const char *text_of(lua_State *L, int error) {
    if (lua_type(L, error) == LUA_TSTRING || luaL_getmetafield(L, error, "__tostring") != LUA_TNIL)
        return luaL_tolstring(L, error, NULL);
    return lua_pushfstring(L, "it raised %s", nb_lua_describe(L, error));
}

/* A call keeps its first failure, but a message must also say which limit that was. */
static void report(const nb_lua_callback *callback, nimber_status code, nimber_limit limit,
                   const char *text) {
    if (nimber_call_status(callback->call) != NIMBER_OK) return;
    if (code == NIMBER_OK) code = NIMBER_RULE;
    if (code == NIMBER_LIMIT && limit == NIMBER_LIMIT_NONE) limit = NIMBER_LIMIT_SIZE;
    nimber_pass_failure(callback->call,
                        nimber_report(callback->host->context, code, limit, "%s", text));
}

static void fail_in_rule(lua_State *L, nb_lua_callback *callback, int error) {
    if (callback->line[0] == '\0') note_definition(L, callback);
    nimber_limit limit;
    nimber_status code = code_for(L, error, &limit);
    const char *text = text_of(L, error), *line = callback->line;
    bool has_line = strncmp(text, line, strlen(line)) == 0;
    if (callback->pair) {
        lua_Integer given[4] = {0};
        for (int i = 0; i < 2 + callback->extras; i++) given[i] = callback->pair[i];
        const char *place = lua_pushfstring(L, callback->place, nimber_game_title(callback->game),
                                            given[0], given[1], given[2], given[3]);
        report(callback, code, limit,
               lua_pushfstring(L, "%s%s%s (%s)", has_line ? "" : line, has_line ? "" : " ", text,
                               place));
        return;
    }
    nimber_bytes bytes = callback->state;
    if (callback->words) {
        nb_lua_push_words(L, callback->words);
        bytes = nb_lua_push_encoded(L, -1, "the state");
    }
    const char *state = bytes.size > 0 ? nb_lua_push_literal(L, bytes, STATE_BYTES) : "over";
    report(callback, code, limit,
           lua_pushfstring(L, "%s%s%s (in the %s rule of %s, on the state %s)",
                           has_line ? "" : line, has_line ? "" : " ", text,
                           nb_lua_rule_name(callback->rule), nimber_game_title(callback->game),
                           state));
}

/* Stack: the callback and the error. */
static int record_failure(lua_State *L) {
    nb_lua_callback *callback = lua_touserdata(L, 1);
    if (nb_lua_is_interrupt(L, 2)) {
        nimber_fail(callback->call, NIMBER_CANCELLED, "interrupted");
    } else if (callback->game) {
        fail_in_rule(L, callback, 2);
    } else {
        nimber_limit limit;
        nimber_status code = nb_lua_error_code(L, 2, &limit);
        report(callback, code, limit, text_of(L, 2));
    }
    return 0;
}

static void fail_for_memory(nb_lua_callback *callback) {
    char text[128];
    snprintf(text, sizeof text, "Lua ran out of memory in a %s%s",
             callback->game ? "rule" : "script",
             callback->host->is_sandboxed ? ", or made a string too long for the sandbox" : "");
    report(callback, NIMBER_LIMIT, NIMBER_LIMIT_MEMORY, text);
}

/* Pops the error. */
static void fail(lua_State *L, nb_lua_callback *callback, int result) {
    if (nimber_call_status(callback->call) != NIMBER_OK) {
        /* The core failed first, and the error only carried that out of the rule. */
        lua_pop(L, 1);
        return;
    }
    if (result != LUA_ERRMEM) {
        lua_pushcfunction(L, record_failure);
        lua_pushlightuserdata(L, callback);
        lua_pushvalue(L, -3);
        result = lua_pcall(L, 2, 0, 0);
        if (result != LUA_OK) lua_pop(L, 1);
    }
    if (result == LUA_ERRMEM) fail_for_memory(callback);
    nb_lua_host_set(L, NB_HOST_CAUSE);
    callback->host->has_cause = true;
    if (callback->game)
        nimber_fail(callback->call, NIMBER_RULE, "the %s rule of %s failed",
                    nb_lua_rule_name(callback->rule), nimber_game_title(callback->game));
    else
        nimber_fail(callback->call, NIMBER_RULE, "the script failed");
}

/* The callback stays current while its failure is recorded, since that may run a __tostring. */
static inline nimber_status protect(nb_lua_callback *callback, lua_CFunction action) {
    nb_lua_host *host = callback->host;
    lua_State *asker = host->thread, *L = nb_lua_thread(host);
    if (!lua_checkstack(L, NB_CALLBACK_SLOTS))
        return nimber_fail(callback->call, NIMBER_LIMIT, "Lua's stack is full");
    if (nimber_call_is_timed(callback->call) && !lua_gethook(L))
        lua_sethook(L, poll_hook, LUA_MASKCOUNT, INSTRUCTIONS_PER_POLL);
    callback->line[0] = '\0';
    callback->outer = host->callback;
    host->callback = callback;
    host->is_in_rule = callback->game != NULL;
    host->thread = L;
    bool is_rule = action == run;
    if (is_rule) lua_pushcfunction(L, note_line);
    lua_pushcfunction(L, action);
    lua_pushlightuserdata(L, callback);
    int result = lua_pcall(L, 1, 0, is_rule ? -3 : 0);
    callback->gives_move = false;
    if (result != LUA_OK) fail(L, callback, result);
    if (is_rule) lua_pop(L, 1);
    host->thread = asker;
    host->callback = callback->outer;
    host->is_in_rule = callback->outer && callback->outer->game;
    if (result != LUA_OK && !asker) {
        /* A C host has the message, and no use for the cause. */
        nb_lua_stop_timing(L);
        host->has_cause = false;
    }
    return nimber_call_status(callback->call);
}

typedef struct entry {
    nb_lua_callback *callback;
    lua_CFunction action;
} entry;

static nimber_status protect_in_job(void *data, nimber_call *call) {
    const entry *job = data;
    job->callback->call = call;
    return protect(job->callback, job->action);
}

nimber_status nb_lua_call_back(nb_lua_callback *callback) {
    nimber_call *call = callback->call;
    callback->host->watcher.have_rules_run = true;
    /* `show` runs outside queries, and a guest's must keep to the limits all the same. */
    if (!callback->host->is_guest || nimber_call_is_in_query(call)) return protect(callback, run);
    return nimber_pass_failure(call, nimber_run_job(callback->host->context, nimber_call_game(call),
                                                    protect_in_job, &(entry){callback, run}));
}

nimber_status nb_lua_enter(nb_lua_host *host, lua_CFunction action, void *data) {
    nb_lua_callback callback = {.host = host, .data = data};
    return nimber_run_job(host->context, NULL, protect_in_job, &(entry){&callback, action});
}

nimber_status nb_lua_enter_call(nb_lua_host *host, nimber_call *call, lua_CFunction action,
                                void *data) {
    return protect(&(nb_lua_callback){.host = host, .call = call, .data = data}, action);
}

bool nb_lua_may_compile(const nb_lua_host *host, const nimber_call *call, double least_run) {
    const double least_left = 5;
    double seconds = nimber_call_seconds(call), limit;
    nimber_running_queries(host->context, &limit);
    return seconds >= least_run && limit - seconds >= least_left;
}
