/* What the userdata of a game holds. game.h makes one, and gives it its methods. */
#ifndef NB_LUA_GAME_DATA_H
#define NB_LUA_GAME_DATA_H

#include "binding/host.h"

#define NB_GAME_TYPE "nimber.game"

/* A game's Lua functions are its first user values, where the collector can see them. */
typedef enum nb_lua_rule {
    NB_RULE_MOVES = 1,
    NB_RULE_NORMALIZE,
    NB_RULE_SPLIT,
    NB_RULE_RESULT,
    NB_RULE_ESTIMATE,
    NB_RULE_SHOW,
    NB_RULE_GRUNDY, /* the closed forms */
    NB_RULE_LOSES,
    NB_RULE_MOVES_TO_VALUE,
    NB_RULE_MOVES_WITH_LABEL
} nb_lua_rule;

enum {
    NB_GAME_LIMITS = NB_RULE_MOVES_WITH_LABEL + 1,
    NB_GAME_DEFINITION,
    NB_GAME_MOVE,   /* the function that its rules get as `move` */
    NB_GAME_FAMILY, /* whatever a family's binding must keep alive */
    NB_GAME_WATCH,
    NB_GAME_VALUES = NB_GAME_WATCH
};

typedef struct nb_lua_game {
    nimber_game *game;          /* null once it has been finalized */
    struct nb_lua_watch *watch; /* null unless it has rules in Lua */
    bool is_fixed;
    bool are_states_keys; /* and need no check, so that a position is made without the core */
} nb_lua_game;

nimber_game *nb_lua_check_game(lua_State *L, int index);

const char *nb_lua_rule_name(nb_lua_rule rule);

#endif
