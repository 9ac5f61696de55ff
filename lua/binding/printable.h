/* Text that a terminal shows and does not obey. */
#ifndef NB_LUA_PRINTABLE_H
#define NB_LUA_PRINTABLE_H

#include <lauxlib.h>

/* The size of the character that begins the text, or 0 if its first byte needs an escape: that of
   a control character other than a tab or a newline, or one that is not UTF-8. */
size_t nb_printable_size(const char *text, size_t size);

/* For such a byte, as in Lua's strings. */
#define NB_BYTE_ESCAPE "\\%03d"

/* core.printable(text) */
int nb_lua_printable(lua_State *L);

#endif
