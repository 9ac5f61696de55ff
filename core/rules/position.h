#ifndef NB_POSITION_H
#define NB_POSITION_H

#include "nimber/position.h"
#include "rules/parts.h"

/* Null for a null position. */
nimber_context *nb_position_context(const nimber_position *position);

nb_part nb_position_at(const nimber_position *position, size_t index);

/* Fails if a part is of a game with left and right, where no one is to move. */
nimber_status nb_require_turn(const nimber_position *position);

/* The position with one of its parts replaced by those of a non-empty list. */
nimber_status nb_position_replace(const nimber_position *position, size_t index,
                                  const nb_members *members, nimber_bytes list,
                                  nimber_position **replaced);

/* As nimber_position_print, but each state is cut at about `most` bytes and kept on one line. */
nimber_status nb_position_print_briefly(const nimber_position *position, size_t most,
                                        nimber_buffer *text);

#endif
