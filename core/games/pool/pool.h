/* A pool's description: what its rules and shortcuts get as `self`. */
#ifndef NB_POOL_POOL_H
#define NB_POOL_POOL_H

#include "base/assert.h"
#include "base/context.h"
#include "memo/memo.h"
#include "nimber/pool.h"

/* Equal items are one kind. Kinds are numbered in ascending order of their items. Where each player
   has a pool, every item makes two kinds: the first player's is even, and the second's odd. */
typedef struct nb_stock {
    uint64_t item, copies;
} nb_stock;

/* Sums and products stick at UINT64_MAX, which is past every room and target. */
static inline uint64_t nb_capped_sum(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

static inline uint64_t nb_capped_product(uint64_t a, uint64_t b) {
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static inline uint64_t nb_least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline unsigned nb_lowest(uint64_t set) {
    return (unsigned)__builtin_ctzll(set);
}

/* Ascending order of uint64_t, for qsort. */
static inline int nb_compare_amounts(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

typedef struct nb_pool {
    nimber_context *context;
    uint64_t target; /* UINT64_MAX in a variant that has none */
    bool exact;
    bool is_endless;       /* every kind has unlimited copies */
    bool is_variant;       /* it has rules, or owners */
    bool keeps_last;       /* a rule sees the last pick, so that is part of a position */
    unsigned owner_bit;    /* 1 if kinds have owners, and else 0 */
    nimber_pool_spec spec; /* for its rules; the items are not kept */
    nb_memo *answers;      /* of `allow` and `result`; null if it has neither */

    size_t count; /* of kinds */
    /* Both arrays are of one player's kinds, and are null for the items 1, 2, 3 and so on. */
    nb_stock *kinds;
    uint32_t *order; /* the kinds in the order of the moves */
    size_t capacity; /* of both arrays */
    uint64_t copies; /* of the kind that has most */
    uint64_t unit;   /* the greatest common divisor of the items */

    const struct nb_kernel *kernel; /* null for the best that the processor has */

    /* What has been worked out. Each pair is for normal play and for misère play. */
    nb_memo *picks; /* from a packing to where its winning picks start in `winners` */
    nimber_buffer winners;
    nb_memo *known[2];
    struct nb_sequence *sequences[2];
} nb_pool;

static inline bool nb_pool_is_variant(const nb_pool *pool) {
    return pool->is_variant;
}

static inline bool nb_spec_has_allow(const nimber_pool_spec *spec) {
    return spec->allow || spec->allow_pick;
}

static inline bool nb_spec_has_result(const nimber_pool_spec *spec) {
    return spec->result || spec->result_after;
}

static inline bool nb_spec_has_rules(const nimber_pool_spec *spec) {
    return nb_spec_has_allow(spec) || nb_spec_has_result(spec);
}

/* Whether two picks that make the same total may fare differently. */
static inline bool nb_pool_sees_picks(const nb_pool *pool) {
    return pool->spec.allow_pick || pool->spec.result_after || pool->owner_bit;
}

/* Whether the last pick bears on which picks are legal. */
static inline bool nb_pool_allows_by_last(const nb_pool *pool) {
    return pool->spec.allow_pick && !pool->spec.ignores_last;
}

/* Whether the kind belongs to the player who moves after so many picks. */
static inline bool nb_pool_is_movers(const nb_pool *pool, size_t kind, uint64_t taken) {
    return ((kind ^ taken) & pool->owner_bit) == 0;
}

static inline nb_stock nb_pool_kind(const nb_pool *pool, size_t kind) {
    kind >>= pool->owner_bit;
    return pool->kinds ? pool->kinds[kind] : (nb_stock){kind + 1, pool->copies};
}

/* How many kinds have an item of at most `most`. */
size_t nb_pool_kinds_up_to(const nb_pool *pool, uint64_t most);

/* The kind of an item that is picked after so many others, or pool->count if there is none. */
size_t nb_pool_find(const nb_pool *pool, int64_t item, uint64_t taken);

/* Whether the pool can never reach a target that it must. */
bool nb_pool_is_drawn(const nb_pool *pool);

/* Checks the spec, and fills in a pool that has only its context. The caller
   frees what the pool has, whatever the status. */
nimber_status nb_pool_describe(nb_pool *pool, const nimber_pool_spec *spec);

#endif
