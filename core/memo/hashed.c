#include "memo/hashed.h"

enum {
    SEGMENT_BUCKETS = 512,
    COST_MASK = (1 << NB_COST_BITS) - 1,
    ONE_USED = 2,
    ALL_MARKS = ((1 << NB_MARKS) - 1) << NB_FIRST_MARK,
    VERSION_STEP = 1 << (NB_FIRST_MARK + NB_MARKS),
    LONG_ENTRY_ROOM_BYTES = 1024,
    FORGOTTEN_BETWEEN_TRIES = 256 /* to grow, once the arena has refused */
};

/* --- Buckets -------------------------------------------------------------------------------- */

/* Returns the head as it was. */
NB_ALWAYS_INLINE uint32_t lock(nb_bucket *bucket, bool is_shared) {
    if (!is_shared) return NB_LOAD(bucket->one.head);
    for (;; nb_yield()) {
        uint32_t head = NB_LOAD(bucket->one.head) & ~(uint32_t)NB_BUCKET_LOCKED;
        if (atomic_compare_exchange_strong(&bucket->one.head, &head, head | NB_BUCKET_LOCKED))
            return head;
    }
}

NB_ALWAYS_INLINE void unlock(nb_bucket *bucket, uint32_t head) {
    NB_STORE(bucket->one.head, head + VERSION_STEP);
}

NB_ALWAYS_INLINE unsigned used_in(uint32_t head) {
    return head % (1U << NB_FIRST_MARK) / ONE_USED;
}

NB_ALWAYS_INLINE void fill(nb_bucket *bucket, unsigned words, unsigned way, const uint64_t *key,
                           uint32_t entry) {
    for (unsigned i = 0; i < words; i++) NB_STORE(nb_key_in(bucket, words, way)[i], key[i]);
    NB_STORE(bucket->one.entries[way], entry);
}

NB_ALWAYS_INLINE bool holds_words(nb_bucket *bucket, unsigned words, unsigned way,
                                  const uint64_t *key) {
    _Atomic uint64_t *held = nb_key_in(bucket, words, way);
    return ((NB_LOAD(held[0]) ^ key[0]) | (words == 1 ? 0 : NB_LOAD(held[1]) ^ key[1])) == 0;
}

/* The key's place in a bucket, or else the first free one, which may lie beyond its end. */
NB_ALWAYS_INLINE unsigned way_for_words(nb_bucket *bucket, uint32_t head, unsigned words,
                                        const uint64_t *key) {
    unsigned found = used_in(head); /* free ways hold 0, so that key finds the same one */
#pragma GCC unroll 5
    for (unsigned way = nb_ways(words); way-- > 0;)
        found = holds_words(bucket, words, way, key) ? way : found;
    return found;
}

/* --- Long entries --------------------------------------------------------------------------- */

typedef struct long_entry {
    _Atomic uint64_t fact, tag, words[];
} long_entry;

/* Sizes are rounded up to three significant bits, so that few tables are needed. */
static size_t rounded_words(size_t bytes, unsigned *shift) {
    size_t last = (bytes - 1) / sizeof(uint64_t);
    *shift = last < 8 ? 0 : 61 - (unsigned)__builtin_clzll(last);
    return (last >> *shift) + 1;
}

unsigned nb_long_entry_size_number(size_t bytes) {
    unsigned shift, words = (unsigned)rounded_words(bytes, &shift);
    return words + 4 * shift;
}

static long_entry *long_entry_in(nb_bucket *bucket, unsigned way) {
    return (long_entry *)(uintptr_t)NB_LOAD(nb_key_in(bucket, 2, way)[1]);
}

/* The long entry in that place, if it is the one that is sought. */
static long_entry *matching_long_entry(nb_bucket *bucket, unsigned way, const nb_sought *sought) {
    if (NB_LOAD(nb_key_in(bucket, 2, way)[0]) != sought->word[0]) return NULL;
    long_entry *held = long_entry_in(bucket, way);
    if (!held || NB_LOAD(held->tag) != sought->tag) return NULL;
    for (size_t i = 0; i * sizeof(uint64_t) < sought->bytes.size; i++)
        if (NB_LOAD(held->words[i]) != nb_word_at(sought->bytes, i)) return NULL;
    return held;
}

uint64_t nb_hashed_get_long_entry(const nb_hashed *table, const nb_sought *sought) {
    nb_home home = nb_home_in(NB_LOAD(table->directory), nb_hash_words(sought->word[0], 0));
    for (unsigned step = 0; home.segment && step < nb_longest_chain(2); step++) {
        nb_bucket *bucket = &home.segment[(home.at + step) & home.mask];
        uint32_t head = NB_LOAD(bucket->one.head);
        for (unsigned way = 0; way < nb_ways(2); way++) {
            const long_entry *found = matching_long_entry(bucket, way, sought);
            if (!found) continue;
            uint64_t fact = NB_LOAD(found->fact);
            return (head & ~(uint32_t)NB_BUCKET_LOCKED) == NB_LOAD(bucket->one.head) ? fact : 0;
        }
        if (!(head >> home.mark & 1)) break;
    }
    return 0;
}

static size_t buckets_in(const nb_directory *directory) {
    return directory ? ((size_t)directory->bucket_mask + 1) << directory->depth : 0;
}

/* Null if there is no memory. No bucket may be locked: a split holds the arena while it waits. */
static long_entry *new_long_entry(const nb_hashed *table, nb_arena *arena, nb_writer *writer,
                                  const nb_sought *sought) {
    unsigned shift;
    size_t words = rounded_words(sought->bytes.size, &shift);
    size_t size = sizeof(long_entry) + (words << shift) * sizeof(uint64_t);
    if (arena->is_shared) nb_spin_lock(&writer->lock);
    if (writer->room_left < size) {
        size_t wanted = size * (1 + LONG_ENTRY_ROOM_BYTES / size);
        nb_spin_lock(&arena->lock);
        writer->room = nb_arena_take(arena, wanted, buckets_in(NB_LOAD(table->directory)) * size);
        nb_spin_unlock(&arena->lock);
        writer->room_left = writer->room ? wanted : 0;
    }
    void *fresh = writer->room_left >= size ? writer->room + (writer->room_left -= size) : NULL;
    if (arena->is_shared) nb_spin_unlock(&writer->lock);
    return fresh;
}

static void write_long_entry(long_entry *out, const nb_sought *sought, uint64_t fact) {
    NB_STORE(out->tag, sought->tag);
    for (size_t i = 0; i * sizeof(uint64_t) < sought->bytes.size; i++)
        NB_STORE(out->words[i], nb_word_at(sought->bytes, i));
    NB_STORE(out->fact, fact);
}

/* --- Growing -------------------------------------------------------------------------------- */

/* Alone, a key always finds a place no further from its own bucket than it was. Another thread may
   have taken that place, or have put the key in anew, and then this copy is dropped. */
NB_ALWAYS_INLINE void put_back(nb_home home, bool is_shared, unsigned words, const uint64_t *key,
                               uint32_t entry) {
    for (unsigned step = 0; step < nb_longest_chain(words); step++) {
        nb_bucket *bucket = &home.segment[(home.at + step) & home.mask];
        uint32_t head = lock(bucket, is_shared);
        unsigned used = used_in(head),
                 way = is_shared ? way_for_words(bucket, head, words, key) : used;
        if (NB_RARELY(way == nb_ways(words))) {
            unlock(bucket, head | 1U << home.mark);
            continue;
        }
        if (way == used) fill(bucket, words, way, key, entry);
        unlock(bucket, way == used ? head + ONE_USED : head);
        return;
    }
}

/* Moves the keys of a segment to where the directory now has them. It starts at a bucket that no
   chain runs into, so that keys are met in the order of their chains. */
NB_ALWAYS_INLINE void rehash_words(nb_home old, const nb_directory *directory, bool is_shared,
                                   unsigned words, bool is_long) {
    unsigned last = 0, depth = directory->depth, mask = directory->bucket_mask;
    while (last < old.mask && NB_LOAD(old.segment[last].one.head) & ALL_MARKS) last++;
    for (unsigned i = 0; i <= old.mask; i++) {
        nb_bucket *bucket = &old.segment[(last + 1 + i) & old.mask];
        uint64_t keys[5][2] = {{0}};
        uint32_t entries[5] = {0}, head = lock(bucket, is_shared);
#pragma GCC unroll 5
        for (unsigned way = 0; way < nb_ways(words); way++) {
            keys[way][0] = NB_LOAD(nb_key_in(bucket, words, way)[0]);
            keys[way][1] = words == 2 ? NB_LOAD(nb_key_in(bucket, words, way)[1]) : 0;
            entries[way] = NB_LOAD(bucket->one.entries[way]);
            fill(bucket, words, way, (uint64_t[]){0, 0}, 0);
        }
        unlock(bucket, head - head % VERSION_STEP);
        for (unsigned way = 0; way < nb_ways(words) && way < used_in(head); way++) {
            uint64_t hash = nb_hash_words(keys[way][0], words == 1 || is_long ? 0 : keys[way][1]);
            put_back(nb_home_at(directory, depth, mask, hash), is_shared, words, keys[way],
                     entries[way]);
        }
    }
}

static void rehash(nb_home old, const nb_directory *directory, const nb_arena *arena,
                   const nb_sought *like) {
    if (like->words == 2)
        rehash_words(old, directory, arena->is_shared, 2, like->bytes.data != NULL);
    else if (arena->is_shared)
        rehash_words(old, directory, true, 1, false);
    else
        rehash_words(old, directory, false, 1, false);
}

static void *take_for(const nb_directory *directory, nb_arena *arena, size_t size) {
    return nb_arena_take(arena, size, buckets_in(directory) * sizeof(nb_bucket));
}

static nb_directory *new_directory(nb_arena *arena, const nb_directory *old, unsigned depth,
                                   unsigned buckets) {
    nb_directory *directory = take_for(old, arena, sizeof *old + (sizeof(uintptr_t) << depth));
    if (directory) directory->depth = depth, directory->bucket_mask = buckets - 1;
    return directory;
}

/* A small table is one segment, which grows to the full size before it ever splits. */
static bool enlarge_only_segment(nb_hashed *table, nb_arena *arena, const nb_sought *like) {
    const nb_directory *old = NB_LOAD(table->directory);
    unsigned buckets = old ? 4 * (old->bucket_mask + 1) : 2;
    nb_bucket *segment = take_for(old, arena, buckets * sizeof *segment);
    nb_directory *directory = segment ? new_directory(arena, old, 0, buckets) : NULL;
    if (!directory) return false;
    NB_STORE(directory->segments[0], (uintptr_t)segment);
    NB_STORE(table->directory, directory);
    if (old) rehash(nb_home_in(old, 0), directory, arena, like);
    return true;
}

static bool double_directory(nb_hashed *table, nb_arena *arena) {
    const nb_directory *old = NB_LOAD(table->directory);
    nb_directory *directory = new_directory(arena, old, old->depth + 1, SEGMENT_BUCKETS);
    if (!directory) return false;
    for (size_t i = 0; i < (size_t)2 << old->depth; i++)
        NB_STORE(directory->segments[i], NB_LOAD(old->segments[i / 2]));
    NB_STORE(table->directory, directory);
    return true;
}

static bool split_segment(nb_hashed *table, nb_arena *arena, const nb_sought *like, uint64_t hash) {
    nb_directory *directory = NB_LOAD(table->directory);
    size_t index = nb_segment_number(hash, directory->depth);
    unsigned depth = NB_LOAD(directory->segments[index]) % NB_CACHE_LINE + 1;
    if (depth > NB_DEEPEST_DIRECTORY) {
        if (!arena->is_forgetful) nb_fail_memory(arena->context, "a table cannot grow any further");
        return false;
    }
    if (depth > directory->depth) return double_directory(table, arena);
    nb_home old = nb_home_in(directory, hash);
    nb_bucket *halves[] = {old.segment,
                           take_for(directory, arena, SEGMENT_BUCKETS * sizeof(nb_bucket))};
    if (!halves[1]) return false;
    unsigned spare = directory->depth - depth;
    size_t first = index >> (spare + 1) << (spare + 1);
    for (size_t i = 0; i < (size_t)2 << spare; i++)
        NB_STORE(directory->segments[first + i], (uintptr_t)halves[i >> spare] | depth);
    rehash(old, directory, arena, like);
    return true;
}

/* Another thread may have replaced the crowded segment meanwhile. */
static bool grow(nb_hashed *table, nb_arena *arena, const nb_sought *like, uint64_t hash,
                 const nb_bucket *crowded) {
    if (atomic_exchange(&arena->lock, true)) {
        nb_yield();
        return true;
    }
    nb_home home = nb_home_in(NB_LOAD(table->directory), hash);
    bool grown = home.segment != crowded ||
                 (home.mask + 1 < SEGMENT_BUCKETS ? enlarge_only_segment(table, arena, like)
                                                  : split_segment(table, arena, like, hash));
    nb_spin_unlock(&arena->lock);
    return grown;
}

/* --- Putting -------------------------------------------------------------------------------- */

typedef struct addition {
    const nb_sought *sought;
    uint64_t fact;
    unsigned cost;
    bool is_long;
    long_entry *fresh; /* for a free place */
} addition;

NB_ALWAYS_INLINE bool holds(nb_bucket *bucket, unsigned words, unsigned way,
                            const addition *added) {
    if (added->is_long) return matching_long_entry(bucket, way, added->sought) != NULL;
    return holds_words(bucket, words, way, added->sought->word);
}

NB_ALWAYS_INLINE void occupy(nb_bucket *bucket, unsigned words, unsigned way, const addition *added,
                             long_entry *out, unsigned cost) {
    const uint64_t *word = added->sought->word;
    uint32_t fact = added->is_long ? NB_LARGE_FACT : (uint32_t)added->fact;
    if (added->is_long) write_long_entry(out, added->sought, added->fact);
    fill(bucket, words, way, (uint64_t[]){word[0], added->is_long ? (uintptr_t)out : word[1]},
         fact << NB_COST_BITS | (cost > added->cost ? cost : added->cost));
}

NB_ALWAYS_INLINE unsigned way_for(nb_bucket *bucket, uint32_t head, unsigned words,
                                  const addition *added) {
    if (!added->is_long) return way_for_words(bucket, head, words, added->sought->word);
    unsigned way = 0;
    while (way < used_in(head) && !matching_long_entry(bucket, way, added->sought)) way++;
    return way;
}

/* Updates the key's entry, or takes a free place among the first buckets of its chain, which only
   `extends` may lengthen. */
NB_ALWAYS_INLINE nb_put_result place(nb_home home, bool is_shared, unsigned words,
                                     const addition *added, unsigned buckets, bool extends) {
    for (unsigned step = 1; home.segment && step <= buckets; step++) {
        nb_bucket *bucket = &home.segment[(home.at + step - 1) & home.mask];
        uint32_t head = lock(bucket, is_shared);
        unsigned way = way_for(bucket, head, words, added);
        if (way < nb_ways(words)) {
            uint32_t entry = NB_LOAD(bucket->one.entries[way]);
            long_entry *out =
                added->is_long && entry != 0 ? long_entry_in(bucket, way) : added->fresh;
            bool fits = out || !added->is_long;
            if (fits) occupy(bucket, words, way, added, out, entry & COST_MASK);
            unlock(bucket, head + (fits && entry == 0) * ONE_USED);
            return !fits ? NB_REFUSED : entry != 0 ? NB_UPDATED : NB_ADDED;
        }
        if (extends && step < buckets) head |= 1U << home.mark;
        unlock(bucket, head);
        if (!(head >> home.mark & 1)) break;
    }
    return NB_REFUSED;
}

/* Takes the place, and the long entry, of the cheapest fact in the key's own bucket. Ties go to
   each place in turn, so that the newest fact is not always the next to go. */
NB_ALWAYS_INLINE nb_put_result displace(nb_home home, const nb_arena *arena, unsigned words,
                                        const addition *added) {
    if (!home.segment) return NB_REFUSED;
    nb_bucket *bucket = &home.segment[home.at];
    uint32_t head = lock(bucket, arena->is_shared), least = UINT32_MAX;
    unsigned cheapest = 0;
    for (unsigned i = 0; i < nb_ways(words); i++) {
        unsigned way = (head / VERSION_STEP + i) % nb_ways(words);
        uint32_t entry = NB_LOAD(bucket->one.entries[way]), cost = (entry & COST_MASK) + 1;
        if (arena->is_shared && holds(bucket, words, way, added)) cost = 0;
        if (entry != 0 && cost < least) least = cost, cheapest = way;
    }
    if (least != UINT32_MAX)
        occupy(bucket, words, cheapest, added,
               added->is_long ? long_entry_in(bucket, cheapest) : NULL, 0);
    unlock(bucket, head);
    return least != UINT32_MAX ? NB_DISPLACED_ONE : NB_REFUSED;
}

NB_ALWAYS_INLINE nb_put_result put(nb_hashed *table, nb_arena *arena, nb_writer *writer,
                                   unsigned words, addition added) {
    const nb_sought *sought = added.sought;
    uint64_t hash = nb_hash_words(sought->word[0], added.is_long ? 0 : sought->word[1]);
    bool may_grow =
        !NB_LOAD(arena->is_full) || NB_LOAD(writer->forgotten) % FORGOTTEN_BETWEEN_TRIES == 0;
    if (added.is_long && !nb_hashed_get_long_entry(table, sought))
        added.fresh = new_long_entry(table, arena, writer, sought);
    bool has_room = added.fresh || !added.is_long;
    for (;;) {
        nb_home home = nb_home_in(NB_LOAD(table->directory), hash);
        nb_put_result result = place(home, arena->is_shared, words, &added, nb_longest_chain(words),
                                     has_room && !NB_LOAD(arena->is_full));
        if (result != NB_REFUSED) return result;
        bool tries = has_room && (may_grow || !home.segment);
        if (!tries || !grow(table, arena, sought, hash, home.segment))
            return arena->is_forgetful ? displace(home, arena, words, &added) : NB_REFUSED;
    }
}

nb_put_result nb_hashed_put_long_entry(nb_hashed *table, nb_arena *arena, nb_writer *writer,
                                       const nb_sought *sought, uint64_t fact, unsigned cost) {
    return put(table, arena, writer, 2, (addition){sought, fact, cost, true});
}

__attribute__((noinline)) static nb_put_result put_on_chain(nb_hashed *table, nb_arena *arena,
                                                            nb_writer *writer,
                                                            const nimber_words *key, uint32_t fact,
                                                            unsigned cost) {
    nb_sought sought = {{key->word[0], key->word[1]}, nb_words_in(key->shape)};
    if (sought.words == 1) return put(table, arena, writer, 1, (addition){&sought, fact, cost});
    return put(table, arena, writer, 2, (addition){&sought, fact, cost});
}

NB_ALWAYS_INLINE nb_put_result put_at_home(const nb_hashed *table, bool is_shared, unsigned words,
                                           const nimber_words *key, uint32_t fact, unsigned cost) {
    nb_sought sought = {{key->word[0], words == 2 ? key->word[1] : 0}, words};
    nb_home home =
        nb_home_in(NB_LOAD(table->directory), nb_hash_words(sought.word[0], sought.word[1]));
    return place(home, is_shared, words, &(addition){&sought, fact, cost}, 1, false);
}

nb_put_result nb_hashed_put_words(nb_hashed *table, nb_arena *arena, nb_writer *writer,
                                  const nimber_words *key, uint32_t fact, unsigned cost) {
    nb_put_result result = nb_words_in(key->shape) == 1
                               ? put_at_home(table, arena->is_shared, 1, key, fact, cost)
                               : put_at_home(table, arena->is_shared, 2, key, fact, cost);
    return result != NB_REFUSED ? result : put_on_chain(table, arena, writer, key, fact, cost);
}
