/* Lua literals as encoded states: the reverse of state_text.c. */
#include <stdlib.h>

#include "base/codec.h"
#include "nimber/literal.h"

typedef struct parser {
    nimber_context *context;
    const char *start, *at, *end;
} parser;

/* One entry of a table, in the bytes that gather its keys and values. */
typedef struct entry {
    size_t key_at, value_at, end;
    nimber_token key; /* once those bytes have stopped growing */
} entry;

typedef struct table {
    nimber_buffer bytes, entries;
    int64_t unkeyed; /* how many values have come without a key */
} table;

static nimber_status expected(const parser *in, const char *what) {
    return nb_fail(in->context, NIMBER_STATE, "the text is not a state: expected %s at byte %zu",
                   what, (size_t)(in->at - in->start) + 1);
}

/* The next byte, or 0 at the end. */
static char peek(const parser *in) {
    return in->at < in->end ? *in->at : '\0';
}

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static void skip_blanks(parser *in) {
    while (peek(in) == ' ' || (peek(in) >= '\t' && peek(in) <= '\r')) in->at++;
}

static bool skip(parser *in, char byte) {
    skip_blanks(in);
    bool is_there = peek(in) == byte;
    in->at += is_there;
    return is_there;
}

/* Returns its length, which is 0 if no name is there. */
static size_t skip_name(parser *in) {
    const char *first = in->at;
    for (char byte; (byte = peek(in)); in->at++) {
        bool is_letter = byte == '_' || ((byte | ' ') >= 'a' && (byte | ' ') <= 'z');
        if (!is_letter && !(is_digit(byte) && in->at > first)) break;
    }
    return (size_t)(in->at - first);
}

/* --- Scalars ---------------------------------------------------------------------------------- */

static nimber_status parse_integer(parser *in, nimber_buffer *out) {
    int sign = skip(in, '-') ? -1 : 1;
    int64_t value = 0;
    if (!is_digit(peek(in))) return expected(in, "a digit");
    for (; is_digit(peek(in)); in->at++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, sign * (*in->at - '0'), &value))
            return expected(in, "the end of an integer of 64 bits");
    nimber_write_integer(out, value);
    return out->status;
}

/* What follows a backslash: a letter, a sign, or up to three decimal digits. */
static nimber_status parse_escape(parser *in, uint8_t *byte) {
    static const char names[] = "abfnrtv\\\"'", meanings[] = "\a\b\f\n\r\t\v\\\"'";
    const char *name = memchr(names, peek(in), sizeof names - 1), *first = in->at;
    int code = 0;
    if (name) code = (uint8_t)meanings[name - names], in->at++;
    while (!name && in->at - first < 3 && is_digit(peek(in))) code = 10 * code + *in->at++ - '0';
    *byte = (uint8_t)code;
    if (in->at > first && code <= UINT8_MAX) return NIMBER_OK;
    in->at = first;
    return expected(in, "an escape such as \\n or \\255");
}

static nimber_status read_string(parser *in, nimber_buffer *text) {
    for (char quote = *in->at++; peek(in) != quote;) {
        if (in->at == in->end || *in->at == '\n') return expected(in, "the closing quote");
        uint8_t byte = (uint8_t)*in->at++;
        if (byte == '\\') NB_TRY(parse_escape(in, &byte));
        nimber_buffer_append(text, &byte, 1);
    }
    in->at++;
    return text->status;
}

static nimber_status parse_string(parser *in, nimber_buffer *out) {
    nimber_buffer text = {.context = in->context};
    nimber_status status = read_string(in, &text);
    if (status == NIMBER_OK)
        nimber_write_string(out, text.size > 0 ? (const char *)text.data : "", text.size);
    nimber_buffer_free(&text);
    return status == NIMBER_OK ? out->status : status;
}

static nimber_status parse_scalar(parser *in, nimber_buffer *out, const char *what) {
    skip_blanks(in);
    if (peek(in) == '"' || peek(in) == '\'') return parse_string(in, out);
    return peek(in) == '-' || is_digit(peek(in)) ? parse_integer(in, out) : expected(in, what);
}

/* --- Tables ----------------------------------------------------------------------------------- */

static nimber_status parse_value(parser *in, nimber_buffer *out, int nesting);

static nimber_status parse_key(parser *in, table *into) {
    if (skip(in, '[')) {
        NB_TRY(parse_scalar(in, &into->bytes, "an integer or a string"));
        return skip(in, ']') && skip(in, '=') ? NIMBER_OK : expected(in, "] =");
    }
    const char *name = in->at;
    size_t size = skip_name(in);
    if (size > 0 && skip(in, '=')) {
        nimber_write_string(&into->bytes, name, size);
    } else {
        in->at = name;
        nimber_write_integer(&into->bytes, ++into->unkeyed);
    }
    return into->bytes.status;
}

static nimber_status read_entries(parser *in, table *into, int nesting) {
    for (bool may_go_on = true; !skip(in, '}'); may_go_on = skip(in, ',') || skip(in, ';')) {
        if (!may_go_on) return expected(in, "a comma or }");
        entry next = {.key_at = into->bytes.size};
        NB_TRY(parse_key(in, into));
        next.value_at = into->bytes.size;
        NB_TRY(parse_value(in, &into->bytes, nesting));
        next.end = into->bytes.size;
        nimber_buffer_append(&into->entries, &next, sizeof next);
        NB_TRY(into->entries.status);
    }
    return NIMBER_OK;
}

static int compare_entries(const void *left, const void *right) {
    return nimber_compare_keys(&((const entry *)left)->key, &((const entry *)right)->key);
}

static nimber_status write_table(const parser *in, const table *from, nimber_buffer *out) {
    entry *entries = NB_ITEMS(entry, from->entries);
    size_t count = NB_COUNT(entry, from->entries);
    for (entry *at = entries; count > 0 && at < entries + count; at++)
        nimber_read(&(nimber_bytes){from->bytes.data + at->key_at, at->value_at - at->key_at},
                    &at->key);
    if (count > 1) qsort(entries, count, sizeof *entries, compare_entries);
    bool is_array = true;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && compare_entries(&entries[i - 1], &entries[i]) == 0)
            return nb_fail(in->context, NIMBER_STATE,
                           "the text is not a state: the table that ends at byte %zu has a key "
                           "twice",
                           (size_t)(in->at - in->start));
        is_array &=
            entries[i].key.type == NIMBER_INTEGER && entries[i].key.number == (int64_t)i + 1;
    }
    (is_array ? nimber_write_array : nimber_write_map)(out, count);
    for (size_t i = 0; i < count; i++) {
        size_t first = is_array ? entries[i].value_at : entries[i].key_at;
        nimber_buffer_append(out, from->bytes.data + first, entries[i].end - first);
    }
    return out->status;
}

static nimber_status parse_table(parser *in, nimber_buffer *out, int nesting) {
    if (nesting > NIMBER_MAX_STATE_NESTING)
        return nb_fail(in->context, NIMBER_STATE, "the state nests deeper than the limit of %d",
                       NIMBER_MAX_STATE_NESTING);
    table made = {.bytes.context = in->context, .entries.context = in->context};
    nimber_status status = read_entries(in, &made, nesting);
    if (status == NIMBER_OK) status = write_table(in, &made, out);
    nimber_buffer_free(&made.bytes);
    nimber_buffer_free(&made.entries);
    return status;
}

static nimber_status parse_value(parser *in, nimber_buffer *out, int nesting) {
    if (skip(in, '{')) return parse_table(in, out, nesting + 1);
    const char *word = in->at;
    nimber_bytes name = {(const uint8_t *)word, skip_name(in)};
    bool is_true = nb_bytes_equal(name, (nimber_bytes){(const uint8_t *)"true", 4});
    if (is_true || nb_bytes_equal(name, (nimber_bytes){(const uint8_t *)"false", 5})) {
        nimber_write_boolean(out, is_true);
        return out->status;
    }
    in->at = word;
    return parse_scalar(in, out, "an integer, a boolean, a string in quotes or a table");
}

nimber_status nimber_state_parse(nimber_buffer *out, const char *text, size_t size) {
    NB_REQUIRE(out ? out->context : NULL, text);
    parser in = {out->context, text, text, text + size};
    nimber_buffer state = {.context = in.context};
    nimber_status status = parse_value(&in, &state, 0);
    skip_blanks(&in);
    if (status == NIMBER_OK && in.at < in.end) status = expected(&in, "the end");
    if (status == NIMBER_OK && state.size > NIMBER_MAX_STATE_BYTES)
        status = nb_fail(in.context, NIMBER_STATE, "the state is larger than the limit of %d bytes",
                         NIMBER_MAX_STATE_BYTES);
    if (status == NIMBER_OK) nimber_buffer_append(out, state.data, state.size);
    nimber_buffer_free(&state);
    return status == NIMBER_OK ? out->status : status;
}
