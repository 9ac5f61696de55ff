/* Making a game. A constructor pushes an empty one, has the core fill it, and finishes it:

       nimber_game **game = nb_lua_push_empty_game(L);
       nb_lua_finish_game(L, nimber_nim_new(context, game), 0);
       return 1; */
#ifndef NB_LUA_GAME_H
#define NB_LUA_GAME_H

#include "binding/rules/game_data.h"
#include "binding/run.h"

int nb_lua_open_game(lua_State *L);

nimber_game **nb_lua_push_empty_game(lua_State *L);

/* Raises unless `status` is NIMBER_OK. Then gives the game on top of the stack the name, start
   and limits in the table at `definition`, of which it keeps a copy; 0 is no table. Its rules are
   watched from now on. */
void nb_lua_finish_game(lua_State *L, nimber_status status, int definition);

/* Moves the definition's functions into the game. Returns a bit for each rule that is there. */
unsigned nb_lua_keep_rules(lua_State *L, int definition, int game);

/* The definition's misere, loopy, scoring and partisan, as flags of the rules interface. */
unsigned nb_lua_convention_flags(lua_State *L, int definition);

#endif
