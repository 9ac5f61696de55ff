/* Text that a terminal shows and does not obey. */
#ifndef NB_LUA_PRINTABLE_H
#define NB_LUA_PRINTABLE_H

#include <lauxlib.h>

/* Both write Lua's escapes, such as \027, for control characters other than tabs and newlines, and
   for bytes that are not UTF-8. */
int nb_lua_printable(lua_State *L);
void nb_print_line(FILE *file, const char *text, size_t size);

#endif
