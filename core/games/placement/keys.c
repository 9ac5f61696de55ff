#include "games/placement/keys.h"

#include "base/codec.h"

void nb_cells_of_key(const nb_board *board, nimber_bytes key, uint64_t *set) {
    memset(set, 0, board->words * sizeof *set);
    for (size_t i = 0; i < key.size && i < 8 * board->words; i++)
        set[i / 8] |= (uint64_t)key.data[i] << i % 8 * 8;
}

nimber_bytes nb_key_of_cells(const nb_board *board, const uint64_t *set, nb_board_key *storage) {
    size_t size = board->cells > 0 ? (board->cells + 7) / 8 : 1;
    for (size_t i = 0; i < size; i++) storage->bytes[i] = (uint8_t)(set[i / 8] >> i % 8 * 8);
    return (nimber_bytes){storage->bytes, size};
}

bool nb_read_cells(const nb_board *board, nimber_bytes *rest, uint64_t *set) {
    memset(set, 0, board->words * sizeof *set);
    nimber_token array;
    if (!nimber_read(rest, &array) || array.type != NIMBER_ARRAY) return false;
    for (int64_t i = 0, cell; i < array.number; i++) {
        if (!nb_read_integer(rest, &cell) || cell < 1 || (uint64_t)cell > board->cells ||
            nb_has_cell(set, (size_t)cell - 1))
            return false;
        nb_add_cell(set, (size_t)cell - 1);
    }
    return true;
}

void nb_write_cells(const nb_board *board, const uint64_t *set, nimber_buffer *state) {
    nimber_write_array(state, nb_count_cells(board, set));
    for (size_t cell = 0; cell < board->cells; cell++)
        if (nb_has_cell(set, cell)) nimber_write_integer(state, (int64_t)cell + 1);
}

static void show_grid(const nb_board *board, const uint64_t *set, nimber_buffer *text) {
    for (size_t cell = 0; cell < board->cells; cell++) {
        const char *gap = cell == 0 ? "" : cell % board->columns == 0 ? "\n" : " ";
        nimber_buffer_print(text, "%s%c", gap, nb_has_cell(set, cell) ? '.' : '#');
    }
}

static void show_names(const nb_board *board, const uint64_t *set, nimber_buffer *text) {
    const char *name = (const char *)board->names.data, *gap = "";
    for (size_t cell = 0; cell < board->cells; cell++, name += strlen(name) + 1) {
        if (!nb_has_cell(set, cell)) continue;
        nimber_buffer_print(text, "%s%s", gap, name);
        gap = " ";
    }
}

void nb_show_cells(const nb_board *board, const uint64_t *set, nimber_buffer *text) {
    if (board->columns > 0)
        show_grid(board, set, text);
    else if (board->names.size > 0)
        show_names(board, set, text);
}

bool nb_emit_placement(const nb_board *board, size_t move, const uint64_t *after,
                       nimber_call *call) {
    nb_board_key storage;
    nimber_bytes key = nb_key_of_cells(board, after, &storage);
    if (!nimber_wants_labels(call)) return nimber_emit(call, key.data, key.size);
    size_t at = board->label_at[move];
    nimber_bytes label = {board->labels.data + at, board->label_at[move + 1] - at};
    return nimber_emit_option(call, &(nimber_option){&key, 1, label, 0});
}
