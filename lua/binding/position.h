/* The position userdata. Its user value, the anchor, keeps its games' userdata alive: it is one
   game, or a pair of anchors. */
#ifndef NB_LUA_POSITION_H
#define NB_LUA_POSITION_H

#include "binding/host.h"

#define NB_POSITION_TYPE "nimber.position"

int nb_lua_open_position(lua_State *L);

/* Pushes a position for the core to fill, in the games of the game or position at `like`. */
nimber_position **nb_lua_push_empty_position(lua_State *L, int like);

/* Null for any other value. */
nimber_position *nb_lua_to_position(lua_State *L, int index);
nimber_position *nb_lua_check_position(lua_State *L, int index);

/* Pushes the text that a function of the core appends to a buffer. */
typedef nimber_status (*nb_lua_printer)(const nimber_position *position,
                                        const nimber_limits *limits, nimber_buffer *text);
void nb_lua_push_text(lua_State *L, const nimber_position *position, int limits_index,
                      nb_lua_printer print);

#endif
