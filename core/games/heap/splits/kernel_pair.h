/* A kernel's `pair`. The including file defines VECTOR_BYTES, and TARGET as function attributes. */
#include "games/heap/splits/kernel.h"

#ifdef VECTOR_BYTES
typedef uint64_t vector __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));

enum { VECTORS = NB_BATCH_SIZES / VECTOR_BYTES };

#define EACH_VECTOR(i) _Pragma("GCC unroll 8") for (size_t i = 0; (i) < VECTORS; (i)++)

/* Moves bit j of each byte to j ^ distance, where `low` has the bits that move up. */
static inline TARGET __attribute__((always_inline)) void swap_bits(vector *sets, unsigned distance,
                                                                   uint64_t low) {
    EACH_VECTOR(i) sets[i] = (sets[i] & low) << distance | (sets[i] >> distance & low);
}

static TARGET void pair(const nb_pairing *pairing, uint8_t *cells) {
    const nb_pairing at = *pairing;
    for (const nb_group *group = at.groups; group < at.groups + at.count; group++) {
        vector sets[VECTORS];
        EACH_VECTOR(i) sets[i] = (vector){0};
        const int32_t *offset = at.offsets + group->first;
        for (const int32_t *end = offset + group->count; offset < end; offset++) {
            const vector *partners = (const vector *)(at.plane + *offset);
            EACH_VECTOR(i) sets[i] |= partners[i];
        }
        if (group->index & 1) swap_bits(sets, 1, 0x5555555555555555);
        if (group->index & 2) swap_bits(sets, 2, 0x3333333333333333);
        if (group->index & 4) swap_bits(sets, 4, 0x0F0F0F0F0F0F0F0F);
        vector *sums = (vector *)(cells + (at.cell ^ group->index / 8) * NB_BATCH_SIZES);
        EACH_VECTOR(i) sums[i] |= sets[i];
    }
}
#endif
