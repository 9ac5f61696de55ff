/* Gives a game the rules of a build of the rule compiler. Its runtime is in lua/compiler/runtime.
 */
#include <lualib.h>

#include "binding/errors.h"
#include "binding/rules/tier.h"
#include "compiler/runtime/rules.h"

/* The texts of headers. This file includes them too, and so is rebuilt when they change. Their
   labels are global, because -flto may put this assembly and its users into different objects. */
#ifdef __APPLE__
#define HIDDEN(label) ".globl " label "\n.private_extern " label "\n"
#define READ_ONLY_SECTION "__TEXT,__const"
#else
#define HIDDEN(label) ".globl " label "\n.hidden " label "\n"
#define READ_ONLY_SECTION ".rodata"
#endif
__asm__(HIDDEN("nc_prelude") HIDDEN("nc_array_prelude"));
__asm__(".pushsection " READ_ONLY_SECTION "\n"
        "nc_prelude:\n"
        ".incbin \"core/include/nimber/words.h\"\n"
        ".incbin \"lua/compiler/runtime/abi.h\"\n"
        ".byte 0\n"
        "nc_array_prelude:\n"
        ".incbin \"core/base/bits.h\"\n"
        ".incbin \"core/memo/pages.h\"\n"
        ".incbin \"core/solve/array_loop.h\"\n"
        ".incbin \"lua/compiler/runtime/array.h\"\n"
        ".byte 0\n"
        ".popsection");
extern const char prelude[] __asm__("nc_prelude") __attribute__((visibility("hidden")));
extern const char array_prelude[] __asm__("nc_array_prelude") __attribute__((visibility("hidden")));

/* core.compiled_prelude(): what opens every generated file, and what an array search adds. */
static int compiled_prelude(lua_State *L) {
    lua_pushstring(L, prelude);
    lua_pushstring(L, array_prelude);
    return 2;
}

enum { MOST_STANDARD_FUNCTIONS = 200, NAME_BYTES = 32 };

typedef struct standard_list {
    size_t count;
    struct {
        char name[NAME_BYTES];
        lua_CFunction function;
    } entries[MOST_STANDARD_FUNCTIONS];
} standard_list;

/* Runs in a state of its own. */
static int list_standard_functions(lua_State *L) {
    static const luaL_Reg libraries[] = {{"", luaopen_base},
                                         {"math.", luaopen_math},
                                         {"string.", luaopen_string},
                                         {"table.", luaopen_table}};
    standard_list *list = lua_touserdata(L, 1);
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        lua_pushcfunction(L, libraries[i].func);
        lua_call(L, 0, 1);
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            if (!lua_iscfunction(L, -1) || list->count == MOST_STANDARD_FUNCTIONS) continue;
            snprintf(list->entries[list->count].name, NAME_BYTES, "%s%s", libraries[i].name,
                     lua_tostring(L, -2));
            list->entries[list->count++].function = lua_tocfunction(L, -1);
        }
    }
    return 0;
}

/* core.standard_functions(): by names such as "math.floor", whatever scripts have put there. */
static int standard_functions(lua_State *L) {
    standard_list list = {0};
    lua_State *fresh = luaL_newstate();
    if (!fresh) return luaL_error(L, "not enough memory");
    lua_pushcfunction(fresh, list_standard_functions);
    lua_pushlightuserdata(fresh, &list);
    int result = lua_pcall(fresh, 1, 0, 0);
    lua_close(fresh);
    if (result != LUA_OK) return luaL_error(L, "not enough memory");
    lua_createtable(L, 0, (int)list.count);
    for (size_t i = 0; i < list.count; i++) {
        lua_pushcfunction(L, list.entries[i].function);
        lua_setfield(L, -2, list.entries[i].name);
    }
    return 1;
}

enum { GAME = 1, PATH, DATA, HOOKS, PROGRAM };

static int load_program(lua_State *L) {
    nc_program *program = lua_touserdata(L, PROGRAM);
    lua_getiuservalue(L, GAME, NB_GAME_FAMILY);
    lua_pushvalue(L, HOOKS);
    lua_rawseti(L, -2, NB_FAMILY_BUILD);
    nb_lua_register(L, program, HOOKS);
    nc_program_load(L, program, luaL_checkstring(L, PATH), DATA);
    return 0;
}

/* core.use_build(game, path, data, hooks), for a game whose rules are interpreted. */
static int use_build(lua_State *L) {
    nimber_game *game = nb_lua_check_game(L, GAME);
    luaL_checktype(L, DATA, LUA_TTABLE);
    luaL_checktype(L, HOOKS, LUA_TTABLE);
    lua_settop(L, HOOKS);
    nc_program *program;
    nc_rules *rules = nc_rules_new(game, &program);
    if (!rules) nb_lua_check(L, NIMBER_LIMIT);
    lua_pushlightuserdata(L, program);
    lua_pushcfunction(L, load_program);
    lua_insert(L, 1);
    if (lua_pcall(L, PROGRAM, 0, 0) != LUA_OK) {
        nc_rules_free(rules);
        return lua_error(L);
    }
    nc_rules_install(rules);
    return 0;
}

int nb_open_compiled(lua_State *L) {
    static const luaL_Reg functions[] = {{"compiled_prelude", compiled_prelude},
                                         {"standard_functions", standard_functions},
                                         {"use_build", use_build},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    return 0;
}
