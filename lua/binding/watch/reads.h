/* What a function reads from outside itself, as things stand: its paths, followed through today's
   values. This is the one account of it, for snapshots and for the fingerprints of books. No
   metamethod runs. One that would is a value that the function reads. */
#ifndef NB_LUA_READS_H
#define NB_LUA_READS_H

#include "binding/host.h"

/* The integers are absolute stack indices, but for the upvalue's number. The first two functions
   hear of each place on the way, and may be null. */
typedef struct nb_lua_reader {
    void (*variable)(struct nb_lua_reader *self, int function, int upvalue);
    void (*field)(struct nb_lua_reader *self, int table, int key, bool is_assigned);
    /* The end of a path: anything in this value may matter. `name` is what the code calls it. */
    void (*value)(struct nb_lua_reader *self, int value, int name);
    /* Comes before the look-up of a module that is required by a literal name. May be null. */
    void (*module)(struct nb_lua_reader *self, int name);
    lua_State *L;
    /* Of the path that is being followed. No answer depends on a tally, nor on a handler or method
       that strings lack, since using that is an error. */
    bool is_tally, is_of_strings;
} nb_lua_reader;

/* A function written in C reads its upvalues. */
void nb_lua_follow_reads(nb_lua_reader *reader, int function);

bool nb_lua_is_require(lua_State *L, int index);

/* Whether the value is a Lua function of one of the modules that are compiled in. */
bool nb_lua_is_own_function(lua_State *L, int index);

/* core.each_read and core.is_own_function */
int nb_lua_open_reads(lua_State *L);

#endif
