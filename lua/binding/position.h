/* The position userdata. Its user value, the anchor, keeps its games' userdata alive: it is one
   game, or a pair of anchors.

   People make millions of positions whose answers the memo has. So one that a game makes holds only
   its key at first. It gets a position of the core's, and a finalizer, when something needs that.
 */
#ifndef NB_LUA_POSITION_H
#define NB_LUA_POSITION_H

#include "binding/rules/game_data.h"
#include "binding/run.h"

#define NB_POSITION_TYPE "nimber.position"

/* A weak table in the registry. For a game whose state holds the turn, it may have a function that
   gives the same position in a game with left and right, which is what a sum then takes. */
#define NB_VIEWS_WITHOUT_TURN "nimber.views without turn"

typedef struct nb_lua_position {
    nimber_position *made;
    const struct nb_lua_game *game; /* the anchor's, until the position is made; then null */
    size_t size;
    uint8_t key[];
} nb_lua_position;

int nb_lua_open_position(lua_State *L);

/* Pushes a position of the game at `game`. The key must not be the host's scratch buffer. */
void nb_lua_push_keyed_position(lua_State *L, const nb_lua_host *host, int game, nimber_bytes key);

/* The position at `index`, if it holds only its key and its game is still there. */
static inline const nb_lua_position *nb_lua_to_keyed_position(lua_State *L, const nb_lua_host *host,
                                                              int index) {
    const nb_lua_position *position = lua_touserdata(L, index);
    return nb_lua_type_of(L, index) == host->position_types[0] && position->game->game ? position
                                                                                       : NULL;
}

bool nb_lua_is_position(lua_State *L, int index);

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
