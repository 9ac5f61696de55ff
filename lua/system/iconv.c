/* core.iconv: text in another encoding as UTF-8. */
#include <errno.h>
#include <iconv.h>
#include <lauxlib.h>
#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

#define CONVERTER "nimber.iconv"

typedef struct {
    iconv_t handle;
    bool is_open;
} converter;

static int close_converter(lua_State *L) {
    converter *self = luaL_checkudata(L, 1, CONVERTER);
    if (self->is_open) iconv_close(self->handle);
    self->is_open = false;
    return 0;
}

/* convert(bytes) -> the text, the bytes of an unfinished character, and whether all was valid */
static int convert(lua_State *L) {
    converter *self = lua_touserdata(L, lua_upvalueindex(1));
    size_t left;
    char *from = (char *)luaL_checklstring(L, 1, &left);
    luaL_argcheck(L, self->is_open, 1, "the converter is closed");
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    int failure = E2BIG;
    while (failure == E2BIG) {
        size_t room = LUAL_BUFFERSIZE;
        char *start = luaL_prepbuffer(&text), *to = start;
        failure = iconv(self->handle, &from, &left, &to, &room) == (size_t)-1 ? errno : 0;
        luaL_addsize(&text, (size_t)(to - start));
    }
    luaL_pushresult(&text);
    lua_pushlstring(L, from, left);
    lua_pushboolean(L, failure != EILSEQ);
    return 3;
}

/* iconv(encoding) -> convert, for the pieces of one text in order; or nothing for an unknown name
 */
static int open_converter(lua_State *L) {
    const char *encoding = luaL_checkstring(L, 1);
    converter *self = lua_newuserdatauv(L, sizeof *self, 0);
    self->is_open = false;
    luaL_setmetatable(L, CONVERTER);
    self->handle = iconv_open("UTF-8", encoding);
    self->is_open = (intptr_t)self->handle != -1;
    if (!self->is_open) return 0;
    lua_pushcclosure(L, convert, 1);
    return 1;
}

int nb_open_iconv(lua_State *L) {
    luaL_newmetatable(L, CONVERTER);
    lua_pushcfunction(L, close_converter);
    lua_setfield(L, -2, "__gc");
    lua_pushcfunction(L, open_converter);
    lua_setfield(L, 1, "iconv");
    return 0;
}
