#include "binding/printable.h"

#include <stdint.h>

size_t nb_printable_size(const char *text, size_t size) {
    /* By its size, the least character that is neither a control nor written too long. */
    static const uint32_t least[] = {[2] = 0xA0, [3] = 0x800, [4] = 0x10000};
    const uint8_t *bytes = (const uint8_t *)text, first = bytes[0];
    if (first < 0x7F) return first >= ' ' || first == '\t' || first == '\n';
    size_t count = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
    if (first < 0xC0 || first > 0xF4 || count > size) return 0;
    uint32_t code = first & 0x7FU >> count;
    for (size_t i = 1; i < count; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return 0;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    return code >= least[count] && code <= 0x10FFFF && (code & ~0x7FFU) != 0xD800 ? count : 0;
}

int nb_lua_printable(lua_State *L) {
    size_t size, kept = 0;
    const char *text = luaL_checklstring(L, 1, &size);
    luaL_Buffer out;
    luaL_buffinit(L, &out);
    for (size_t at = 0; at < size;) {
        size_t count = nb_printable_size(text + at, size - at);
        at += count;
        if (count > 0) continue;
        char escape[sizeof "\\255"];
        snprintf(escape, sizeof escape, NB_BYTE_ESCAPE, (uint8_t)text[at]);
        luaL_addlstring(&out, text + kept, at - kept);
        luaL_addstring(&out, escape);
        kept = ++at;
    }
    luaL_addlstring(&out, text + kept, size - kept);
    luaL_pushresult(&out);
    return 1;
}
