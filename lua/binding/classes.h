/* The classes of objects: a number for each metatable that states have.

   Metatables with the same contents are one class, and one of them stands for all. But two that
   rules can both name stay apart, since the rules may compare them.

   A class lasts as long as its token: a table that has the class's metatable, and the number at 1.
   Whatever holds encoded objects must hold their tokens. No number is used twice in one context. */
#ifndef NB_LUA_CLASSES_H
#define NB_LUA_CLASSES_H

#include "binding/host.h"

int nb_lua_open_classes(lua_State *L);

/* The class of the metatable at `index`. It neither raises nor lets a finalizer run: after a
   failure it returns 0, with the error on the stack. It needs NB_CLASS_SLOTS free. */
enum { NB_CLASS_SLOTS = 3 * LUA_MINSTACK };
int64_t nb_lua_class_of(lua_State *L, int index);

/* Pushes the metatable. A class of another Lua state, such as a sandbox, gets an empty one that
   stands for it. A rule would be misled by that, so there it raises. */
void nb_lua_push_class(lua_State *L, int64_t number);

/* Puts the token of each class in the state into the table at the absolute `index`, under its
   number. False if one has been collected since the state was encoded, which must be done again. */
bool nb_lua_hold_classes(lua_State *L, int index, nimber_bytes state);

/* Whether that would add nothing. */
bool nb_lua_holds_classes(lua_State *L, int index, nimber_bytes state);

#endif
