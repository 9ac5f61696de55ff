#include "binding/text/chunk.h"

enum { PIECE_BYTES = 1024 };

typedef struct reader {
    nimber_bytes rest;
    void (*check)(lua_State *L);
} reader;

static bool skip(nimber_bytes *rest, const char *prefix) {
    size_t size = strlen(prefix);
    if (rest->size < size || memcmp(rest->data, prefix, size) != 0) return false;
    *rest = (nimber_bytes){rest->data + size, rest->size - size};
    return true;
}

static const char *next_piece(lua_State *L, void *data, size_t *size) {
    reader *from = data;
    if (from->check) from->check(L);
    const uint8_t *piece = from->rest.data;
    *size = from->rest.size < PIECE_BYTES ? from->rest.size : PIECE_BYTES;
    from->rest = (nimber_bytes){piece + *size, from->rest.size - *size};
    return (const char *)piece;
}

void nb_lua_load_chunk(lua_State *L, const char *name, nimber_bytes text,
                       void (*check)(lua_State *)) {
    if (skip(&text, "\xFF\xFE") || skip(&text, "\xFE\xFF"))
        luaL_error(L, "%s is saved as UTF-16; save it as UTF-8", name);
    skip(&text, "\xEF\xBB\xBF");
    if (skip(&text, "#"))
        for (; text.size > 0 && *text.data != '\n' && *text.data != '\r'; text.size--) text.data++;
    if (skip(&text, "\x1B")) luaL_error(L, "%s is not Lua source text, but a binary chunk", name);
    if (lua_load(L, next_piece, &(reader){text, check}, lua_pushfstring(L, "@%s", name), "t") !=
        LUA_OK)
        lua_error(L);
    lua_remove(L, -2);
}

/* core.load_chunk(name, text) */
static int load_chunk(lua_State *L) {
    nimber_bytes text;
    text.data = (const uint8_t *)luaL_checklstring(L, 2, &text.size);
    nb_lua_load_chunk(L, luaL_checkstring(L, 1), text, NULL);
    return 1;
}

int nb_lua_open_chunk(lua_State *L) {
    luaL_setfuncs(L, (luaL_Reg[]){{"load_chunk", load_chunk}, {NULL, NULL}}, 0);
    return 0;
}
