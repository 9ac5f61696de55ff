/* What the code of a Lua function takes from outside itself, read from its bytecode. */
#ifndef NB_LUA_CODE_H
#define NB_LUA_CODE_H

#include <lauxlib.h>

/* A path is an array that says how the code comes by a value. With the number of an upvalue at
   NB_PATH_ROOT and the keys "config" and "size" from NB_PATH_KEYS on, it is `config.size`, and no
   other field of `config` can matter to it. */
enum {
    NB_PATH_ROOT = 1,
    NB_PATH_USE, /* the string of a call such as f "text", or else an nb_path_use */
    NB_PATH_KEYS
};

/* A tally is a statement such as `calls = calls + 1`, on which no answer can depend. */
typedef enum nb_path_use { NB_USE_READ, NB_USE_ASSIGN, NB_USE_TALLY } nb_path_use;

/* The root of the paths that start at the metatable of strings. */
enum { NB_STRINGS_ROOT = 0 };

/* Pushes the array of the function's paths, with those of the functions inside it. */
void nb_lua_push_paths(lua_State *L, int function);

#endif
