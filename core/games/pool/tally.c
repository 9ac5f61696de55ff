#include "games/pool/tally.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "nimber/state.h"

static bool uses_mask(const nb_pool *pool) {
    return pool->copies == 1 && pool->count <= NB_FEW_PICKS;
}

static uint64_t read_number(const uint8_t **at) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) return number;
    }
}

static uint8_t *write_number(uint8_t *at, uint64_t number) {
    for (; number >= 0x80; number >>= 7) *at++ = (uint8_t)(number | 0x80);
    *at++ = (uint8_t)number;
    return at;
}

typedef struct key_writer {
    bool has_copies;
    uint8_t *start, *at;
    uint64_t mask;
    size_t last_kind;
} key_writer;

static inline uint64_t distance_after(const nb_tally *tally, uint64_t item) {
    return item < tally->distance ? tally->distance - item : 0;
}

/* For the position after a pick of `item`, or with 0 for the tally's own. `last` is as a tally's.
 */
static inline key_writer begin_key(const nb_tally *tally, uint64_t item, size_t last) {
    uint8_t *at = tally->key;
    if (tally->pool->keeps_last && last > 0) at = write_number(write_number(at, 0), last);
    if (nb_pool_is_variant(tally->pool))
        at = write_number(write_number(at, nb_capped_sum(tally->total, item)),
                          tally->taken + (item > 0));
    else
        at = write_number(at, distance_after(tally, item));
    return (key_writer){.has_copies = tally->pool->copies > 1, .start = tally->key, .at = at};
}

static inline void write_picks(key_writer *writer, nb_picks picks) {
    writer->at = write_number(writer->at, picks.kind - writer->last_kind);
    if (writer->has_copies) writer->at = write_number(writer->at, picks.count);
    writer->last_kind = picks.kind;
}

static inline nimber_bytes end_key(key_writer *writer) {
    for (; writer->mask; writer->mask >>= 8) *writer->at++ = (uint8_t)writer->mask;
    return (nimber_bytes){writer->start, (size_t)(writer->at - writer->start)};
}

static nimber_status begin_tally(const nb_pool *pool, size_t most_kinds, nb_tally *tally) {
    tally->pool = pool;
    tally->distance = pool->target;
    tally->total = tally->taken = tally->mask = 0;
    tally->last = tally->count = tally->heap_size = 0;
    tally->picks = tally->few_picks;
    tally->key = tally->short_key;
    if (most_kinds > pool->count) most_kinds = pool->count;
    if (most_kinds <= NB_FEW_PICKS) return NIMBER_OK;
    tally->heap_size = most_kinds * sizeof(nb_picks) + (2 * most_kinds + 4) * NB_NUMBER_BYTES;
    tally->picks = nb_allocate(pool->context, tally->heap_size);
    if (!tally->picks) return NIMBER_LIMIT;
    tally->key = (uint8_t *)(tally->picks + most_kinds);
    return NIMBER_OK;
}

void nb_tally_free(nb_tally *tally) {
    if (tally->heap_size) nimber_free(tally->pool->context, tally->picks, tally->heap_size);
}

/* A kind runs out if some line of play wants one more of it than are left. */
static inline nb_picks picks_of(const nb_pool *pool, size_t kind, uint64_t count) {
    nb_stock stock = nb_pool_kind(pool, kind);
    if (stock.copies >= NIMBER_POOL_UNLIMITED) return (nb_picks){kind, count, UINT64_MAX};
    uint64_t supply = nb_capped_product(stock.copies - count, stock.item);
    return (nb_picks){kind, count, nb_capped_sum(supply, pool->exact ? stock.item : 1) - 1};
}

nimber_status nb_tally_read(const nb_pool *pool, nimber_bytes key, nb_tally *tally) {
    NB_TRY(begin_tally(pool, key.size, tally));
    const uint8_t *at = key.data, *end = key.data + key.size;
    if (nb_pool_is_variant(pool)) {
        tally->total = read_number(&at);
        tally->taken = read_number(&at);
        if (tally->total == 0 && tally->taken > 0) {
            tally->last = (size_t)tally->taken;
            tally->total = read_number(&at);
            tally->taken = read_number(&at);
        }
        tally->distance = distance_after(tally, tally->total);
    } else {
        tally->distance = read_number(&at);
    }
    if (uses_mask(pool)) {
        for (unsigned first = 0; at < end; first += 8)
            tally->mask |= (uint64_t)*at++ << first % NB_FEW_PICKS;
        for (uint64_t bits = tally->mask; bits; bits &= bits - 1)
            tally->picks[tally->count++] = (nb_picks){nb_lowest(bits), 1};
    }
    for (size_t kind = 0; at < end;) {
        kind += read_number(&at);
        tally->picks[tally->count++] =
            picks_of(pool, kind, pool->copies > 1 ? read_number(&at) : 1);
    }
    return NIMBER_OK;
}

uint64_t nb_tally_left(const nb_tally *tally, size_t kind) {
    if (uses_mask(tally->pool)) return ~tally->mask >> kind & 1;
    uint64_t copies = nb_pool_kind(tally->pool, kind).copies;
    for (size_t low = 0, high = tally->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (tally->picks[middle].kind == kind) return copies - tally->picks[middle].count;
        if (tally->picks[middle].kind < kind)
            low = middle + 1;
        else
            high = middle;
    }
    return copies;
}

uint64_t nb_tally_largest(const nb_tally *tally, uint64_t skipped) {
    for (size_t kind = tally->pool->count; kind-- > 0;) {
        uint64_t left = nb_tally_left(tally, kind);
        if (left > skipped) return nb_pool_kind(tally->pool, kind).item;
        skipped -= left;
    }
    return 0;
}

uint64_t nb_tally_sum(const nb_tally *tally) {
    uint64_t sum = 0;
    for (const nb_picks *picks = tally->picks; picks < tally->picks + tally->count; picks++)
        sum = nb_capped_sum(
            sum, nb_capped_product(nb_pool_kind(tally->pool, picks->kind).item, picks->count));
    return sum;
}

/* Of the kinds in a mask, those that some line of play would pick again. */
static inline uint64_t kinds_that_run_out(const nb_pool *pool, uint64_t distance) {
    if (!pool->exact) return distance > 0 ? UINT64_MAX : 0;
    size_t kinds = nb_pool_kinds_up_to(pool, distance);
    return kinds < NB_FEW_PICKS ? (UINT64_C(1) << kinds) - 1 : UINT64_MAX;
}

static inline nimber_bytes key_after(nb_tally *tally, size_t kind, bool merged) {
    const nb_pool *pool = tally->pool;
    uint64_t item = nb_pool_kind(pool, kind).item;
    uint64_t distance = distance_after(tally, item);
    key_writer writer = begin_key(tally, item, kind + 1);
    if (uses_mask(pool)) {
        writer.mask = tally->mask | UINT64_C(1) << kind % NB_FEW_PICKS;
        if (merged) writer.mask &= kinds_that_run_out(pool, distance);
        return end_key(&writer);
    }
    bool placed = false;
    for (size_t i = 0; i < tally->count || !placed;) {
        nb_picks picks = {kind, 0};
        if (i < tally->count && (placed || tally->picks[i].kind <= kind)) picks = tally->picks[i++];
        if (picks.kind == kind) {
            picks = picks_of(pool, kind, picks.count + 1);
            placed = true;
        }
        if (!merged || picks.lasts_for < distance) write_picks(&writer, picks);
    }
    return end_key(&writer);
}

nimber_bytes nb_tally_after(nb_tally *tally, size_t kind) {
    return key_after(tally, kind, false);
}

nimber_bytes nb_tally_merged_after(nb_tally *tally, size_t kind) {
    return key_after(tally, kind, true);
}

static nimber_status reject_shape(nimber_call *call, const nb_pool *pool, nimber_bytes state) {
    nimber_buffer text = {pool->context};
    nimber_state_print(&text, state, 80);
    nimber_status status =
        nimber_fail(call, NIMBER_STATE,
                    "a pool's state is an array of the items taken, such as { 3, 7 }, not %s",
                    nimber_buffer_text(&text));
    nimber_buffer_free(&text);
    return status;
}

/* Fills `kinds` with the kind of each item in the state. */
static nimber_status read_kinds(const nb_pool *pool, nimber_bytes state, nimber_call *call,
                                nimber_buffer *kinds) {
    nimber_bytes rest = state;
    nimber_token token;
    if (!nimber_read(&rest, &token) || token.type != NIMBER_ARRAY)
        return reject_shape(call, pool, state);
    while (nimber_read(&rest, &token)) {
        if (token.type != NIMBER_INTEGER) return reject_shape(call, pool, state);
        uint64_t kind = nb_pool_find(pool, token.number, NB_COUNT(uint64_t, *kinds));
        if (kind == pool->count)
            return nimber_fail(call, NIMBER_STATE, "%" PRId64 " is not in the pool", token.number);
        nimber_buffer_append(kinds, &kind, sizeof kind);
    }
    return kinds->status;
}

static nimber_status count_picks(const uint64_t *kinds, size_t count, nimber_call *call,
                                 nb_tally *tally) {
    const nb_pool *pool = tally->pool;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && kinds[end] == kinds[first]) end++;
        nb_stock kind = nb_pool_kind(pool, kinds[first]);
        if (end - first > kind.copies)
            return nimber_fail(call, NIMBER_STATE,
                               "%" PRIu64 " is taken %zu times, but the pool has only %" PRIu64,
                               kind.item, end - first, kind.copies);
        tally->picks[tally->count++] = (nb_picks){kinds[first], end - first};
    }
    uint64_t total = nb_tally_sum(tally);
    if (pool->exact && total > pool->target)
        return nimber_fail(call, NIMBER_STATE, "the items taken pass the exact target of %" PRIu64,
                           pool->target);
    tally->distance = distance_after(tally, total);
    tally->total = total;
    tally->taken = count;
    return NIMBER_OK;
}

static nimber_status key_of_kinds(const nb_pool *pool, uint64_t *kinds, size_t count,
                                  nimber_call *call, nimber_buffer *key) {
    nb_tally tally;
    NB_TRY(begin_tally(pool, count, &tally));
    size_t last = count > 0 ? (size_t)kinds[count - 1] + 1 : 0;
    if (count > 0) qsort(kinds, count, sizeof *kinds, nb_compare_amounts);
    nimber_status status = count_picks(kinds, count, call, &tally);
    if (status == NIMBER_OK) {
        key_writer writer = begin_key(&tally, 0, last);
        for (size_t i = 0; i < tally.count; i++) {
            if (uses_mask(pool))
                writer.mask |= UINT64_C(1) << tally.picks[i].kind % NB_FEW_PICKS;
            else
                write_picks(&writer, tally.picks[i]);
        }
        nimber_bytes written = end_key(&writer);
        nimber_buffer_append(key, written.data, written.size);
        status = key->status;
    }
    nb_tally_free(&tally);
    return status;
}

nimber_status nb_pool_key_of_state(void *self, nimber_bytes state, nimber_call *call,
                                   nimber_buffer *key) {
    const nb_pool *pool = self;
    nimber_buffer kinds = {pool->context};
    nimber_status status = read_kinds(pool, state, call, &kinds);
    if (status == NIMBER_OK)
        status =
            key_of_kinds(pool, NB_ITEMS(uint64_t, kinds), NB_COUNT(uint64_t, kinds), call, key);
    nimber_buffer_free(&kinds);
    return status;
}

/* How far the picks of one owner have been listed. */
typedef struct hand {
    size_t owner, place;
    uint64_t listed; /* of the kind at that place */
} hand;

/* In ascending order, but for the last pick, which comes after the others. */
static size_t next_kind(const nb_tally *tally, hand *held) {
    for (; held->place < tally->count; held->place++, held->listed = 0) {
        nb_picks picks = tally->picks[held->place];
        if (nb_pool_is_movers(tally->pool, picks.kind, held->owner) &&
            held->listed++ < picks.count - (picks.kind + 1 == tally->last))
            return picks.kind;
    }
    NB_ASSERT(tally->last > 0);
    return tally->last - 1;
}

void nb_pool_state_of_key(void *self, nimber_bytes key, nimber_buffer *state) {
    nb_tally tally;
    nimber_status status = nb_tally_read(self, key, &tally);
    if (status != NIMBER_OK) {
        state->status = status;
        return;
    }
    unsigned owner_bit = tally.pool->owner_bit;
    uint64_t counts[2] = {0};
    for (size_t i = 0; i < tally.count; i++)
        counts[tally.picks[i].kind & owner_bit] += tally.picks[i].count;
    /* A key that forgets picks may have too few of one player's to alternate with the other's. */
    size_t length = (size_t)(owner_bit ? nb_least(2 * counts[0], 2 * counts[1] + 1) : counts[0]);
    hand hands[2] = {{.owner = 0}, {.owner = 1}};
    nimber_write_array(state, length);
    for (size_t i = 0; i < length; i++) {
        size_t kind = next_kind(&tally, &hands[i & owner_bit]);
        nimber_write_integer(state, (int64_t)nb_pool_kind(self, kind).item);
    }
    nb_tally_free(&tally);
}
