#include "games/placement/board.h"

#include <inttypes.h>

#include "nimber/state.h"

size_t nb_count_cells(const nb_board *board, const uint64_t *set) {
    size_t count = 0;
    for (size_t i = 0; i < board->words; i++) count += (size_t)__builtin_popcountll(set[i]);
    return count;
}

bool nb_board_play(const nb_board *board, const uint64_t *free, size_t move, uint64_t *after) {
    const uint64_t *needs = nb_needs(board, move), *removes = nb_removes(board, move);
    for (size_t i = 0; i < board->words; i++) {
        if (needs[i] & ~free[i]) return false;
        after[i] = free[i] & ~removes[i];
    }
    return true;
}

static nimber_status check_sizes(nimber_context *context, const nimber_placement_spec *spec) {
    if (spec->cells > NIMBER_PLACEMENT_MAX_CELLS)
        return nb_fail(context, NIMBER_ARGUMENT, "a board of %zu cells is past the limit of %d",
                       spec->cells, NIMBER_PLACEMENT_MAX_CELLS);
    if (spec->count > NIMBER_PLACEMENT_MAX_MOVES)
        return nb_fail(context, NIMBER_ARGUMENT, "a list of %zu moves is past the limit of %d",
                       spec->count, NIMBER_PLACEMENT_MAX_MOVES);
    if (spec->count > 0 && !spec->moves)
        return nb_fail(context, NIMBER_ARGUMENT, "the list of moves is null");
    return NIMBER_OK;
}

static nimber_status read_cells(const nb_board *board, size_t move, const char *verb,
                                nimber_cells list, uint64_t *set) {
    if (list.count > 0 && !list.cells)
        return nb_fail(board->context, NIMBER_ARGUMENT, "move %zu %s a null list", move + 1, verb);
    for (size_t i = 0; i < list.count; i++) {
        int64_t cell = list.cells[i];
        if (cell < 1 || (uint64_t)cell > board->cells)
            return nb_fail(board->context, NIMBER_ARGUMENT,
                           "move %zu %s cell %" PRId64 ", which is outside 1..%zu", move + 1, verb,
                           cell, board->cells);
        nb_add_cell(set, (size_t)cell - 1);
    }
    return NIMBER_OK;
}

static nimber_status read_label(nb_board *board, size_t index, const nimber_placement_move *move) {
    if (move->label.size == 0) {
        nimber_write_array(&board->labels, move->removes.count);
        for (size_t i = 0; i < move->removes.count; i++)
            nimber_write_integer(&board->labels, move->removes.cells[i]);
    } else if (move->label.data && nimber_state_is_valid(move->label)) {
        nimber_buffer_append(&board->labels, move->label.data, move->label.size);
    } else {
        return nb_fail(board->context, NIMBER_ARGUMENT,
                       "the label of move %zu is not an encoded state", index + 1);
    }
    board->label_at[index + 1] = board->labels.size;
    return board->labels.status;
}

static nimber_status read_move(nb_board *board, size_t index, const nimber_placement_move *move) {
    uint64_t *needs = board->moves + 2 * index * board->words, *removes = needs + board->words;
    NB_TRY(read_cells(board, index, "needs", move->needs, needs));
    NB_TRY(read_cells(board, index, "removes", move->removes, removes));
    for (size_t i = 0; i < board->words; i++)
        if (needs[i] & removes[i]) return read_label(board, index, move);
    return nb_fail(board->context, NIMBER_ARGUMENT,
                   "move %zu removes none of the cells that it needs, so play would never end",
                   index + 1);
}

static nimber_status read_names(nb_board *board, const char *const *names) {
    for (size_t i = 0; names && i < board->cells; i++) {
        if (!names[i])
            return nb_fail(board->context, NIMBER_ARGUMENT, "the name of cell %zu is null", i + 1);
        nimber_buffer_append(&board->names, names[i], strlen(names[i]) + 1);
    }
    return board->names.status;
}

static size_t lowest_needed(const nb_board *board, size_t move) {
    const uint64_t *needs = nb_needs(board, move);
    size_t word = 0;
    while (needs[word] == 0) word++;
    return 64 * word + (size_t)__builtin_ctzll(needs[word]);
}

static void sort_moves(nb_board *board) {
    for (size_t move = 0; move < board->count; move++) board->first[lowest_needed(board, move)]++;
    for (size_t cell = 0; cell < board->cells; cell++) board->first[cell + 1] += board->first[cell];
    for (size_t move = board->count; move-- > 0;)
        board->sorted[--board->first[lowest_needed(board, move)]] = (uint32_t)move;
}

/* Each of the two kinds links a move's lowest needed cell to the rest, and no others. */
static void link_cells(nb_board *board) {
    for (size_t move = 0; move < board->count; move++) {
        size_t cell = lowest_needed(board, move);
        for (size_t i = 0; i < board->words; i++)
            for (uint64_t rest = nb_removes(board, move)[i]; rest; rest &= rest - 1) {
                size_t other = 64 * i + (size_t)__builtin_ctzll(rest);
                if (other == cell) continue;
                nb_add_cell(board->links + cell * board->words, other);
                nb_add_cell(board->links + other * board->words, cell);
            }
    }
}

static bool moves_are_links(const nb_board *board) {
    for (size_t move = 0; move < board->count; move++)
        if (nb_count_cells(board, nb_needs(board, move)) != 2 ||
            memcmp(nb_needs(board, move), nb_removes(board, move), 8 * board->words) != 0)
            return false;
    return true;
}

static bool moves_are_cells(const nb_board *board) {
    if (board->count != board->cells) return false;
    for (size_t cell = 0; cell < board->cells; cell++) {
        if (board->first[cell + 1] != cell + 1) return false;
        size_t move = board->sorted[cell];
        size_t links = nb_count_cells(board, board->links + cell * board->words);
        if (nb_count_cells(board, nb_needs(board, move)) != 1 ||
            nb_count_cells(board, nb_removes(board, move)) != links + 1)
            return false;
    }
    return true;
}

static void find_strides(nb_board *board) {
    size_t count = 0;
    for (unsigned distance = 1; distance < board->cells; distance++) {
        uint64_t from = 0;
        for (size_t cell = 0; cell + distance < board->cells; cell++)
            from |= board->links[cell] >> distance & UINT64_C(1) << cell;
        if (!from) continue;
        if (count == NB_MOST_STRIDES) return;
        board->strides[count++] = (nb_stride){from, distance};
    }
    board->stride_count = count;
}

nimber_status nb_board_describe(nimber_context *context, const nimber_placement_spec *spec,
                                nb_board *board) {
    size_t cells = spec->cells, count = spec->count;
    size_t words = cells <= 64 ? 1 : cells <= 256 ? 4 : NB_MOST_WORDS;
    *board = (nb_board){.context = context,
                        .cells = cells,
                        .words = words,
                        .count = count,
                        .columns = spec->columns};
    board->labels = board->names = (nimber_buffer){.context = context};
    NB_TRY(check_sizes(context, spec));
    board->moves = nb_allocate_zeroed(context, 2 * count * words, sizeof *board->moves);
    board->links = nb_allocate_zeroed(context, cells * words, sizeof *board->links);
    board->first = nb_allocate_zeroed(context, cells + 1, sizeof *board->first);
    board->sorted = nb_allocate_zeroed(context, count, sizeof *board->sorted);
    board->label_at = nb_allocate_zeroed(context, count + 1, sizeof *board->label_at);
    if (!board->moves || !board->links || !board->first || !board->sorted || !board->label_at)
        return NIMBER_LIMIT;
    for (size_t i = 0; i < count; i++) NB_TRY(read_move(board, i, &spec->moves[i]));
    sort_moves(board);
    link_cells(board);
    board->kind = moves_are_links(board)   ? NB_MOVES_ARE_LINKS
                  : moves_are_cells(board) ? NB_MOVES_ARE_CELLS
                                           : NB_MOVES_ARE_LISTED;
    if (words == 1 && board->kind != NB_MOVES_ARE_LISTED) find_strides(board);
    return read_names(board, spec->names);
}

void nb_board_free(nb_board *board) {
    nimber_context *context = board->context;
    nimber_free(context, board->moves, 2 * board->count * board->words * sizeof *board->moves);
    nimber_free(context, board->links, board->cells * board->words * sizeof *board->links);
    nimber_free(context, board->first, (board->cells + 1) * sizeof *board->first);
    nimber_free(context, board->sorted, board->count * sizeof *board->sorted);
    nimber_free(context, board->label_at, (board->count + 1) * sizeof *board->label_at);
    nimber_buffer_free(&board->labels);
    nimber_buffer_free(&board->names);
}
