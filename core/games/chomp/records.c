#include "games/chomp/records.h"

#include "base/codec.h"
#include "nimber/store.h"

static const char TOPIC[] = "bites";

/* In `kept`, each of these is followed by its bar's key and then its bites. */
typedef struct heading {
    uint64_t value;
    size_t key_size, bites_size;
} heading;

nimber_status nb_save_bites(const nimber_call *call, const nimber_question *question,
                            const nimber_buffer *bites) {
    if (!nimber_is_saving(call)) return NIMBER_OK;
    nimber_buffer out = {.context = bites->context};
    nimber_write_array(&out, 2);
    nimber_buffer_append(&out, question->parts[0].data, question->parts[0].size);
    nimber_write_integer(&out, (int64_t)question->value);
    size_t key_size = out.size;
    nimber_write_array(&out, 2 * NB_COUNT(nb_bite, *bites));
    for (size_t i = 0; i < NB_COUNT(nb_bite, *bites); i++) {
        nimber_write_integer(&out, NB_ITEMS(nb_bite, *bites)[i].row + 1);
        nimber_write_integer(&out, NB_ITEMS(nb_bite, *bites)[i].col + 1);
    }
    nimber_status status = out.status;
    if (status == NIMBER_OK)
        status = nimber_save(call, &(nimber_record){TOPIC,
                                                    {out.data, key_size},
                                                    {out.data + key_size, out.size - key_size}});
    nimber_buffer_free(&out);
    return status;
}

static bool read_bites(const nb_bar *bar, nimber_bytes value, nimber_buffer *bites) {
    nimber_token array;
    if (!nimber_read(&value, &array) || array.type != NIMBER_ARRAY) return false;
    for (int64_t row, col; value.size > 0;) {
        if (!nb_read_integer(&value, &row) || !nb_read_integer(&value, &col) || row < 1 ||
            (size_t)row > bar->rows || col < 1 + (row == 1) || col > bar->length[row - 1])
            return false;
        nimber_buffer_append(bites, &(nb_bite){(uint16_t)(row - 1), (uint16_t)(col - 1)},
                             sizeof(nb_bite));
    }
    return true;
}

static bool read_record(const nimber_record *record, nimber_buffer *kept) {
    nimber_bytes key = record->key;
    nimber_token pair;
    nb_bar bar;
    int64_t value;
    if (!nimber_read(&key, &pair) || pair.type != NIMBER_ARRAY || !nb_bar_read(&key, &bar) ||
        !nb_state_integer(key, &value) || value < 0)
        return false;
    size_t at = kept->size;
    heading head = {.value = (uint64_t)value};
    nimber_buffer_append(kept, &head, sizeof head);
    nb_bar_write(&bar, (nb_bite){(uint16_t)bar.rows, 0}, kept);
    head.key_size = kept->size - at - sizeof head;
    if (!read_bites(&bar, record->value, kept)) return false;
    head.bites_size = kept->size - at - sizeof head - head.key_size;
    if (kept->status == NIMBER_OK) memcpy(kept->data + at, &head, sizeof head);
    return true;
}

nimber_status nb_keep_bites(nimber_buffer *kept, const nimber_record *record, nimber_call *call) {
    if (strcmp(record->topic, TOPIC) != 0) return NIMBER_OK;
    size_t before = kept->size;
    nimber_status status =
        read_record(record, kept)
            ? kept->status
            : nimber_fail(call, NIMBER_STORAGE, "a stored \"bites\" record is malformed");
    if (status != NIMBER_OK) kept->size = before;
    kept->status = NIMBER_OK;
    return status;
}

bool nb_recall_bites(const nimber_buffer *kept, const nimber_question *question,
                     nimber_buffer *bites) {
    heading head;
    for (size_t at = 0; at < kept->size; at += sizeof head + head.key_size + head.bites_size) {
        memcpy(&head, kept->data + at, sizeof head);
        nimber_bytes key = {kept->data + at + sizeof head, head.key_size};
        if (head.value != question->value || !nb_bytes_equal(key, question->parts[0])) continue;
        nimber_buffer_append(bites, key.data + key.size, head.bites_size);
        return true;
    }
    return false;
}
