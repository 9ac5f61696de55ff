/* The game userdata. A constructor pushes an empty one, has the core fill it, and finishes it:

       nimber_game **game = nb_lua_push_empty_game(L);
       nb_lua_finish_game(L, nimber_nim_new(context, game), 0);
       return 1; */
#ifndef NB_LUA_GAME_H
#define NB_LUA_GAME_H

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
} nb_lua_game;

int nb_lua_open_game(lua_State *L);

nimber_game **nb_lua_push_empty_game(lua_State *L);

/* Raises unless `status` is NIMBER_OK. Then gives the game on top of the stack the name, start
   and limits in the table at `definition`, which it keeps; 0 is no table. Its rules are watched
   from now on. */
void nb_lua_finish_game(lua_State *L, nimber_status status, int definition);

nimber_game *nb_lua_check_game(lua_State *L, int index);

/* Moves the definition's functions into the game. Returns a bit for each rule that is there. */
unsigned nb_lua_keep_rules(lua_State *L, int definition, int game);

/* The definition's misere, loopy, scoring and partisan, as flags of the rules interface. */
unsigned nb_lua_convention_flags(lua_State *L, int definition);

const char *nb_lua_rule_name(nb_lua_rule rule);

#endif
