/* The tags of encoded states, and integers in that encoding. They are inline because nearly every
   move writes or reads one, in the core and in the binding alike. */
#ifndef NB_INTEGERS_H
#define NB_INTEGERS_H

#include <string.h>

#include "nimber/context.h"

enum {
    NB_TAG_POSITIVE = 0xC0,
    NB_TAG_NEGATIVE = 0xC8,
    NB_TAG_FALSE = 0xD0,
    NB_TAG_TRUE = 0xD1,
    NB_TAG_STRING = 0xD2,
    NB_TAG_ARRAY = 0xD3,
    NB_TAG_MAP = 0xD4,
    NB_TAG_OBJECT = 0xD5,
    NB_TAG_SHORT_ARRAY = 0xE0,
    NB_SHORT_ARRAY_MOST = 31,
    NB_INTEGER_BYTES = 9 /* at most */
};

static inline unsigned nb_significant_bytes(uint64_t magnitude) {
    return 8 - (unsigned)__builtin_clzll(magnitude | 1) / 8;
}

/* `out` must have room for NB_INTEGER_BYTES. Returns how many it took. */
static inline size_t nb_encode_integer(uint8_t *out, int64_t value) {
    if ((uint64_t)value < NB_TAG_POSITIVE) {
        out[0] = (uint8_t)value;
        return 1;
    }
    uint64_t magnitude = (uint64_t)(value < 0 ? ~value : value);
    unsigned size = nb_significant_bytes(magnitude);
    out[0] = (uint8_t)((value < 0 ? NB_TAG_NEGATIVE : NB_TAG_POSITIVE) + size - 1);
    magnitude <<= 64 - 8 * size;
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    magnitude = __builtin_bswap64(magnitude);
#endif
    memcpy(out + 1, &magnitude, sizeof magnitude);
    return size + 1;
}

/* `out` must have room for 1 + NB_INTEGER_BYTES. */
static inline size_t nb_encode_array_head(uint8_t *out, size_t count) {
    out[0] = count <= NB_SHORT_ARRAY_MOST ? (uint8_t)(NB_TAG_SHORT_ARRAY + count) : NB_TAG_ARRAY;
    return count <= NB_SHORT_ARRAY_MOST ? 1 : 1 + nb_encode_integer(out + 1, (int64_t)count);
}

/* Takes an integer in its canonical form off the front of `rest`. */
static inline bool nb_read_integer(nimber_bytes *rest, int64_t *value) {
    if (rest->size == 0 || rest->data[0] >= NB_TAG_FALSE) return false;
    uint8_t tag = rest->data[0];
    uint64_t magnitude = tag;
    size_t size = 0;
    if (tag >= NB_TAG_POSITIVE) {
        size = (tag & 7U) + 1;
        if (rest->size <= size) return false;
        magnitude = 0;
        for (size_t i = 1; i <= size; i++) magnitude = magnitude << 8 | rest->data[i];
        if (magnitude > INT64_MAX || nb_significant_bytes(magnitude) != size) return false;
        if (tag < NB_TAG_NEGATIVE && magnitude < NB_TAG_POSITIVE) return false;
    }
    *value = tag >= NB_TAG_NEGATIVE ? ~(int64_t)magnitude : (int64_t)magnitude;
    rest->data += size + 1;
    rest->size -= size + 1;
    return true;
}

#endif
