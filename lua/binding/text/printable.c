#include "binding/text/printable.h"

#include <stdint.h>

#define ESCAPE "\\%03d"

/* The size of the character that begins the text, or 0 if its first byte needs an escape. */
static size_t character_size(const char *text, size_t size) {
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

/* How many bytes come before the first that needs an escape. */
static size_t plain_size(const char *text, size_t size) {
    size_t at = 0;
    for (size_t count; at < size && (count = character_size(text + at, size - at)) > 0;)
        at += count;
    return at;
}

int nb_lua_printable(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    luaL_Buffer out;
    luaL_buffinit(L, &out);
    for (size_t at = 0; at < size; at++) {
        size_t plain = plain_size(text + at, size - at);
        luaL_addlstring(&out, text + at, plain);
        if ((at += plain) == size) break;
        char escape[sizeof "\\255"];
        snprintf(escape, sizeof escape, ESCAPE, (uint8_t)text[at]);
        luaL_addstring(&out, escape);
    }
    luaL_pushresult(&out);
    return 1;
}

void nb_print_line(FILE *file, const char *text, size_t size) {
    for (size_t at = 0; at < size; at++) {
        size_t plain = plain_size(text + at, size - at);
        fwrite(text + at, 1, plain, file);
        if ((at += plain) == size) break;
        fprintf(file, ESCAPE, (uint8_t)text[at]);
    }
    fputc('\n', file);
}
