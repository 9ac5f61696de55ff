/* Sets of cells as values, for a file that defines WORDS, and perhaps VECTOR_BYTES. */
#ifndef NB_PLACEMENT_CELLS_BODY_H
#define NB_PLACEMENT_CELLS_BODY_H

#include "games/placement/board.h"

#ifndef WORDS
#define WORDS 1
#endif

#ifndef VECTOR_BYTES
#define VECTOR_BYTES 16
#endif

#define ALWAYS_INLINE inline __attribute__((always_inline))

enum { CELLS = 64 * WORDS };

typedef struct cells {
    uint64_t word[WORDS];
} cells;

#define EACH_WORD(i) for (size_t i = 0; (i) < WORDS; (i)++)

/* Runs the statement with each cell of the set in turn. It may not `break`. */
#define EACH_CELL(cell, set)                                                                       \
    EACH_WORD(cell##_word)                                                                         \
    for (uint64_t cell##_rest = (set).word[cell##_word], cell;                                     \
         cell##_rest && ((cell) = 64 * cell##_word + (unsigned)__builtin_ctzll(cell##_rest), 1);   \
         cell##_rest &= cell##_rest - 1)

static inline cells cells_at(const uint64_t *words) {
    cells set;
    memcpy(&set, words, sizeof set);
    return set;
}

static inline cells both(cells a, cells b) {
    EACH_WORD(i) a.word[i] &= b.word[i];
    return a;
}

static inline cells either(cells a, cells b) {
    EACH_WORD(i) a.word[i] |= b.word[i];
    return a;
}

static inline cells without(cells a, cells b) {
    EACH_WORD(i) a.word[i] &= ~b.word[i];
    return a;
}

static inline bool is_empty(cells set) {
    uint64_t any = 0;
    EACH_WORD(i) any |= set.word[i];
    return any == 0;
}

static inline bool are_equal(cells a, cells b) {
    EACH_WORD(i) a.word[i] ^= b.word[i];
    return is_empty(a);
}

static inline bool has(cells set, size_t cell) {
    return set.word[cell / 64 % WORDS] >> cell % 64 & 1;
}

static inline cells only(size_t cell) {
    cells set = {{0}};
    set.word[cell / 64 % WORDS] = UINT64_C(1) << cell % 64;
    return set;
}

static inline unsigned size_of(cells set) {
    unsigned size = 0;
    EACH_WORD(i) size += (unsigned)__builtin_popcountll(set.word[i]);
    return size;
}

/* For this and the next, the set may not be empty. */
static inline size_t lowest(cells set) {
    size_t i = 0;
    while (i + 1 < WORDS && set.word[i] == 0) i++;
    return 64 * i + (size_t)__builtin_ctzll(set.word[i]);
}

static inline size_t highest(cells set) {
    size_t i = WORDS - 1;
    while (i > 0 && set.word[i] == 0) i--;
    return 64 * i + 63 - (size_t)__builtin_clzll(set.word[i]);
}

/* Only the high bits depend on all of the argument's. */
static inline uint64_t quick_scramble(uint64_t bits) {
    return (bits ^ bits >> 29) * UINT64_C(0x9E3779B97F4A7C15);
}

static inline uint64_t scramble(uint64_t bits) {
    bits = quick_scramble(quick_scramble(bits));
    return bits ^ bits >> 32;
}

static inline uint64_t hash_of_cells(cells set) {
    uint64_t hash = 0;
    EACH_WORD(i) hash = quick_scramble(hash + set.word[i]);
    return hash >> 24;
}

#endif
