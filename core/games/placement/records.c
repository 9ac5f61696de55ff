#include "games/placement/records.h"

#include "base/codec.h"
#include "games/placement/keys.h"
#include "nimber/store.h"

static const char VALUE_TOPIC[] = "region", NOT_TOPIC[] = "region not";
static const uint8_t TRUE_STATE[] = {NB_TAG_TRUE};

static nimber_status save_record(const nimber_call *call, const nb_board *board,
                                 const uint64_t *region, unsigned value, bool has_it) {
    uint8_t number[NB_INTEGER_BYTES];
    nimber_buffer key = {.context = board->context};
    if (!has_it) nimber_write_array(&key, 2);
    nb_write_cells(board, region, &key);
    if (!has_it) nimber_write_integer(&key, value);
    nimber_record record = {NOT_TOPIC, nb_buffer_bytes(&key), {TRUE_STATE, sizeof TRUE_STATE}};
    if (has_it)
        record =
            (nimber_record){VALUE_TOPIC, record.key, {number, nb_encode_integer(number, value)}};
    nimber_status status = key.status == NIMBER_OK ? nimber_save(call, &record) : key.status;
    nimber_buffer_free(&key);
    return status;
}

nimber_status nb_save_region(const nimber_call *call, const nb_board *board, const uint64_t *region,
                             nb_fact fact) {
    if (!nimber_is_saving(call)) return NIMBER_OK;
    if (nb_is_exact(fact)) return save_record(call, board, region, nb_value_of(fact), true);
    for (unsigned value = 0; value < NB_COUPLES; value++)
        if (fact & nb_anything_but(value)) NB_TRY(save_record(call, board, region, value, false));
    return NIMBER_OK;
}

bool nb_read_region(const nb_board *board, const nimber_record *record, uint64_t *region,
                    nb_fact *fact) {
    nimber_bytes key = record->key;
    nimber_token pair;
    int64_t value;
    *fact = 0;
    if (strcmp(record->topic, VALUE_TOPIC) == 0) {
        if (!nb_read_cells(board, &key, region) || !nb_state_integer(record->value, &value) ||
            value < 0 || (size_t)value > nb_count_cells(board, region))
            return false;
        *fact = nb_exactly((uint64_t)value);
    } else if (strcmp(record->topic, NOT_TOPIC) == 0) {
        if (!nimber_read(&key, &pair) || pair.type != NIMBER_ARRAY || pair.number != 2 ||
            !nb_read_cells(board, &key, region) || !nb_state_integer(key, &value) || value < 0 ||
            !nb_bytes_equal(record->value, (nimber_bytes){TRUE_STATE, sizeof TRUE_STATE}))
            return false;
        if (value < NB_COUPLES) *fact = nb_anything_but(value);
    }
    return true;
}
