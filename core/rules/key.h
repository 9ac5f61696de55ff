/* Any key as the words of nimber/words.h, which is how the search and the memo hold it.

   Any other table is packed by its game's layout, if it has one. The layout is null for a game
   whose keys are not known to be states, and for a list of parts. Failing that, a key has its bytes
   in the words if they fit. A long key stays in a buffer of the holder's, and its words are a hash,
   and where it is in that buffer. */
#ifndef NB_KEY_H
#define NB_KEY_H

#include "base/codec.h"
#include "nimber/words.h"
#include "rules/layout.h"

enum {
    NB_SHAPE_BYTES = 2,       /* and the next seven: 1..8 bytes */
    NB_SHAPE_FIELDS = 10,     /* packed by a layout into the first word */
    NB_SHAPE_MORE_BYTES = 48, /* and the next seven: 9..16 bytes. From here on, both words count. */
    NB_SHAPE_MORE_FIELDS = NIMBER_SHAPE_WIDE + NIMBER_MOST_PACKED + 1,
    NB_SHAPE_LONG,
    NB_KEY_SIZE_BITS = 30,
    NB_PLAIN_BYTES = 64,
    NB_UNPACKED_BYTES = NB_LAYOUT_BYTES /* room for the bytes of any key that is not long */
};

static inline uint64_t nb_mix(uint64_t word) {
    word *= UINT64_C(0x9E3779B97F4A7C15);
    return (word ^ word >> 32) * UINT64_C(0xD6E8FEB86659FD93);
}

/* Whether the shape is one of those that nimber/words.h describes, other than "over". */
static inline bool nb_is_numeric(unsigned shape) {
    return shape == NIMBER_SHAPE_INTEGER || nimber_array_length(shape) >= 0;
}

static inline bool nb_has_layout(unsigned shape) {
    return shape == NB_SHAPE_FIELDS || shape == NB_SHAPE_MORE_FIELDS;
}

/* The shape of words that a layout has filled. */
static inline uint8_t nb_shape_of_fields(const uint64_t word[2]) {
    return word[1] ? NB_SHAPE_MORE_FIELDS : NB_SHAPE_FIELDS;
}

/* Gives an option another key, and leaves the rest of it. */
static inline void nb_copy_key(nimber_words *option, const nimber_words *key) {
    option->word[0] = key->word[0];
    option->word[1] = key->word[1];
    option->shape = key->shape;
}

/* Sets the shape and the words, unless the key is long. */
bool nb_pack_short(nb_layout *layout, nimber_bytes key, nimber_words *packed);

/* The words of a long key that lies `offset` bytes into its buffer. */
nimber_words nb_pack_long(nimber_bytes key, size_t offset);

/* For a key that is its own buffer. */
static inline nimber_words nb_pack(nb_layout *layout, nimber_bytes key) {
    nimber_words packed = {.shape = NIMBER_SHAPE_OVER};
    return nb_pack_short(layout, key, &packed) ? packed : nb_pack_long(key, 0);
}

static inline nimber_bytes nb_long_key(const nimber_words *key, const uint8_t *buffer) {
    return (nimber_bytes){buffer + (key->word[1] >> NB_KEY_SIZE_BITS),
                          (size_t)(key->word[1] & ((UINT64_C(1) << NB_KEY_SIZE_BITS) - 1))};
}

/* The key's bytes: in `buffer` if it is long, and else in `room`. */
nimber_bytes nb_unpack(const nb_layout *layout, const nimber_words *key, const uint8_t *buffer,
                       uint8_t room[NB_UNPACKED_BYTES]);

/* The same for a key that is neither long nor packed by a layout. */
nimber_bytes nb_unpack_plain(const nimber_words *key, uint8_t room[NB_PLAIN_BYTES]);

static inline bool nb_keys_equal(const nimber_words *a, const nimber_words *b,
                                 const uint8_t *buffer) {
    if (a->word[0] != b->word[0] || a->shape != b->shape) return false;
    if (a->shape != NB_SHAPE_LONG) return a->word[1] == b->word[1];
    return nb_bytes_equal(nb_long_key(a, buffer), nb_long_key(b, buffer));
}

/* For hints only: two keys may have the same. */
static inline uint64_t nb_hash_of(const nimber_words *key) {
    return nb_mix(key->word[0] ^ nb_mix(key->shape == NB_SHAPE_LONG ? 0 : key->word[1]));
}

/* Word `index` of some bytes, which are padded with zeros. */
static inline uint64_t nb_word_at(nimber_bytes bytes, size_t index) {
    uint64_t word = 0;
    size_t at = index * sizeof word;
    if (bytes.size - at >= sizeof word)
        memcpy(&word, bytes.data + at, sizeof word);
    else
        for (size_t i = bytes.size; i > at; i--) word = word << 8 | bytes.data[i - 1];
    return word;
}

#endif
