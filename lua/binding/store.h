/* A store on its way to a game. Modules other than the core's make these, so it is all inline. */
#ifndef NB_LUA_STORE_H
#define NB_LUA_STORE_H

#include <lauxlib.h>

#include "nimber/store.h"
#include "store/waiting.h"

#define NB_STORE_TYPE "nimber.store"
#define NB_BOOK_HOST_TYPE "nimber.book_host" /* a userdata that holds an nb_book_host */

/* Pushes an empty one to fill in. It is released when collected, unless a game has taken it. */
static inline nimber_store *nb_lua_push_store(lua_State *L) {
    nimber_store *store = lua_newuserdatauv(L, sizeof *store, 0);
    *store = (nimber_store){0};
    luaL_setmetatable(L, NB_STORE_TYPE);
    return store;
}

static inline nimber_bytes nb_lua_check_bytes(lua_State *L, int index) {
    nimber_bytes bytes;
    bytes.data = (const uint8_t *)luaL_checklstring(L, index, &bytes.size);
    return bytes;
}

#endif
