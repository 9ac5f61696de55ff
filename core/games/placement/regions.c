#include "games/placement/regions.h"

#include <string.h>

enum { COST_SHIFT = NB_COUPLES + 1, MOST_COST = 63, LOCKED = 1 << (NB_HASH_SHIFT - 1) };
enum { LINE = 64, MOST_COPIED = 1 << 30, FEWEST_BUCKETS = 4, BYTES_PER_PIECE = 1 << 16 };

static unsigned cost_in(uint64_t head) {
    return head >> COST_SHIFT & MOST_COST;
}

static uint64_t read_head(nb_head *head) {
    return atomic_load_explicit(head, memory_order_relaxed);
}

static uint64_t *region_at(const nb_regions *memo, nb_head *bucket, size_t way) {
    return (uint64_t *)(void *)(bucket + NB_WAYS) + way * memo->words;
}

static void copy_region(const nb_regions *memo, uint64_t *to, const uint64_t *from) {
    for (size_t i = 0; i < memo->words; i++) to[i] = from[i];
}

/* Returns the head as it was. Storing any head unlocks it. */
static uint64_t lock(nb_head *head) {
    for (;;) {
        uint64_t seen = read_head(head);
        if (seen & LOCKED)
            nb_yield();
        else if (atomic_compare_exchange_weak_explicit(head, &seen, seen | LOCKED,
                                                       memory_order_acquire, memory_order_relaxed))
            return seen;
    }
}

static bool holds(uint64_t head, uint64_t hash) {
    return head >> NB_HASH_SHIFT == hash && cost_in(head) > 0;
}

bool nb_regions_find(nb_regions *memo, uint64_t hash, uint64_t *region, nb_fact *fact) {
    nb_head *bucket = nb_regions_bucket(memo, hash);
    for (size_t way = 0; way < NB_WAYS; way++) {
        if (!holds(read_head(&bucket[way]), hash)) continue;
        uint64_t head = lock(&bucket[way]);
        copy_region(memo, region, region_at(memo, bucket, way));
        atomic_store_explicit(&bucket[way], head, memory_order_release);
        *fact = head & NB_FACT_MASK;
        return holds(head, hash);
    }
    return false;
}

static size_t choose_way(nb_head *bucket, uint64_t hash) {
    size_t cheapest = 0;
    unsigned least = MOST_COST;
    for (size_t way = 0; way < NB_WAYS; way++) {
        uint64_t head = read_head(&bucket[way]);
        if (holds(head, hash)) return way;
        cheapest = cost_in(head) < least ? way : cheapest;
        least = cost_in(head) < least ? cost_in(head) : least;
    }
    return cheapest;
}

bool nb_regions_put(nb_regions *memo, uint64_t hash, const uint64_t *region, nb_fact fact,
                    uint64_t positions) {
    nb_head *bucket = nb_regions_bucket(memo, hash);
    size_t way = choose_way(bucket, hash);
    uint64_t *held = region_at(memo, bucket, way), before = lock(&bucket[way]);
    unsigned cost = 64 - (unsigned)__builtin_clzll(2 * positions + 1);
    bool is_same = holds(before, hash);
    for (size_t i = 0; i < memo->words; i++) is_same = is_same && held[i] == region[i];
    if (is_same) {
        fact = nb_grundy_joined(fact, before & NB_FACT_MASK);
        if (cost < cost_in(before)) cost = cost_in(before);
    }
    copy_region(memo, held, region);
    atomic_store_explicit(&bucket[way], hash << NB_HASH_SHIFT | cost << COST_SHIFT | fact,
                          memory_order_release);
    return cost_in(before) == 0;
}

static size_t bytes_of(const nb_regions *memo, size_t buckets) {
    return buckets * NB_WAYS * (1 + memo->words) * sizeof(uint64_t);
}

static size_t offset_of_heads(const uint8_t *block) {
    return -(uintptr_t)block % LINE;
}

static void use_block(nb_regions *memo, uint8_t *block, size_t size) {
    memo->block = block;
    memo->block_size = size;
    memo->heads = (nb_head *)(void *)(block + offset_of_heads(block));
}

static size_t next_block_size(const nb_regions *memo) {
    return bytes_of(memo, 2 * memo->buckets) + LINE;
}

static void drop_next_block(nb_regions *memo) {
    nimber_free(memo->context, memo->next_block, next_block_size(memo));
    memo->next_block = NULL;
    memo->copied = 0;
}

/* In place, so that the memo may take more than half of what there is. */
static bool resize_block(nb_regions *memo, size_t buckets) {
    size_t size = bytes_of(memo, buckets) + LINE, old_offset = offset_of_heads(memo->block);
    uint8_t *block = nimber_resize(memo->context, memo->block, memo->block_size, size);
    if (!block) return false;
    if (!memo->context->is_in_short_step) nb_prefer_large_pages(block, size);
    if (offset_of_heads(block) != old_offset)
        memmove(block + offset_of_heads(block), block + old_offset, bytes_of(memo, memo->buckets));
    use_block(memo, block, size);
    return true;
}

static void move_entry(nb_regions *memo, nb_head *from, size_t way, nb_head *to, size_t place) {
    atomic_store_explicit(&to[place], read_head(&from[way]), memory_order_relaxed);
    copy_region(memo, region_at(memo, to, place), region_at(memo, from, way));
    atomic_store_explicit(&from[way], 0, memory_order_relaxed);
}

static void split_bucket(nb_regions *memo, nb_head *low, nb_head *high, size_t half) {
    for (size_t way = 0; way < NB_WAYS; way++)
        if (read_head(&low[way]) >> NB_HASH_SHIFT & half) move_entry(memo, low, way, high, way);
}

static void spread_out(nb_regions *memo, size_t buckets) {
    size_t half = memo->buckets;
    memset((uint8_t *)memo->heads + bytes_of(memo, half), 0, bytes_of(memo, buckets - half));
    memo->buckets = buckets;
    for (size_t index = 0; index < half; index++)
        split_bucket(memo, nb_regions_bucket(memo, index), nb_regions_bucket(memo, index + half),
                     half);
}

nimber_status nb_regions_make_room(nb_regions *memo) {
    if (!nb_regions_is_crowded(memo)) return NIMBER_OK;
    drop_next_block(memo);
    size_t buckets = memo->buckets > 0 ? 2 * memo->buckets : FEWEST_BUCKETS;
    size_t more = bytes_of(memo, memo->buckets), left = nb_memory_left(memo->context);
    /* The search's own stacks, and the answer, need room too. */
    if (more > left - left / 8) return NIMBER_OK;
    if (resize_block(memo, buckets)) spread_out(memo, buckets);
    return memo->buckets > 0 ? NIMBER_OK : NIMBER_LIMIT;
}

static void copy_piece(nb_regions *memo) {
    uint8_t *heads = memo->next_block + offset_of_heads(memo->next_block);
    size_t size = bytes_of(memo, 1);
    for (size_t done = 0; done < BYTES_PER_PIECE && memo->copied < memo->buckets; done += size) {
        size_t index = memo->copied++;
        void *low = memcpy(heads + index * size, (void *)nb_regions_bucket(memo, index), size);
        void *high = memset(heads + (index + memo->buckets) * size, 0, size);
        split_bucket(memo, low, high, memo->buckets);
    }
}

/* Fresh memory can have large pages from the start. A fact that is put into a bucket after that
   was copied is forgotten. */
nimber_status nb_regions_grow(nb_regions *memo, nb_query *query) {
    size_t size = next_block_size(memo), left = nb_memory_left(memo->context);
    if (!memo->next_block && memo->buckets > 0 && nb_regions_is_crowded(memo) &&
        size < MOST_COPIED && size < left - left / 8) {
        memo->next_block = nimber_try_resize(memo->context, NULL, 0, size);
        if (memo->next_block && !memo->context->is_in_short_step)
            nb_prefer_large_pages(memo->next_block, size);
    }
    if (!memo->next_block) return nb_regions_make_room(memo);
    for (copy_piece(memo); memo->copied < memo->buckets; copy_piece(memo)) {
        NB_TRY(nb_check(query));
        if (query->pause_due) return NIMBER_PAUSED;
    }
    nimber_free(memo->context, memo->block, memo->block_size);
    use_block(memo, memo->next_block, size);
    memo->next_block = NULL;
    memo->copied = 0;
    memo->buckets *= 2;
    return NIMBER_OK;
}

static void fold_bucket(nb_regions *memo, nb_head *high, nb_head *low) {
    for (size_t way = 0; way < NB_WAYS; way++) {
        uint64_t head = read_head(&high[way]);
        if (cost_in(head) == 0) continue;
        size_t place = choose_way(low, head >> NB_HASH_SHIFT);
        unsigned rival = cost_in(read_head(&low[place]));
        if (rival < cost_in(head)) move_entry(memo, high, way, low, place);
        if (rival > 0 && memo->entries > 0) memo->entries--;
    }
}

bool nb_regions_halve(nb_regions *memo) {
    drop_next_block(memo);
    if (memo->buckets <= FEWEST_BUCKETS) return false;
    size_t half = memo->buckets / 2;
    for (size_t index = 0; index < half; index++)
        fold_bucket(memo, nb_regions_bucket(memo, index + half), nb_regions_bucket(memo, index));
    memo->buckets = half;
    return resize_block(memo, half);
}

void nb_regions_clear(nb_regions *memo) {
    drop_next_block(memo);
    nimber_free(memo->context, memo->block, memo->block_size);
    memo->block = NULL;
    memo->heads = NULL;
    memo->entries = memo->buckets = memo->block_size = 0;
}
