#include "rules/key.h"

enum { WORD = sizeof(uint64_t) };

static bool pack_as_array(nimber_bytes key, nimber_words *packed) {
    size_t count = key.data[0] - (size_t)NB_TAG_SHORT_ARRAY;
    int64_t values[NIMBER_MOST_PACKED];
    nimber_bytes rest = {key.data + 1, key.size - 1};
    for (size_t i = 0; i < count; i++)
        if (!nb_read_integer(&rest, &values[i])) return false;
    return rest.size == 0 && nimber_pack_array(values, count, packed);
}

static uint64_t low_byte_first(const uint8_t *bytes, size_t size) {
    uint64_t word = 0;
    while (size > 0) word = word << 8 | bytes[--size];
    return word;
}

bool nb_pack_short(nb_layout *layout, nimber_bytes key, nimber_words *packed) {
    int64_t integer = 0;
    if (key.size == 0 || nb_state_integer(key, &integer)) {
        packed->word[0] = (uint64_t)integer;
        packed->word[1] = 0;
        packed->shape = key.size ? NIMBER_SHAPE_INTEGER : NIMBER_SHAPE_OVER;
        return true;
    }
    if (key.data[0] >= NB_TAG_SHORT_ARRAY && pack_as_array(key, packed)) return true;
    if (layout && nb_layout_learn(layout, key, packed->word)) {
        packed->shape = nb_shape_of_fields(packed->word);
        return true;
    }
    if (key.size > 2 * (size_t)WORD) return false;
    size_t first = key.size < WORD ? key.size : WORD;
    packed->word[0] = low_byte_first(key.data, first);
    packed->word[1] = low_byte_first(key.data + first, key.size - first);
    packed->shape = (uint8_t)(key.size > WORD ? NB_SHAPE_MORE_BYTES + key.size - WORD - 1
                                              : NB_SHAPE_BYTES + key.size - 1);
    return true;
}

nimber_words nb_pack_long(nimber_bytes key, size_t offset) {
    uint64_t hash = key.size;
    for (size_t i = 0; i * WORD < key.size; i++) {
        hash = nb_mix(hash ^ nb_word_at(key, i));
        hash ^= hash >> 29;
    }
    return (nimber_words){.word = {hash, (uint64_t)offset << NB_KEY_SIZE_BITS | key.size},
                          .shape = NB_SHAPE_LONG};
}

static size_t write_array(const nimber_words *key, size_t count, uint8_t *room) {
    int64_t values[NIMBER_MOST_PACKED];
    nimber_unpack_array(key, count, values);
    size_t size = nb_encode_array_head(room, count);
    for (size_t i = 0; i < count; i++) size += nb_encode_integer(room + size, values[i]);
    return size;
}

nimber_bytes nb_unpack(const nb_layout *layout, const nimber_words *key, const uint8_t *buffer,
                       uint8_t room[NB_UNPACKED_BYTES]) {
    if (key->shape == NB_SHAPE_LONG) return nb_long_key(key, buffer);
    return nb_has_layout(key->shape) ? nb_layout_write(layout, key->word, room)
                                     : nb_unpack_plain(key, room);
}

nimber_bytes nb_unpack_plain(const nimber_words *key, uint8_t room[NB_PLAIN_BYTES]) {
    unsigned shape = key->shape;
    if (shape == NIMBER_SHAPE_OVER) return (nimber_bytes){room, 0};
    if (shape == NIMBER_SHAPE_INTEGER)
        return (nimber_bytes){room, nb_encode_integer(room, (int64_t)key->word[0])};
    int count = nimber_array_length(shape);
    if (count >= 0) return (nimber_bytes){room, write_array(key, (size_t)count, room)};
    size_t size = shape >= NB_SHAPE_MORE_BYTES ? shape - NB_SHAPE_MORE_BYTES + WORD + 1
                                               : shape - NB_SHAPE_BYTES + 1;
    for (size_t i = 0; i < size; i++) room[i] = (uint8_t)(key->word[i / WORD] >> 8 * (i % WORD));
    return (nimber_bytes){room, size};
}
