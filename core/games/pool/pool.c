#include "games/pool/pool.h"

#include <inttypes.h>
#include <stdlib.h>

size_t nb_pool_kinds_up_to(const nb_pool *pool, uint64_t most) {
    size_t low = 0, high = pool->count >> pool->owner_bit;
    if (!pool->kinds) return (size_t)nb_least(most, high) << pool->owner_bit;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (pool->kinds[middle].item <= most)
            low = middle + 1;
        else
            high = middle;
    }
    return low << pool->owner_bit;
}

size_t nb_pool_find(const nb_pool *pool, int64_t item, uint64_t taken) {
    size_t kinds = item > 0 ? nb_pool_kinds_up_to(pool, (uint64_t)item) : 0;
    if (kinds == 0 || nb_pool_kind(pool, kinds - 1).item != (uint64_t)item) return pool->count;
    return nb_pool_is_movers(pool, kinds - 1, taken) ? kinds - 1 : kinds - 2;
}

bool nb_pool_is_drawn(const nb_pool *pool) {
    if (pool->exact || nb_spec_has_rules(&pool->spec)) return false;
    uint64_t sum = 0;
    for (size_t kind = pool->count; kind-- > 0 && sum < pool->target;) {
        nb_stock next = nb_pool_kind(pool, kind);
        sum = nb_capped_sum(sum, nb_capped_product(next.item, next.copies));
    }
    return sum < pool->target;
}

static nimber_status check_spec(nimber_context *context, const nimber_pool_spec *spec) {
    bool has_rules = nb_spec_has_rules(spec);
    if ((spec->allow && spec->allow_pick) || (spec->result && spec->result_after))
        return nb_fail(context, NIMBER_ARGUMENT,
                       "a pool takes allow or allow_pick, and result or result_after, not both");
    if (spec->target == 0 && has_rules && spec->exact)
        return nb_fail(context, NIMBER_ARGUMENT, "an exact pool needs a target");
    if (spec->target < (has_rules ? 0 : 1))
        return nb_fail(context, NIMBER_ARGUMENT, "a pool's target must be at least 1, not %" PRId64,
                       spec->target);
    if (spec->copies < 0)
        return nb_fail(context, NIMBER_ARGUMENT, "a pool's copies must be at least 1, not %" PRId64,
                       spec->copies);
    if (spec->count > NIMBER_POOL_MAX_ITEMS)
        return nb_fail_limit(context, NIMBER_LIMIT_SIZE,
                             "a pool may have at most %d items, not %zu", NIMBER_POOL_MAX_ITEMS,
                             spec->count);
    for (size_t i = 0; spec->items && i < spec->count; i++)
        if (spec->items[i] < 1)
            return nb_fail(context, NIMBER_ARGUMENT,
                           "a pool's items must be positive, but item %zu is %" PRId64, i + 1,
                           spec->items[i]);
    return NIMBER_OK;
}

static void merge_equal_items(nb_pool *pool) {
    size_t count = 0;
    for (size_t i = 0; i < pool->count; i++) {
        if (count == 0 || pool->kinds[count - 1].item != pool->kinds[i].item) {
            pool->kinds[count++] = pool->kinds[i];
            continue;
        }
        nb_stock *kind = &pool->kinds[count - 1];
        kind->copies = nb_capped_sum(kind->copies, pool->kinds[i].copies);
        if (kind->copies > pool->copies) pool->copies = kind->copies;
    }
    pool->count = count;
}

static nimber_status order_kinds(nb_pool *pool, const nimber_pool_spec *spec) {
    bool *seen = nb_allocate_zeroed(pool->context, pool->count, sizeof *seen);
    if (!seen) return NIMBER_LIMIT;
    for (size_t i = 0, placed = 0; i < spec->count; i++) {
        size_t kind = nb_pool_find(pool, spec->items[i], 0);
        if (!seen[kind]) pool->order[placed++] = (uint32_t)kind;
        seen[kind] = true;
    }
    nimber_free(pool->context, seen, pool->count * sizeof *seen);
    return NIMBER_OK;
}

static uint64_t greatest_common_divisor(const nb_pool *pool) {
    uint64_t divisor = pool->kinds[0].item;
    for (size_t kind = 1; kind < pool->count && divisor != 1; kind++)
        for (uint64_t other = pool->kinds[kind].item, rest; other > 0; other = rest) {
            rest = divisor % other;
            divisor = other;
        }
    return divisor;
}

static nimber_status list_kinds(nb_pool *pool, const nimber_pool_spec *spec) {
    pool->capacity = spec->count;
    pool->kinds = nb_allocate(pool->context, pool->capacity * sizeof *pool->kinds);
    pool->order = nb_allocate(pool->context, pool->capacity * sizeof *pool->order);
    if (!pool->kinds || !pool->order) return NIMBER_LIMIT;
    for (size_t i = 0; i < spec->count; i++)
        pool->kinds[i] = (nb_stock){(uint64_t)spec->items[i], pool->copies};
    qsort(pool->kinds, pool->count, sizeof *pool->kinds, nb_compare_amounts);
    merge_equal_items(pool);
    pool->unit = greatest_common_divisor(pool);
    return order_kinds(pool, spec);
}

nimber_status nb_pool_describe(nb_pool *pool, const nimber_pool_spec *spec) {
    NB_TRY(check_spec(pool->context, spec));
    pool->target = spec->target ? (uint64_t)spec->target : UINT64_MAX;
    pool->exact = spec->exact;
    pool->is_endless = spec->copies == NIMBER_POOL_UNLIMITED;
    pool->count = spec->count;
    pool->copies = spec->copies ? (uint64_t)spec->copies : 1;
    pool->unit = 1;
    if (spec->items && spec->count) NB_TRY(list_kinds(pool, spec));
    pool->spec = *spec;
    pool->spec.items = NULL;
    /* Who owns an item makes no difference if it never runs out. */
    pool->owner_bit = spec->own && !pool->is_endless;
    pool->count <<= pool->owner_bit;
    pool->is_variant = nb_spec_has_rules(spec) || pool->owner_bit;
    pool->keeps_last = nb_pool_allows_by_last(pool) || spec->result_after;
    if (!spec->allow && !spec->result) return NIMBER_OK;
    pool->answers = nb_memo_new(pool->context, NULL, false);
    return pool->answers ? NIMBER_OK : NIMBER_LIMIT;
}
