#include "memo/memo.h"

#include "memo/dense.h"
#include "memo/hashed.h"

enum { WRITERS = 8, LARGE_BYTES = 1 << 19 };

/* The array may take so many bytes, and so many more for each position in the memo. The states
   that it cannot afford are hashed, so sparse ones waste little. */
enum { ARRAY_BYTES = 1 << 10, ARRAY_BYTES_EACH = 16 };
enum { BOUNDED_ARRAY_BYTES = 16 << 20, BOUNDED_ARRAY_BYTES_EACH = 64 };

struct nb_memo {
    const nb_bounds *bounds; /* without them, integers and small pairs of them are numbered */
    nb_layout *layout;       /* packs the keys that come as bytes */
    _Atomic uint8_t numbered_shape; /* which of those two: that of the first to be put */
    atomic_bool has_hashed;
    nb_dense dense;
    nb_hashed by_shape[NB_SHAPE_LONG];
    nb_hashed large_facts;                   /* long entries, for keys that are not long */
    _Atomic(nb_hashed *) by_long_entry_size; /* for long keys; null until there is one */
    nb_arena arena;
    nb_writer writers[WRITERS];
};

nb_memo *nb_memo_new(nimber_context *context, const nb_bounds *bounds, bool is_forgetful) {
    nb_memo *memo = nb_allocate_zeroed(context, 1, sizeof *memo);
    if (!memo) return NULL;
    memo->bounds = bounds && bounds->is_numbered ? bounds : NULL;
    memo->arena.context = context;
    memo->arena.is_forgetful = is_forgetful;
    return memo;
}

void nb_memo_use_layout(nb_memo *memo, nb_layout *layout) {
    memo->layout = layout;
}

void nb_memo_clear(nb_memo *memo) {
    nb_arena_clear(&memo->arena);
    *memo = (nb_memo){.bounds = memo->bounds,
                      .layout = memo->layout,
                      .arena = {memo->arena.context, memo->arena.is_forgetful}};
}

void nb_memo_free(nb_memo *memo) {
    if (!memo) return;
    nb_arena_clear(&memo->arena);
    nimber_free(memo->arena.context, memo, sizeof *memo);
}

void nb_memo_share(nb_memo *memo, bool is_shared) {
    memo->arena.is_shared = is_shared;
}

nb_memo_usage nb_memo_usage_of(const nb_memo *memo) {
    nb_memo_usage usage = {.bytes = sizeof *memo + memo->arena.bytes};
    for (size_t i = 0; i < WRITERS; i++) {
        usage.positions += memo->writers[i].positions;
        usage.forgotten += memo->writers[i].forgotten;
    }
    return usage;
}

bool nb_memo_is_large(const nb_memo *memo) {
    return NB_LOAD(memo->arena.bytes) > LARGE_BYTES;
}

/* --- Where a key belongs -------------------------------------------------------------------- */

enum { PAIR = NIMBER_SHAPE_NARROW + 2 };

NB_ALWAYS_INLINE bool number_of(const nb_bounds *bounds, unsigned shape, const nimber_words *key,
                                uint64_t *number) {
    uint64_t word = key->word[0];
    if (bounds) return nb_bounds_number(bounds, key, number);
    *number = shape == PAIR ? nb_number_of_pair(word & UINT32_MAX, word >> 32) : word;
    return key->shape == shape;
}

NB_ALWAYS_INLINE nb_home home_of(const nb_memo *memo, const nimber_words *key) {
    const nb_directory *directory = NB_LOAD(memo->by_shape[key->shape].directory);
    return directory ? nb_home_in(directory, nb_hash_words(key->word[0], key->word[1]))
                     : (nb_home){0};
}

static nb_sought sought_by_bytes(const nimber_words *key, const uint8_t *buffer) {
    nimber_bytes bytes = nb_long_key(key, buffer);
    return (nb_sought){{key->word[0]}, 2, bytes.size, bytes};
}

static nb_sought sought_for_large_fact(const nimber_words *key) {
    return (nb_sought){{nb_hash_words(key->word[0], key->word[1]) + key->shape},
                       2,
                       key->shape,
                       {(const uint8_t *)key->word, sizeof key->word}};
}

/* --- Getting -------------------------------------------------------------------------------- */

static uint64_t get_long(const nb_memo *memo, const nimber_words *key, const uint8_t *buffer) {
    const nb_hashed *tables = NB_LOAD(memo->by_long_entry_size);
    nb_sought sought = sought_by_bytes(key, buffer);
    return tables
               ? nb_hashed_get_long_entry(&tables[nb_long_entry_size_number(sought.tag)], &sought)
               : 0;
}

static uint64_t get_large_fact(const nb_memo *memo, const nimber_words *key) {
    nb_sought sought = sought_for_large_fact(key);
    return nb_hashed_get_long_entry(&memo->large_facts, &sought);
}

NB_ALWAYS_INLINE uint32_t entry_at(nb_home home, const nimber_words *key) {
    if (!home.segment) return 0;
    return nb_words_in(key->shape) == 1 ? nb_hashed_get(home, key->word, 1)
                                        : nb_hashed_get(home, key->word, 2);
}

NB_ALWAYS_INLINE uint64_t get_hashed(const nb_memo *memo, nb_home home, const nimber_words *key) {
    uint32_t fact = entry_at(home, key);
    bool may_be_large = NB_LOAD(memo->large_facts.directory) != NULL;
    if (may_be_large && (fact == 0 || fact == NB_LARGE_FACT)) return get_large_fact(memo, key);
    return fact == NB_LARGE_FACT ? 0 : fact;
}

__attribute__((noinline)) static uint64_t get_by_hash(const nb_memo *memo,
                                                      const nimber_words *key) {
    return get_hashed(memo, home_of(memo, key), key);
}

__attribute__((noinline)) static uint64_t get_any(const nb_memo *memo, const nimber_words *key,
                                                  const uint8_t *buffer) {
    if (key->shape == NB_SHAPE_LONG) return get_long(memo, key, buffer);
    nb_array_view view = nb_dense_view(&memo->dense);
    uint64_t number, fact = 0;
    if (view.pages && number_of(memo->bounds, NB_LOAD(memo->numbered_shape), key, &number))
        fact = nb_page_get(view.palette, nb_array_page(&view, number), number);
    return fact ? fact : get_by_hash(memo, key);
}

/* Asks the processor for every place before it reads any. Returns whether all keys had numbers. */
NB_ALWAYS_INLINE bool get_numbered(const nb_memo *memo, const nb_bounds *bounds, unsigned shape,
                                   const nimber_words *keys, size_t count, uint64_t *facts) {
    nb_array_view view = nb_dense_view(&memo->dense);
    uintptr_t pages[NB_MEMO_BATCH];
    uint64_t numbers[NB_MEMO_BATCH];
    struct nb_range range = bounds ? bounds->ranges[0] : (struct nb_range){0};
    size_t numbered = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t number = 0;
        bool has_number = bounds && shape == NIMBER_SHAPE_INTEGER
                              ? nb_number_in_range(range, &keys[i], &number)
                              : number_of(bounds, shape, &keys[i], &number);
        uintptr_t page = pages[i] = has_number ? nb_array_page(&view, number) : 0;
        numbered += has_number;
        numbers[i] = number;
        __builtin_prefetch((const void *)nb_page_word(page, page & NB_WIDTH_MASK, number));
    }
    for (size_t i = 0; i < count; i++)
        facts[i] = nb_page_get_usually(view.palette, pages[i], NB_PALETTE_WIDTH, numbers[i]);
    return numbered == count;
}

static void get_unnumbered(const nb_memo *memo, const nimber_words *keys, size_t count,
                           const uint8_t *buffer, uint64_t over, uint64_t *facts) {
    nb_home homes[NB_MEMO_BATCH];
    uint8_t hashed[NB_MEMO_BATCH];
    size_t waiting = 0;
    for (size_t i = 0; i < count; i++) {
        const nimber_words *key = &keys[i];
        if (facts[i] != 0) continue;
        if (key->shape == NIMBER_SHAPE_OVER || key->shape == NB_SHAPE_LONG) {
            facts[i] = key->shape == NB_SHAPE_LONG ? get_long(memo, key, buffer) : over;
            continue;
        }
        nb_home home = homes[waiting] = home_of(memo, key);
        if (home.segment) __builtin_prefetch(&home.segment[home.at]);
        hashed[waiting++] = (uint8_t)i;
    }
    for (size_t i = 0; i < waiting; i++)
        facts[hashed[i]] = get_hashed(memo, homes[i], &keys[hashed[i]]);
}

/* The table that holds a key if anything does, or null if it is not so simple. The same then goes
   for any key of that shape whose first word is at least *least. */
NB_ALWAYS_INLINE const nb_directory *only_table_for(const nb_memo *memo, const nimber_words *key,
                                                    uint64_t *least) {
    *least = 0;
    if (key->shape == NB_SHAPE_LONG || NB_LOAD(memo->large_facts.directory)) return NULL;
    if (NB_LOAD(memo->dense.table)) {
        uint64_t numbers = nb_dense_view(&memo->dense).page_count << NB_PAGE_BITS;
        if (memo->bounds || numbers > UINT32_MAX) return NULL;
        /* A pair's number is at least its second member. */
        *least = key->shape == PAIR                   ? numbers << 32
                 : key->shape == NIMBER_SHAPE_INTEGER ? numbers
                                                      : 0;
        if (key->word[0] < *least) return NULL;
    }
    return NB_LOAD(memo->by_shape[key->shape].directory);
}

/* A look-up has two halves, so that those of a batch wait for memory together. A ticket is the
   address of the key's own bucket, plus its mark. */
typedef uintptr_t nb_ticket;

NB_ALWAYS_INLINE nb_ticket fetch(const nb_directory *directory, unsigned depth, unsigned mask,
                                 const uint64_t *key, unsigned words) {
    nb_home home =
        nb_home_at(directory, depth, mask, nb_hash_words(key[0], words == 2 ? key[1] : 0));
    __builtin_prefetch(&home.segment[home.at]);
    return (uintptr_t)&home.segment[home.at] + home.mark;
}

NB_ALWAYS_INLINE uint64_t redeem(const nb_memo *memo, nb_ticket ticket, const nimber_words *key,
                                 unsigned words) {
    nb_bucket *bucket = (nb_bucket *)(ticket & -(uintptr_t)NB_CACHE_LINE);
    uint32_t marks, fact = nb_bucket_get(bucket, key->word, words, &marks) >> NB_COST_BITS;
    if (NB_RARELY(marks >> ticket % 32 & 1) || NB_RARELY(fact == NB_LARGE_FACT))
        return get_by_hash(memo, key);
    return fact;
}

uint64_t nb_memo_get(const nb_memo *memo, const nimber_words *key, const uint8_t *buffer) {
    const nb_directory *directory = only_table_for(memo, key, &(uint64_t){0});
    if (!directory) return get_any(memo, key, buffer);
    unsigned depth = directory->depth, mask = directory->bucket_mask;
    return nb_words_in(key->shape) == 1
               ? redeem(memo, fetch(directory, depth, mask, key->word, 1), key, 1)
               : redeem(memo, fetch(directory, depth, mask, key->word, 2), key, 2);
}

/* The usual batch: keys of one shape, which are all in one table if anywhere. Returns how many of
   the first keys were like that. */
NB_ALWAYS_INLINE size_t get_alike(const nb_memo *memo, const nb_directory *directory,
                                  uint64_t least, const nimber_words *keys, size_t count,
                                  unsigned words, uint64_t *facts) {
    size_t alike = 0;
    unsigned depth = directory->depth, mask = directory->bucket_mask;
    uint8_t shape = keys->shape;
    for (; alike < count && keys[alike].shape == shape && keys[alike].word[0] >= least; alike++)
        facts[alike] = fetch(directory, depth, mask, keys[alike].word, words);
    for (size_t i = 0; i < alike; i++)
        facts[i] = redeem(memo, (nb_ticket)facts[i], &keys[i], words);
    return alike;
}

__attribute__((noinline)) static bool get_unlike(const nb_memo *memo, const nimber_words *keys,
                                                 size_t count, const uint8_t *buffer, uint64_t over,
                                                 uint64_t *facts) {
    const nb_bounds *bounds = memo->bounds;
    bool are_numbered = false;
    if (!NB_LOAD(memo->dense.table))
        memset(facts, 0, count * sizeof *facts);
    else if (bounds && !bounds->is_array)
        are_numbered = get_numbered(memo, bounds, NIMBER_SHAPE_INTEGER, keys, count, facts);
    else if (bounds)
        are_numbered = get_numbered(memo, bounds, 0, keys, count, facts);
    else if (NB_LOAD(memo->numbered_shape) == PAIR)
        are_numbered = get_numbered(memo, NULL, PAIR, keys, count, facts);
    else
        are_numbered = get_numbered(memo, NULL, NIMBER_SHAPE_INTEGER, keys, count, facts);
    if (!are_numbered || NB_LOAD(memo->has_hashed))
        get_unnumbered(memo, keys, count, buffer, over, facts);
    return bounds && are_numbered;
}

bool nb_memo_get_all(const nb_memo *memo, const nimber_words *keys, size_t count,
                     const uint8_t *buffer, uint64_t over, uint64_t *facts) {
    if (count == 0) return true;
    uint64_t least;
    const nb_directory *directory = only_table_for(memo, keys, &least);
    size_t done = !directory ? 0
                  : nb_words_in(keys->shape) == 1
                      ? get_alike(memo, directory, least, keys, count, 1, facts)
                      : get_alike(memo, directory, least, keys, count, 2, facts);
    if (done == 0) return get_unlike(memo, keys, count, buffer, over, facts);
    if (done < count) get_unlike(memo, keys + done, count - done, buffer, over, facts + done);
    return false;
}

void nb_memo_prefetch(const nb_memo *memo, const nimber_words *keys, size_t count) {
    for (const nimber_words *key = keys; key < keys + count; key++) {
        nb_home home = key->shape == NB_SHAPE_LONG ? (nb_home){0} : home_of(memo, key);
        if (home.segment) __builtin_prefetch(&home.segment[home.at]);
    }
}

uint64_t nb_memo_find(const nb_memo *memo, nimber_bytes key) {
    if (!memo) return 0;
    nimber_words packed = nb_pack(memo->layout, key);
    return nb_memo_get(memo, &packed, key.data);
}

/* --- Putting -------------------------------------------------------------------------------- */

static nb_put_result put_long(nb_memo *memo, nb_writer *writer, const nb_sought *sought,
                              uint64_t fact, unsigned cost) {
    if (!NB_LOAD(memo->by_long_entry_size)) {
        nb_spin_lock(&memo->arena.lock);
        if (!NB_LOAD(memo->by_long_entry_size))
            NB_STORE(memo->by_long_entry_size,
                     nb_arena_take(&memo->arena, NB_LONG_ENTRY_SIZES * sizeof(nb_hashed), 0));
        nb_spin_unlock(&memo->arena.lock);
    }
    nb_hashed *tables = NB_LOAD(memo->by_long_entry_size);
    if (!tables) return NB_REFUSED;
    return nb_hashed_put_long_entry(&tables[nb_long_entry_size_number(sought->tag)], &memo->arena,
                                    writer, sought, fact, cost);
}

static nb_put_result put_entry(nb_memo *memo, nb_writer *writer, const nimber_words *key,
                               uint64_t fact, unsigned cost) {
    return nb_hashed_put_words(&memo->by_shape[key->shape], &memo->arena, writer, key,
                               (uint32_t)fact, cost);
}

/* An entry that the key has already must now point on to the long entry. */
static nb_put_result put_large_fact(nb_memo *memo, nb_writer *writer, const nimber_words *key,
                                    uint64_t fact, unsigned cost) {
    nb_sought sought = sought_for_large_fact(key);
    nb_put_result result =
        nb_hashed_put_long_entry(&memo->large_facts, &memo->arena, writer, &sought, fact, cost);
    if (result == NB_REFUSED || entry_at(home_of(memo, key), key) == 0) return result;
    put_entry(memo, writer, key, NB_LARGE_FACT, cost);
    return NB_UPDATED;
}

/* In bytes. The list of pages counts too, so a number beyond as many pages cannot get one. */
static inline uint64_t array_allowance(const nb_memo *memo, const nb_writer *writer) {
    uint64_t positions = NB_LOAD(writer->positions);
    if (!memo->bounds) return ARRAY_BYTES + ARRAY_BYTES_EACH * positions;
    size_t share = memo->arena.context->budget / 2;
    return (share < BOUNDED_ARRAY_BYTES ? share : BOUNDED_ARRAY_BYTES) +
           BOUNDED_ARRAY_BYTES_EACH * positions;
}

static bool add_page(nb_memo *memo, const nb_writer *writer, uint64_t number) {
    uint64_t most = array_allowance(memo, writer);
    return number >> NB_PAGE_BITS < most &&
           nb_dense_add_page(&memo->dense, &memo->arena, number, most);
}

/* Settles which shape is numbered, unless that has been done, and returns it. */
static inline uint8_t numbered_shape(nb_memo *memo, unsigned wanted) {
    uint8_t none = 0;
    if (NB_LOAD(memo->numbered_shape) == 0)
        atomic_compare_exchange_strong(&memo->numbered_shape, &none,
                                       wanted == PAIR ? PAIR : NIMBER_SHAPE_INTEGER);
    return NB_LOAD(memo->numbered_shape);
}

static unsigned cost_of(uint64_t work) {
    return work >> 31 ? 31 : 63 - (unsigned)__builtin_clzll(2 * work + 1);
}

__attribute__((noinline)) static nb_put_result put(nb_memo *memo, nb_writer *writer,
                                                   const nimber_words *key, const uint8_t *buffer,
                                                   uint64_t fact, uint64_t work) {
    uint64_t number;
    uint8_t shape = numbered_shape(memo, key->shape);
    if (number_of(memo->bounds, shape, key, &number) &&
        (nb_dense_page(&memo->dense, number) || add_page(memo, writer, number))) {
        nb_array_view view = nb_dense_view(&memo->dense);
        bool is_new = !nb_page_get(view.palette, nb_array_page(&view, number), number) &&
                      !get_hashed(memo, home_of(memo, key), key);
        if (!nb_dense_put(&memo->dense, &memo->arena, number, fact)) return NB_REFUSED;
        return is_new ? NB_ADDED : NB_UPDATED;
    }
    if (!NB_LOAD(memo->has_hashed)) NB_STORE(memo->has_hashed, true);
    unsigned cost = cost_of(work);
    if (key->shape == NB_SHAPE_LONG) {
        nb_sought sought = sought_by_bytes(key, buffer);
        return put_long(memo, writer, &sought, fact, cost);
    }
    if (fact >= NB_LARGE_FACT) return put_large_fact(memo, writer, key, fact, cost);
    bool was_large = NB_LOAD(memo->large_facts.directory) && get_large_fact(memo, key) != 0;
    nb_put_result result = put_entry(memo, writer, key, fact, cost);
    return was_large && result == NB_ADDED ? NB_UPDATED : result;
}

static inline bool may_get_page(const nb_memo *memo, const nb_writer *writer,
                                const nimber_words *key) {
    if (memo->bounds || key->shape == PAIR) return true;
    return key->shape == NIMBER_SHAPE_INTEGER &&
           key->word[0] >> NB_PAGE_BITS < array_allowance(memo, writer);
}

/* Threads that share a writer may lose a count, which only statistics show. */
static void add_to(_Atomic uint64_t *counter, uint64_t more) {
    NB_STORE(*counter, NB_LOAD(*counter) + more);
}

nimber_status nb_memo_put(nb_memo *memo, const nimber_words *key, const uint8_t *buffer,
                          uint64_t fact, uint64_t work, unsigned thread) {
    nb_writer *writer = &memo->writers[thread % WRITERS];
    bool is_plain = fact < NB_LARGE_FACT && !may_get_page(memo, writer, key) &&
                    only_table_for(memo, key, &(uint64_t){0});
    nb_put_result result = is_plain ? put_entry(memo, writer, key, fact, cost_of(work))
                                    : put(memo, writer, key, buffer, fact, work);
    if (result == NB_REFUSED && !memo->arena.is_forgetful) return NIMBER_LIMIT;
    if (result != NB_UPDATED)
        add_to(result == NB_ADDED ? &writer->positions : &writer->forgotten, 1);
    return NIMBER_OK;
}

nimber_status nb_memo_set(nb_memo *memo, nimber_bytes key, uint64_t fact) {
    nimber_words packed = nb_pack(memo->layout, key);
    return nb_memo_put(memo, &packed, key.data, fact, UINT16_MAX, 0);
}

/* --- For the array search ------------------------------------------------------------------- */

bool nb_memo_numbers(nb_memo *memo, unsigned shape) {
    return numbered_shape(memo, shape) == shape;
}

nb_array_view nb_memo_view(const nb_memo *memo) {
    nb_array_view view = nb_dense_view(&memo->dense);
    view.lacks_some = NB_LOAD(memo->has_hashed);
    return view;
}

void nb_memo_count(nb_memo *memo, uint64_t added, unsigned thread) {
    add_to(&memo->writers[thread % WRITERS].positions, added);
}
