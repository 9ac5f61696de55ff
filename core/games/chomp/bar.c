#include "games/chomp/bar.h"

#include <stdio.h>

#include "base/codec.h"

bool nb_bar_read(nimber_bytes *rest, nb_bar *bar) {
    nimber_token array;
    if (!nimber_read(rest, &array) || array.type != NIMBER_ARRAY ||
        array.number > NIMBER_CHOMP_MAX_SIDE)
        return false;
    bar->rows = 0;
    for (int64_t row = 0, longest = NIMBER_CHOMP_MAX_SIDE, length; row < array.number; row++) {
        if (!nb_read_integer(rest, &length) || length < 0 || length > longest) return false;
        if (length > 0) bar->length[bar->rows++] = (uint16_t)length;
        longest = length;
    }
    bar->length[bar->rows] = 0;
    return bar->rows > 0;
}

void nb_bar_transpose(const nb_bar *bar, nb_bar *turned) {
    turned->rows = bar->length[0];
    for (size_t col = 0, height = bar->rows; col <= turned->rows; col++) {
        while (height > 0 && bar->length[height - 1] <= col) height--;
        turned->length[col] = (uint16_t)height;
    }
}

void nb_bar_write(const nb_bar *bar, nb_bite bite, nimber_buffer *key) {
    size_t rows = bite.col == 0 ? bite.row : bar->rows;
    /* No length takes more than 3 bytes, but encoding one writes NB_INTEGER_BYTES. */
    uint8_t *at = nb_buffer_extend(key, 1 + 2 * NB_INTEGER_BYTES + 3 * rows);
    if (!at) return;
    at += nb_encode_array_head(at, rows);
    for (size_t row = 0; row < rows; row++) {
        bool is_cut = row >= bite.row && bar->length[row] > bite.col;
        at += nb_encode_integer(at, is_cut ? bite.col : bar->length[row]);
    }
    key->size = (size_t)(at - key->data);
}

bool nb_emit_bite(const nb_bar *bar, nb_bite bite, nimber_buffer *key, nimber_call *call) {
    key->size = 0;
    nb_bar_write(bar, bite, key);
    if (key->status != NIMBER_OK) return true;
    if (!nimber_wants_labels(call)) return nimber_emit(call, key->data, key->size);
    uint8_t label[32] = {NB_TAG_STRING};
    label[1] =
        (uint8_t)snprintf((char *)label + 2, sizeof label - 2, "%d,%d", bite.row + 1, bite.col + 1);
    nimber_bytes part = nb_buffer_bytes(key);
    return nimber_emit_option(call, &(nimber_option){&part, 1, {label, label[1] + 2U}, 0});
}
