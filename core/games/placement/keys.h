/* A set of free cells as a key, a state and text. A key has a bit for each cell, the lowest bit of
   its first byte for cell 1. */
#ifndef NB_PLACEMENT_KEYS_H
#define NB_PLACEMENT_KEYS_H

#include "games/placement/board.h"

typedef struct nb_board_key {
    uint8_t bytes[8 * NB_MOST_WORDS];
} nb_board_key;

void nb_cells_of_key(const nb_board *board, nimber_bytes key, uint64_t *set);
nimber_bytes nb_key_of_cells(const nb_board *board, const uint64_t *set, nb_board_key *storage);

/* Takes an array of distinct cells off the front of `rest`. False if there is none. */
bool nb_read_cells(const nb_board *board, nimber_bytes *rest, uint64_t *set);
void nb_write_cells(const nb_board *board, const uint64_t *set, nimber_buffer *state);

/* Appends nothing for a board with neither columns nor names. */
void nb_show_cells(const nb_board *board, const uint64_t *set, nimber_buffer *text);

/* Emits a move, with its label if that is wanted. Returns true to hear no more. */
bool nb_emit_placement(const nb_board *board, size_t move, const uint64_t *after,
                       nimber_call *call);

#endif
