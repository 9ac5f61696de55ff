/* The WebAssembly module: one Lua state with nimber, which turns a request's text into a reply's.
   engine/instance.js is the other side. */
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

#include "nimber_lua.h"

#ifdef __wasm__
#define IMPORT(name) __attribute__((import_module("host"), import_name(name)))
#define EXPORT(name) __attribute__((export_name(name)))
#else /* for the linters */
#define IMPORT(name)
#define EXPORT(name)
#endif

IMPORT("read_request") void host_read_request(char *text);
IMPORT("reply") void host_reply(const char *text, size_t size);
/* The fraction is negative where it is unknown. Returns whether the work may go on. */
IMPORT("report") bool host_report(const char *text, size_t size, double fraction);

EXPORT("open") lua_State *playground_open(void);
EXPORT("answer") bool playground_answer(lua_State *L, size_t request_size);

/* Lua's own objects. The games' memory has its limit in lua/nimber/playground/limits.lua. */
enum { LUA_HEAP_BYTES = 256 << 20 };
/* The first is dlmalloc's M_GRANULARITY, which no header defines. */
enum { MALLOC_GRANULARITY = -2, GROWTH_BYTES = 8 << 20 };

static void *allocate(void *data, void *block, size_t old_size, size_t new_size) {
    size_t *used = data;
    if (!block) old_size = 0;
    if (new_size == 0) {
        free(block);
        *used -= old_size;
        return NULL;
    }
    if (new_size > old_size && new_size - old_size > LUA_HEAP_BYTES - *used) return NULL;
    void *resized = realloc(block, new_size);
    if (resized) *used += new_size - old_size;
    return resized;
}

/* Emscripten's setjmp passes a value through these two, and by default they are in JavaScript. */
static int passed;
void setTempRet0(int value);
int getTempRet0(void);

void setTempRet0(int value) {
    passed = value;
}

int getTempRet0(void) {
    return passed;
}

/* report(text, fraction) */
static int report(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    lua_pushboolean(L, host_report(text, size, luaL_optnumber(L, 2, -1)));
    return 1;
}

/* now(): seconds on a monotonic clock. The count behind os.clock wraps within an hour here. */
static int now(lua_State *L) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    lua_pushnumber(L, (double)time.tv_sec + (double)time.tv_nsec * 1e-9);
    return 1;
}

/* Returns the function that answers requests. */
static int start(lua_State *L) {
    luaL_openlibs(L);
    luaL_requiref(L, "nimber", luaopen_nimber, 0);
    lua_getglobal(L, "require");
    lua_pushliteral(L, "nimber.playground");
    lua_call(L, 1, 1);
    lua_pushcfunction(L, report);
    lua_pushcfunction(L, now);
    lua_pushinteger(L, LUA_HEAP_BYTES);
    lua_call(L, 3, 1);
    return 1;
}

static void reply_with_top(lua_State *L) {
    size_t size = 0;
    const char *text = lua_type(L, -1) == LUA_TSTRING ? lua_tolstring(L, -1, &size) : "";
    host_reply(text, size);
    lua_pop(L, 1);
}

/* Null on failure, and then the reply is the reason. */
lua_State *playground_open(void) {
    static size_t used;
    /* To grow the memory is slow, however little is added. */
    mallopt(MALLOC_GRANULARITY, GROWTH_BYTES);
    lua_State *L = lua_newstate(allocate, &used);
    if (!L) return NULL;
    lua_pushcfunction(L, start);
    if (lua_pcall(L, 0, 1, 0) == LUA_OK) return L;
    reply_with_top(L);
    lua_close(L);
    return NULL;
}

/* Stack: the function that answers, and the request's size. */
static int answer(lua_State *L) {
    size_t size = (size_t)lua_tointeger(L, 2);
    lua_settop(L, 1);
    luaL_Buffer request;
    host_read_request(luaL_buffinitsize(L, &request, size));
    luaL_pushresultsize(&request, size);
    lua_call(L, 1, 1);
    return 1;
}

/* False if not even an error could be put into a reply, which is then the bare reason. */
bool playground_answer(lua_State *L, size_t request_size) {
    lua_pushcfunction(L, answer);
    lua_pushvalue(L, 1);
    lua_pushinteger(L, (lua_Integer)request_size);
    bool answered = lua_pcall(L, 2, 1, 0) == LUA_OK;
    reply_with_top(L);
    return answered;
}
