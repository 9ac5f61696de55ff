/* The one source of solve_batch, for every kernel. The including file first defines

     LANES     the bytes in a vector: 16, 32 or 64
     TARGET    the attribute that enables its instructions
     LOOK_UP   optionally, a byte shuffle within each 16 bytes: LOOK_UP(table, indexes)
     STRIP     optionally, how many vectors are summed in registers at once

   The positions of one chunk depend on each other, so a vector of them could only be solved by
   iterating. Instead the batch is transposed, to give each chunk one byte of every vector. Then a
   single backward pass solves all the chunks side by side. */
#ifndef NB_POOL_KERNEL_BODY_H
#define NB_POOL_KERNEL_BODY_H

#include <string.h>

#include "games/pool/kernels/kernel.h"

#ifndef LANES /* for tools that read this file alone */
#define LANES 16
#define TARGET
#endif

#ifndef STRIP
#define STRIP (LANES == 64 ? 8 : 16)
#endif

#define INLINE TARGET static inline __attribute__((always_inline))
#ifndef UNROLLED
#define UNROLLED _Pragma("GCC unroll 32")
#endif

typedef uint8_t vector __attribute__((vector_size(LANES)));
typedef uint8_t block __attribute__((vector_size(NB_BLOCK_BYTES), may_alias));
typedef uint16_t pairs __attribute__((vector_size(LANES)));

enum {
    ROWS = NB_BLOCK_BYTES,
    GROUPS = LANES / NB_BLOCK_BYTES, /* blocks in a vector */
    FEW_CHUNKS = LANES / 3
};

/* One block of each chunk. The spare row keeps successive tiles out of the same cache sets. */
typedef struct tile {
    vector rows[ROWS + 1];
} tile;

#if LANES == 16
#define EACH_GROUP(list, at) list(at)
#elif LANES == 32
#define EACH_GROUP(list, at) list(at), list((at) + 16)
#else
#define EACH_GROUP(list, at) list(at), list((at) + 16), list((at) + 32), list((at) + 48)
#endif

#define ZIP_2(at) (at), (at) + LANES, (at) + 1, (at) + 1 + LANES
#define ZIP_8(at) ZIP_2(at), ZIP_2((at) + 2), ZIP_2((at) + 4), ZIP_2((at) + 6)
#ifdef __clang__
#define ZIP(a, b, at) __builtin_shufflevector(a, b, EACH_GROUP(ZIP_8, at))
#else
#define ZIP(a, b, at) __builtin_shuffle(a, b, (vector){EACH_GROUP(ZIP_8, at)})
#endif

/* Two rounds of a perfect shuffle. Four rounds transpose each 16 by 16 square of bytes. */
INLINE void shuffle_twice(const vector *from, vector *to) {
    UNROLLED for (size_t i = 0; i < 4; i++) {
        vector low_even = ZIP(from[i], from[i + 8], 0), high_even = ZIP(from[i], from[i + 8], 8);
        vector low_odd = ZIP(from[i + 4], from[i + 12], 0);
        vector high_odd = ZIP(from[i + 4], from[i + 12], 8);
        to[4 * i] = ZIP(low_even, low_odd, 0);
        to[4 * i + 1] = ZIP(low_even, low_odd, 8);
        to[4 * i + 2] = ZIP(high_even, high_odd, 0);
        to[4 * i + 3] = ZIP(high_even, high_odd, 8);
    }
}

INLINE void transpose(const vector *from, vector *to) {
    vector halfway[ROWS];
    shuffle_twice(from, halfway);
    shuffle_twice(halfway, to);
}

/* x86 cannot shift single bytes. Each use masks off what crosses between them. */
#define SHIFT_DOWN(bits, by) ((vector)((pairs)(bits) >> (by)))

/* solve_bytes turns the positions of three items that are known to be won into the lost ones. */
#ifdef LOOK_UP
/* For two items: entry w is the lost positions, given that those in w are won. */
#define NIBBLES(unused) 9, 8, 9, 8, 9, 8, 9, 8, 6, 6, 4, 4, 2, 2, 1, 0

INLINE void solve_bytes(vector *bytes) {
    const vector table = {EACH_GROUP(NIBBLES, 0)};
    vector high = LOOK_UP(table, SHIFT_DOWN(*bytes, 4) & 15);
    vector low = LOOK_UP(table, (*bytes | high) & 15);
    *bytes = (vector)((pairs)high << 4) | low;
}
#else
/* Each round settles the positions with one item fewer taken. */
INLINE void solve_bytes(vector *bytes) {
    vector open = ~*bytes, lost = open;
    UNROLLED for (int round = 0; round < 3; round++) {
        lost = open & ~((SHIFT_DOWN(lost, 1) & 0x55) | (SHIFT_DOWN(lost, 2) & 0x33) |
                        (SHIFT_DOWN(lost, 4) & 0x0F));
    }
    *bytes = lost;
}
#endif

/* Solves transposed blocks, given what their options in other blocks have won for them. */
INLINE void solve_rows(vector *rows, vector *solved) {
    UNROLLED for (int row = ROWS - 1; row >= 0; row--) {
        UNROLLED for (int item = ROWS / 2; item > 0; item /= 2) {
            if (!(row & item)) rows[row] |= rows[row | item];
        }
        solve_bytes(&rows[row]);
        solved[row] = rows[row];
    }
}

INLINE block *lane_of(tile *blocks, size_t lane) {
    return (block *)&blocks->rows[lane % ROWS] + lane / ROWS;
}

INLINE block *blocks_of(nb_chunk *chunk) {
    return (block *)chunk->bytes;
}

/* ORs one strip of a chunk's sources. */
INLINE void gather_strip(const nb_batch *batch, size_t lane, size_t first, vector *won) {
    UNROLLED for (size_t i = 0; i < STRIP; i++) won[i] = (vector){0};
    for (size_t at = batch->starts[lane]; at < batch->starts[lane + 1]; at++) {
        const uint8_t *source = batch->sources[at]->bytes + first * NB_BLOCK_BYTES;
        UNROLLED for (size_t i = 0; i < STRIP; i++) {
            vector lost;
            memcpy(&lost, source + i * LANES, LANES);
            won[i] |= lost;
        }
    }
}

INLINE void gather(const nb_batch *batch, size_t lane, tile *tiles) {
    for (size_t first = 0; first < NB_CHUNK_BLOCKS; first += (size_t)STRIP * GROUPS) {
        vector won[STRIP];
        gather_strip(batch, lane, first, won);
        UNROLLED for (size_t i = 0; i < STRIP; i++) {
            vector blocks = won[i];
            UNROLLED for (size_t group = 0; group < GROUPS; group++) {
                memcpy(lane_of(&tiles[first + i * GROUPS + group], lane),
                       (uint8_t *)&blocks + group * NB_BLOCK_BYTES, NB_BLOCK_BYTES);
            }
        }
    }
}

/* Needs the later tiles solved. Leaves this one solved, and still transposed like them. */
INLINE void solve_tile(tile *tiles, unsigned index) {
    vector rows[ROWS];
    transpose(tiles[index].rows, rows);
    for (unsigned untaken = ~index % NB_CHUNK_BLOCKS; untaken; untaken &= untaken - 1) {
        const vector *option = tiles[index | (untaken & -untaken)].rows;
        UNROLLED for (size_t row = 0; row < ROWS; row++) rows[row] |= option[row];
    }
    solve_rows(rows, tiles[index].rows);
}

/* Solving a tile reads no memory, so it is the time to fetch the chunks that will be written. */
INLINE void prefetch(const nb_batch *batch, unsigned step) {
    size_t end = (step + 1) * batch->count / NB_CHUNK_BLOCKS;
    for (size_t lane = step * batch->count / NB_CHUNK_BLOCKS; lane < end; lane++) {
        UNROLLED for (size_t at = 0; at < sizeof(nb_chunk); at += 64) {
            __builtin_prefetch(batch->chunks[lane]->bytes + at, 1, 2);
        }
    }
}

TARGET static void solve_many(const nb_batch *batch) {
    tile tiles[NB_CHUNK_BLOCKS];
    if (batch->count < LANES) memset(tiles, 0, sizeof tiles);
    for (size_t lane = 0; lane < batch->count; lane++) gather(batch, lane, tiles);
    for (unsigned step = 0; step < NB_CHUNK_BLOCKS; step++) {
        prefetch(batch, step);
        solve_tile(tiles, NB_CHUNK_BLOCKS - 1 - step);
    }
    for (size_t i = 0; i < NB_CHUNK_BLOCKS; i++) transpose(tiles[i].rows, tiles[i].rows);
    for (size_t lane = 0; lane < batch->count; lane++) {
        block *blocks = blocks_of(batch->chunks[lane]);
        UNROLLED for (size_t i = 0; i < NB_CHUNK_BLOCKS; i++) blocks[i] = *lane_of(&tiles[i], lane);
    }
}

/* Blocks that wait in a tile's lanes to be solved together. */
typedef struct queue {
    tile tile;
    block *homes[LANES];
} queue;

/* Returns how many are left waiting: none. */
TARGET static size_t solve_queue(queue *waiting, size_t count) {
    vector rows[ROWS];
    transpose(waiting->tile.rows, rows);
    solve_rows(rows, rows);
    transpose(rows, waiting->tile.rows);
    for (size_t lane = 0; lane < count; lane++)
        *waiting->homes[lane] = *lane_of(&waiting->tile, lane);
    return 0;
}

/* Queues the blocks, of every chunk, that have this many of their five items taken. */
INLINE void solve_level(const nb_batch *batch, int level, queue *waiting) {
    size_t count = 0;
    for (size_t lane = 0; lane < batch->count; lane++) {
        block *blocks = blocks_of(batch->chunks[lane]);
        UNROLLED for (unsigned index = 0; index < NB_CHUNK_BLOCKS; index++) {
            if (__builtin_popcount(index) != level) continue;
            block won = blocks[index];
            UNROLLED for (unsigned item = 1; item < NB_CHUNK_BLOCKS; item *= 2) {
                if (!(index & item)) won |= blocks[index | item];
            }
            *lane_of(&waiting->tile, count) = won;
            waiting->homes[count++] = &blocks[index];
            if (count == LANES) count = solve_queue(waiting, count);
        }
    }
    if (count > 0) solve_queue(waiting, count);
}

/* A few chunks would leave most lanes idle, so their independent blocks fill the lanes instead. */
TARGET static void solve_few(const nb_batch *batch) {
    for (size_t lane = 0; lane < batch->count; lane++) {
        for (size_t first = 0; first < NB_CHUNK_BLOCKS; first += (size_t)STRIP * GROUPS) {
            vector won[STRIP];
            gather_strip(batch, lane, first, won);
            UNROLLED for (size_t i = 0; i < STRIP; i++) {
                memcpy(blocks_of(batch->chunks[lane]) + first + i * GROUPS, &won[i], LANES);
            }
        }
    }
    queue waiting = {0};
    UNROLLED for (int level = 5; level >= 0; level--) solve_level(batch, level, &waiting);
}

static void solve_batch(const nb_batch *batch) {
    if (batch->count <= FEW_CHUNKS)
        solve_few(batch);
    else
        solve_many(batch);
}

#endif
