/* The kernel for any processor. Its loops have fixed lengths, which compilers vectorise. */
#include <string.h>

#define VECTOR_BYTES 16
#define TARGET
#include "games/heap/splits/kernel_pair.h"

static void pack(uint8_t *marks, size_t words, uint64_t *bits) {
    for (size_t word = 0; word < words; word++) {
        bits[word] = 0;
        for (size_t byte = 0; byte < 8; byte++) {
            uint64_t eight;
            memcpy(&eight, marks + word * NB_WORD_BITS + byte * 8, sizeof eight);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
            eight = __builtin_bswap64(eight);
#endif
            /* Each mark keeps a bit of its own, and the product adds them up in the top byte. */
            bits[word] |= (eight & 0x8040201008040201) * 0x0101010101010101 >> 56 << 8 * byte;
        }
    }
    memset(marks, 0, words * NB_WORD_BITS);
}

static void prepare(nb_wanted_values *wanted) {
    (void)wanted;
}

static inline void add_heaps(const void *data, size_t width, size_t size, size_t first,
                             uint16_t *restrict sums) {
    for (size_t i = 0; i < NB_SCAN_STEP; i++)
        sums[i] =
            (uint16_t)(nb_load(data, width, first + i) ^ nb_load(data, width, size - first - i));
}

static bool contains(const uint16_t *sums, uint16_t value) {
    uint16_t matches = 0;
    for (size_t i = 0; i < NB_SCAN_STEP; i++) matches += sums[i] == value;
    return matches > 0;
}

static unsigned scan(const nb_column *values, nb_splits *splits, const nb_wanted_values *wanted,
                     unsigned open) {
    unsigned missing = open;
    for (; missing != 0 && splits->first <= splits->last; splits->first += NB_SCAN_STEP) {
        uint16_t sums[NB_SCAN_STEP];
        size_t first = nb_step_start(splits->first, splits->last);
        if (values->width == 1)
            add_heaps(values->data, 1, splits->size, first, sums);
        else
            add_heaps(values->data, 2, splits->size, first, sums);
        for (unsigned rest = missing; rest != 0; rest &= rest - 1) {
            unsigned place = (unsigned)__builtin_ctz(rest);
            missing ^= (unsigned)contains(sums, wanted->values[place]) << place;
        }
    }
    return open ^ missing;
}

const nb_heap_kernel nb_portable_heap_kernel = {"portable", pack, prepare, scan, pair};
