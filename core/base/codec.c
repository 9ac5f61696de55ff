#include "base/codec.h"

#include "base/digest.h"

static void write_tag(nimber_buffer *out, unsigned tag) {
    uint8_t *end = nb_buffer_extend(out, 1);
    if (end) *end = (uint8_t)tag;
}

void nimber_write_integer(nimber_buffer *out, int64_t value) {
    uint8_t *end = nb_buffer_extend(out, NB_INTEGER_BYTES);
    if (end) out->size -= NB_INTEGER_BYTES - nb_encode_integer(end, value);
}

void nimber_write_boolean(nimber_buffer *out, bool value) {
    write_tag(out, value ? NB_TAG_TRUE : NB_TAG_FALSE);
}

static void write_head(nimber_buffer *out, unsigned tag, size_t count) {
    write_tag(out, tag);
    nimber_write_integer(out, (int64_t)count);
}

void nimber_write_string(nimber_buffer *out, const char *text, size_t size) {
    write_head(out, NB_TAG_STRING, size);
    nimber_buffer_append(out, text, size);
}

void nimber_write_array(nimber_buffer *out, size_t count) {
    uint8_t head[1 + NB_INTEGER_BYTES];
    nimber_buffer_append(out, head, nb_encode_array_head(head, count));
}

void nimber_write_map(nimber_buffer *out, size_t count) {
    write_head(out, NB_TAG_MAP, count);
}

void nimber_write_object(nimber_buffer *out, int64_t class_number) {
    write_head(out, NB_TAG_OBJECT, (size_t)class_number);
}

/* Whatever is counted takes at least a byte, so a reader may size its table by the count. */
static bool read_count(nimber_bytes *rest, nimber_token *token, nimber_type type, int64_t least) {
    token->type = type;
    return nb_read_integer(rest, &token->number) && token->number >= least &&
           (uint64_t)token->number <= rest->size;
}

bool nimber_read(nimber_bytes *rest, nimber_token *token) {
    *token = (nimber_token){.type = NIMBER_INTEGER};
    if (rest->size == 0) return false;
    uint8_t tag = rest->data[0];
    if (tag < NB_TAG_FALSE) return nb_read_integer(rest, &token->number);
    rest->data++;
    rest->size--;
    switch (tag) {
    case NB_TAG_FALSE:
    case NB_TAG_TRUE:
        *token = (nimber_token){.type = NIMBER_BOOLEAN, .number = tag == NB_TAG_TRUE};
        return true;
    case NB_TAG_STRING:
        if (!read_count(rest, token, NIMBER_STRING, 0)) return false;
        token->text = (const char *)rest->data;
        rest->data += token->number;
        rest->size -= (size_t)token->number;
        return true;
    case NB_TAG_ARRAY:
        return read_count(rest, token, NIMBER_ARRAY, NB_SHORT_ARRAY_MOST + 1);
    case NB_TAG_MAP:
        return read_count(rest, token, NIMBER_MAP, 1);
    case NB_TAG_OBJECT:
        token->type = NIMBER_OBJECT;
        return nb_read_integer(rest, &token->number) && token->number >= 1;
    default:
        *token = (nimber_token){.type = NIMBER_ARRAY, .number = tag - NB_TAG_SHORT_ARRAY};
        return tag >= NB_TAG_SHORT_ARRAY;
    }
}

int nimber_compare_keys(const nimber_token *a, const nimber_token *b) {
    if (a->type != b->type) return a->type == NIMBER_INTEGER ? -1 : 1;
    if (a->type == NIMBER_STRING) {
        int order = memcmp(a->text, b->text, (size_t)(a->number < b->number ? a : b)->number);
        if (order != 0) return order;
    }
    return (a->number > b->number) - (a->number < b->number);
}

static bool skip_value(nimber_bytes *rest, int nesting);

static bool skip_pairs(nimber_bytes *rest, int64_t count, int nesting) {
    nimber_token key, previous = {0};
    bool is_array = true;
    for (int64_t i = 1; i <= count; i++) {
        if (!nimber_read(rest, &key)) return false;
        if (key.type != NIMBER_INTEGER && key.type != NIMBER_STRING) return false;
        if (i > 1 && nimber_compare_keys(&previous, &key) >= 0) return false;
        if (!skip_value(rest, nesting)) return false;
        is_array = is_array && key.type == NIMBER_INTEGER && key.number == i;
        previous = key;
    }
    return !is_array;
}

static bool skip_value(nimber_bytes *rest, int nesting) {
    nimber_token token;
    if (!nimber_read(rest, &token)) return false;
    bool is_object = token.type == NIMBER_OBJECT;
    if (is_object && !nimber_read(rest, &token)) return false;
    if (token.type != NIMBER_ARRAY && token.type != NIMBER_MAP) return !is_object;
    if (nesting == NIMBER_MAX_STATE_NESTING) return false;
    if (token.type == NIMBER_MAP) return skip_pairs(rest, token.number, nesting + 1);
    for (int64_t i = 0; i < token.number; i++)
        if (!skip_value(rest, nesting + 1)) return false;
    return true;
}

bool nimber_state_is_valid(nimber_bytes state) {
    return state.data && state.size <= NIMBER_MAX_STATE_BYTES && skip_value(&state, 0) &&
           state.size == 0;
}

bool nimber_state_has_object(nimber_bytes state) {
    if (state.size == 0 || !memchr(state.data, NB_TAG_OBJECT, state.size)) return false;
    for (nimber_token token; nimber_read(&state, &token);)
        if (token.type == NIMBER_OBJECT) return true;
    return false;
}

uint64_t nimber_digest(nimber_bytes bytes) {
    return nb_digest_bytes(NB_DIGEST_START, bytes);
}
