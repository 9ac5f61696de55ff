/* A hash table for keys of one shape.

   It is extendible: the top bits of a hash pick a segment, and a crowded segment splits alone, so
   growth never takes long and never doubles the memory. A segment is an array of buckets, each one
   cache line. A key is in its own bucket, or in the next few if those before them overflowed.

       one-word keys    | head | 5 entries | 5 keys                |
       two-word keys    | head | 3 entries | 3 keys of two words   |

       a head           | version: 20 bits | marks: 8 | places used: 3 | locked: 1 |
       an entry         | fact: 27 bits | cost: 5 |, or 0

   Each key has one of eight marks, by its hash, and leaves it on every full bucket that it passes.
   So most look-ups of an absent key end at its own bucket, even if that has overflowed. The cost
   is the number of bits in the work that the fact took.

   A long key, or one with a larger fact, is a long entry elsewhere. Its two words in the bucket are
   its hash and the long entry's address.

   A writer locks one bucket. A reader takes no lock, and believes what it read only if the head
   did not change meanwhile. */
#ifndef NB_HASHED_H
#define NB_HASHED_H

#include "memo/arena.h"
#include "rules/key.h"

enum {
    NB_BUCKET_LOCKED = 1,
    NB_FIRST_MARK = 4, /* its bit in a head */
    NB_MARKS = 8,
    NB_COST_BITS = 5,
    NB_LARGE_FACT = (1 << (32 - NB_COST_BITS)) - 1 /* in an entry: the fact is in a long entry */
};

typedef union nb_bucket {
    struct {
        _Atomic uint32_t head, entries[5];
        _Atomic uint64_t keys[5];
    } one;
    struct {
        _Atomic uint32_t head, entries[3];
        _Atomic uint64_t keys[6];
    } two;
} nb_bucket;

/* A pointer to a segment has in its low bits how many top bits its keys' hashes agree in. */
typedef struct nb_directory {
    unsigned depth, bucket_mask;
    _Atomic uintptr_t segments[];
} nb_directory;

/* All zeros is an empty table. */
typedef struct nb_hashed {
    _Atomic(nb_directory *) directory;
} nb_hashed;

/* What is sought in a table: one or two words, or else the long entry with this tag and these
 * bytes. */
typedef struct nb_sought {
    uint64_t word[2];
    unsigned words;
    uint64_t tag;
    nimber_bytes bytes; /* null unless it is a long entry */
} nb_sought;

/* Where the search for a key starts. */
typedef struct nb_home {
    nb_bucket *segment; /* null in an empty table */
    unsigned at, mask;
    unsigned mark; /* the key's, as the number of a bit */
} nb_home;

/* For a key that is not long. */
NB_ALWAYS_INLINE unsigned nb_words_in(unsigned shape) {
    return shape < NB_SHAPE_MORE_BYTES ? 1 : 2;
}

NB_ALWAYS_INLINE unsigned nb_ways(unsigned words) {
    return words == 1 ? 5 : 3;
}

/* A key that is not in so many buckets from its own is not in the table. */
NB_ALWAYS_INLINE unsigned nb_longest_chain(unsigned words) {
    return words == 1 ? 10 : 16;
}

NB_ALWAYS_INLINE _Atomic uint64_t *nb_key_in(nb_bucket *bucket, unsigned words, unsigned way) {
    return words == 1 ? &bucket->one.keys[way] : &bucket->two.keys[2 * (size_t)way];
}

NB_ALWAYS_INLINE uint64_t nb_hash_words(uint64_t first, uint64_t second) {
    return nb_mix(first + (second ^ second >> 32) * UINT64_C(0xC2B2AE3D27D4EB4F));
}

/* Low numbers are made twice as common as high ones. Segments then split one after another, and not
   all at once, so the table grows evenly. */
enum { NB_DEEPEST_DIRECTORY = 28 };

NB_ALWAYS_INLINE size_t nb_segment_number(uint64_t hash, unsigned depth) {
    uint64_t top = hash >> (64 - NB_DEEPEST_DIRECTORY);
    return (size_t)(top * (top * 43 + (UINT64_C(85) << NB_DEEPEST_DIRECTORY)) >> (63 - depth));
}

/* The directory's own fields are given apart, so that a loop can keep them in registers. */
NB_ALWAYS_INLINE nb_home nb_home_at(const nb_directory *directory, unsigned depth, unsigned mask,
                                    uint64_t hash) {
    uintptr_t segment = NB_LOAD(directory->segments[nb_segment_number(hash, depth)]);
    return (nb_home){(nb_bucket *)(segment & ~(uintptr_t)(NB_CACHE_LINE - 1)),
                     (unsigned)(hash >> 27) & mask, mask,
                     NB_FIRST_MARK + (unsigned)(hash >> 24) % NB_MARKS};
}

NB_ALWAYS_INLINE nb_home nb_home_in(const nb_directory *directory, uint64_t hash) {
    if (!directory) return (nb_home){0};
    return nb_home_at(directory, directory->depth, directory->bucket_mask, hash);
}

/* The entry of a key of one or two words in one bucket, or 0. Sets *marks to the bucket's head, or
   to 0 if the key need not be sought further on. */
NB_ALWAYS_INLINE uint32_t nb_bucket_get(nb_bucket *bucket, const uint64_t *key, unsigned words,
                                        uint32_t *marks) {
    uint64_t first = key[0], second = key[1];
    uint32_t head = NB_LOAD(bucket->one.head), entry = 0;
#pragma GCC unroll 5
    for (unsigned way = nb_ways(words); way-- > 0;) { /* free ways come last, and hold 0 */
        _Atomic uint64_t *held = nb_key_in(bucket, words, way);
        uint64_t differs = NB_LOAD(held[0]) ^ first;
        if (words == 2) differs |= NB_LOAD(held[1]) ^ second;
        uint32_t its_entry = NB_LOAD(bucket->one.entries[way]);
        entry = __builtin_expect_with_probability(differs == 0, 1, 0.5) ? its_entry : entry;
    }
    if (NB_RARELY((head & ~(uint32_t)NB_BUCKET_LOCKED) != NB_LOAD(bucket->one.head)))
        return *marks = 0;
    *marks = head & -(uint32_t)(entry == 0);
    return entry;
}

/* The fact in the entry of such a key, or 0. The segment must not be null. */
NB_ALWAYS_INLINE uint32_t nb_hashed_get(nb_home home, const uint64_t *key, unsigned words) {
    for (unsigned at = home.at;; at++) {
        uint32_t marks, entry = nb_bucket_get(&home.segment[at & home.mask], key, words, &marks);
        if (!NB_RARELY(marks >> home.mark & 1) || at - home.at + 1 == nb_longest_chain(words))
            return entry >> NB_COST_BITS;
    }
}

uint64_t nb_hashed_get_long_entry(const nb_hashed *table, const nb_sought *sought);

/* One thread's share of the writing to a memo. */
typedef struct nb_writer {
    char padding[2 * NB_CACHE_LINE]; /* from what lies before, which other threads read */
    _Atomic uint64_t positions, forgotten;
    atomic_bool lock; /* over the rest, for when threads outnumber writers */
    uint8_t *room;    /* for new long entries */
    size_t room_left;
} nb_writer;

typedef enum nb_put_result { NB_ADDED, NB_UPDATED, NB_DISPLACED_ONE, NB_REFUSED } nb_put_result;

nb_put_result nb_hashed_put_long_entry(nb_hashed *table, nb_arena *arena, nb_writer *writer,
                                       const nb_sought *sought, uint64_t fact, unsigned cost);

/* For a key of one or two words. The fact must be at most NB_LARGE_FACT. */
nb_put_result nb_hashed_put_words(nb_hashed *table, nb_arena *arena, nb_writer *writer,
                                  const nimber_words *key, uint32_t fact, unsigned cost);

/* The long entries in one table have one size. This numbers the sizes from 1 to NB_LONG_ENTRY_SIZES
 * - 1. */
enum { NB_LONG_ENTRY_SIZES = 108 };
unsigned nb_long_entry_size_number(size_t bytes);

#endif
