#include "games/pool/records.h"

#include "base/buffer.h"
#include "nimber/store.h"

#define PICKS_TOPIC "picks"
#define OUTCOME_TOPIC "pool outcome"
#define VALUE_TOPIC "pool value"

static nimber_status set_fact(nb_pool *pool, nb_memo **memo, nimber_bytes key, uint64_t fact) {
    if (!*memo) *memo = nb_memo_new(pool->context, NULL, false);
    return *memo ? nb_memo_set(*memo, key, fact) : NIMBER_LIMIT;
}

/* --- The winning picks of packings ------------------------------------------------------------ */

typedef struct encoded {
    size_t size;
    uint8_t data[(NB_MOST_PICKS + 4) * NB_INTEGER_BYTES];
} encoded;

/* Appends the array of all the items, or of those that win. Each copy is listed. */
static nimber_bytes append_items(encoded *out, const nb_pool_problem *packing, bool all) {
    const nb_stock *kinds = packing->supply.kinds;
    size_t count = 0;
    for (size_t kind = 0; kind < packing->supply.count; kind++)
        if (all || packing->values[kind] == 0) count += kinds[kind].copies;
    NB_ASSERT(count <= NB_MOST_PICKS);
    out->size += nb_encode_array_head(out->data + out->size, count);
    for (size_t kind = 0; kind < packing->supply.count; kind++) {
        if (!all && packing->values[kind] != 0) continue;
        for (uint64_t copy = 0; copy < kinds[kind].copies; copy++)
            out->size += nb_encode_integer(out->data + out->size, (int64_t)kinds[kind].item);
    }
    return (nimber_bytes){out->data, out->size};
}

static nimber_bytes key_of(encoded *out, const nb_pool_problem *packing) {
    out->size = nb_encode_array_head(out->data, 3);
    out->data[out->size++] = packing->misere ? NB_TAG_TRUE : NB_TAG_FALSE;
    out->size += nb_encode_integer(out->data + out->size, (int64_t)packing->room);
    return append_items(out, packing, true);
}

bool nb_picks_find(const nb_pool *pool, nb_pool_problem *packing) {
    if (!pool->picks || packing->supply.count == 0) return false;
    encoded key;
    uint64_t place = nb_memo_find(pool->picks, key_of(&key, packing));
    if (place == 0) return false;
    const bool *wins = (const bool *)pool->winners.data + place - 1;
    for (size_t kind = 0; kind < packing->supply.count; kind++) {
        packing->values[kind] = *wins ? 0 : NIMBER_OTHER_VALUE;
        wins += packing->supply.kinds[kind].copies;
    }
    return true;
}

/* Appends whether each item wins. False unless the winners are some of the items, in their order.
 */
static bool read_winners(nimber_bytes key, nimber_bytes winners, nimber_buffer *wins) {
    static const nimber_type head[] = {NIMBER_ARRAY, NIMBER_BOOLEAN, NIMBER_INTEGER, NIMBER_ARRAY};
    nimber_token token;
    for (size_t i = 0; i < sizeof head / sizeof *head; i++)
        if (!nimber_read(&key, &token) || token.type != head[i]) return false;
    if (!nimber_read(&winners, &token) || token.type != NIMBER_ARRAY) return false;
    for (int64_t item, winner; nb_read_integer(&key, &item);) {
        nimber_bytes rest = winners;
        bool is_winner = nb_read_integer(&rest, &winner) && winner == item;
        if (is_winner) winners = rest;
        nimber_buffer_append(wins, &is_winner, sizeof is_winner);
    }
    return key.size == 0 && winners.size == 0;
}

static nimber_status keep_picks(nb_pool *pool, const nimber_record *record, nimber_call *call) {
    size_t start = pool->winners.size;
    pool->winners.status = NIMBER_OK;
    if (!read_winners(record->key, record->value, &pool->winners))
        return nimber_fail(call, NIMBER_STORAGE, "the stored picks of a pool are malformed");
    NB_TRY(pool->winners.status);
    return set_fact(pool, &pool->picks, record->key, start + 1);
}

nimber_status nb_picks_add(nb_pool *pool, const nb_pool_problem *packing) {
    encoded key, value;
    value.size = 0;
    nimber_record record = {PICKS_TOPIC, key_of(&key, packing),
                            append_items(&value, packing, false)};
    NB_TRY(keep_picks(pool, &record, packing->call));
    return nimber_is_saving(packing->call) ? nimber_save(packing->call, &record) : NIMBER_OK;
}

/* --- The values of positions ------------------------------------------------------------------ */

/* A memo has no fact 0. This wraps the two special values round to 1 and 2. */
enum { FACT_OFFSET = 3 };

bool nb_known_find(const nb_pool *pool, bool misere, nimber_bytes key, uint64_t *value) {
    uint64_t fact = nb_memo_find(pool->known[misere], key);
    *value = fact - FACT_OFFSET;
    return fact != 0;
}

static nimber_status remember(nb_pool *pool, bool misere, nimber_bytes key, uint64_t value) {
    if (value == NIMBER_OTHER_VALUE && nb_memo_find(pool->known[misere], key)) return NIMBER_OK;
    return set_fact(pool, &pool->known[misere], key, value + FACT_OFFSET);
}

/* A key that forgets some picks has no state of its own, and so cannot be saved. */
static nimber_status save_under_state(nb_pool *pool, bool misere, nimber_bytes key,
                                      nimber_record record, nimber_call *call) {
    nimber_buffer position = {pool->context}, key_again = {pool->context};
    nimber_write_array(&position, 2);
    nimber_write_boolean(&position, misere);
    size_t start = position.size;
    nb_pool_state_of_key(pool, key, &position);
    nimber_status status = position.status;
    if (status == NIMBER_OK)
        status = nb_pool_key_of_state(
            pool, (nimber_bytes){position.data + start, position.size - start}, call, &key_again);
    record.key = nb_buffer_bytes(&position);
    if (status == NIMBER_OK && nb_bytes_equal(nb_buffer_bytes(&key_again), key))
        status = nimber_save(call, &record);
    nimber_buffer_free(&position);
    nimber_buffer_free(&key_again);
    return status;
}

static nimber_status save(nb_pool *pool, bool misere, nimber_bytes key, uint64_t value,
                          nimber_call *call) {
    const char *topic = OUTCOME_TOPIC;
    int64_t stored = NIMBER_LOSS;
    if (value == NIMBER_DRAWN_VALUE) {
        stored = NIMBER_DRAW;
    } else if (value == NIMBER_OTHER_VALUE) {
        stored = NIMBER_WIN;
    } else if (value > 0) {
        topic = VALUE_TOPIC;
        stored = (int64_t)value;
    }
    uint8_t bytes[NB_INTEGER_BYTES];
    nimber_record record = {.topic = topic, .value = {bytes, nb_encode_integer(bytes, stored)}};
    return save_under_state(pool, misere, key, record, call);
}

nimber_status nb_known_add(nb_pool *pool, bool misere, nimber_bytes key, uint64_t value,
                           nimber_call *call) {
    NB_TRY(remember(pool, misere, key, value));
    return nimber_is_saving(call) ? save(pool, misere, key, value, call) : NIMBER_OK;
}

static bool read_value(const nb_pool *pool, const nimber_record *record, uint64_t *value) {
    static const uint64_t of_outcome[] = {0, NIMBER_DRAWN_VALUE, NIMBER_OTHER_VALUE};
    nimber_bytes rest = record->value;
    int64_t stored;
    if (!nb_read_integer(&rest, &stored) || stored < 0) return false;
    *value = (uint64_t)stored;
    if (strcmp(record->topic, VALUE_TOPIC) == 0) return stored > 0 && *value <= pool->count;
    if (stored > NIMBER_WIN || (stored == NIMBER_DRAW && !nb_spec_has_result(&pool->spec)))
        return false;
    *value = of_outcome[stored];
    return true;
}

static nimber_status restore_value(nb_pool *pool, const nimber_record *record, nimber_call *call) {
    nimber_bytes state = record->key;
    nimber_token pair, misere;
    uint64_t value;
    if (!nimber_read(&state, &pair) || pair.type != NIMBER_ARRAY || pair.number != 2 ||
        !nimber_read(&state, &misere) || misere.type != NIMBER_BOOLEAN ||
        !read_value(pool, record, &value))
        return nimber_fail(call, NIMBER_STORAGE, "a stored value of a pool is malformed");
    nimber_buffer key = {pool->context};
    nimber_status status = nb_pool_key_of_state(pool, state, call, &key);
    if (status == NIMBER_OK)
        status = remember(pool, misere.number != 0, nb_buffer_bytes(&key), value);
    nimber_buffer_free(&key);
    return status;
}

/* --- Both ------------------------------------------------------------------------------------- */

nimber_status nb_records_restore(void *self, const nimber_record *record, nimber_call *call) {
    if (strcmp(record->topic, PICKS_TOPIC) == 0) return keep_picks(self, record, call);
    if (strcmp(record->topic, OUTCOME_TOPIC) == 0 || strcmp(record->topic, VALUE_TOPIC) == 0)
        return restore_value(self, record, call);
    return NIMBER_OK;
}

void nb_records_forget(nb_pool *pool) {
    nb_memo_free(pool->picks);
    nb_memo_free(pool->known[false]);
    nb_memo_free(pool->known[true]);
    pool->picks = pool->known[false] = pool->known[true] = NULL;
    nimber_buffer_free(&pool->winners);
}
