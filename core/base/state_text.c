/* Encoded states as Lua literals. */
#include <inttypes.h>

#include "base/codec.h"

typedef struct printer {
    nimber_buffer *out;
    nimber_bytes rest;
    size_t stop_at; /* the size of `out` at which the text is cut */
} printer;

static bool is_word_byte(char byte) {
    return byte == '_' || (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'z') ||
           (byte >= 'A' && byte <= 'Z');
}

static bool is_name(const nimber_token *key) {
    static const char *const keywords[] = {"and",   "break", "do",       "else", "elseif", "end",
                                           "false", "for",   "function", "goto", "if",     "in",
                                           "local", "nil",   "not",      "or",   "repeat", "return",
                                           "then",  "true",  "until",    "while"};
    size_t size = (size_t)key->number;
    if (key->type != NIMBER_STRING || size == 0 || size > 64 || key->text[0] <= '9') return false;
    for (size_t i = 0; i < size; i++)
        if (!is_word_byte(key->text[i])) return false;
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        if (strlen(keywords[i]) == size && memcmp(keywords[i], key->text, size) == 0) return false;
    return true;
}

static bool print_string(printer *p, const nimber_token *string) {
    nimber_buffer_print(p->out, "\"");
    for (int64_t i = 0; i < string->number; i++) {
        uint8_t byte = (uint8_t)string->text[i];
        bool inside_character = (byte & 0xC0) == 0x80;
        if (p->out->size >= p->stop_at && (!inside_character || p->out->size - p->stop_at > 3))
            return false;
        if (byte == '"' || byte == '\\')
            nimber_buffer_print(p->out, "\\%c", byte);
        else if (byte == '\n')
            nimber_buffer_print(p->out, "\\n");
        else if (byte < ' ' || byte == 0x7F)
            nimber_buffer_print(p->out, "\\%03d", byte);
        else
            nimber_buffer_append(p->out, &byte, 1);
    }
    nimber_buffer_print(p->out, "\"");
    return true;
}

static bool print_value(printer *p, int nesting);

static bool print_key(printer *p, int nesting) {
    nimber_bytes after = p->rest;
    nimber_token key;
    if (nimber_read(&after, &key) && is_name(&key)) {
        p->rest = after;
        nimber_buffer_print(p->out, "%.*s = ", (int)key.number, key.text);
        return true;
    }
    nimber_buffer_print(p->out, "[");
    if (!print_value(p, nesting)) return false;
    nimber_buffer_print(p->out, "] = ");
    return true;
}

static bool print_table(printer *p, const nimber_token *table, int nesting) {
    nimber_buffer_print(p->out, "{");
    for (int64_t i = 0; i < table->number; i++) {
        if (i > 0) nimber_buffer_print(p->out, ", ");
        if (table->type == NIMBER_MAP && !print_key(p, nesting)) return false;
        if (!print_value(p, nesting)) return false;
    }
    nimber_buffer_print(p->out, "}");
    return true;
}

/* False where the text is cut short. */
static bool print_value(printer *p, int nesting) {
    nimber_token token;
    if (p->out->size >= p->stop_at || nesting > NIMBER_MAX_STATE_NESTING ||
        !nimber_read(&p->rest, &token))
        return false;
    switch (token.type) {
    case NIMBER_INTEGER:
        nimber_buffer_print(p->out, "%" PRId64, token.number);
        return true;
    case NIMBER_BOOLEAN:
        nimber_buffer_print(p->out, "%s", token.number ? "true" : "false");
        return true;
    case NIMBER_STRING:
        return print_string(p, &token);
    case NIMBER_OBJECT:
        nimber_buffer_print(p->out, "class%" PRId64, token.number);
        return nimber_read(&p->rest, &token) && print_table(p, &token, nesting + 1);
    default:
        return print_table(p, &token, nesting + 1);
    }
}

void nimber_state_print(nimber_buffer *out, nimber_bytes state, size_t most) {
    printer p = {out, state, most < SIZE_MAX - out->size ? out->size + most : SIZE_MAX};
    if (!print_value(&p, 0)) nimber_buffer_print(out, "...");
}
