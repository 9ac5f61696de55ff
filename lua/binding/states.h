/* Lua values to encoded states, and back. */
#ifndef NB_LUA_STATES_H
#define NB_LUA_STATES_H

#include "binding/host.h"

int nb_lua_open_states(lua_State *L);

/* Appends the value at `index`, or raises a `state` error that calls it `what`. Runs no Lua code
   unless it raises. Whatever keeps the bytes must hold their classes: see classes.h. */
void nb_lua_encode(lua_State *L, int index, const char *what, nimber_buffer *out);

/* Sets the shape and the words from the table at `index`, if it is a plain array that has some. */
bool nb_lua_pack_array(lua_State *L, int index, nimber_words *packed);

/* Pushes a fresh copy of an integer or an array. */
void nb_lua_push_words(lua_State *L, const nimber_words *state);

/* Pushes the encoding as a string, and returns its bytes. */
nimber_bytes nb_lua_push_encoded(lua_State *L, int index, const char *what);

/* The same for a value that leaves this Lua state, and so must have no metatables. */
nimber_bytes nb_lua_push_plain(lua_State *L, int index, const char *what);

/* Pushes a fresh copy of a valid state, or nimber.over for the empty one. */
void nb_lua_push_state(lua_State *L, nimber_bytes state);

/* Pushes the state as a literal of about `most` bytes at most. */
const char *nb_lua_push_literal(lua_State *L, nimber_bytes state, size_t most);

#endif
