/* The text of a position, or with a history that of a match which starts there. */
#ifndef NB_SAVED_POSITION_H
#define NB_SAVED_POSITION_H

#include "base/query.h"
#include "nimber/position.h"

/* Begins the query under whose limits a text is written or read. */
void nb_begin_saving(nb_query *query, nimber_context *context);

/* As in nimber/saving.h, where `history` is null. */
nimber_status nb_save_position(const nimber_position *position, const nimber_bytes *history,
                               const nimber_bytes *notes, size_t count, nimber_buffer *text);
nimber_status nb_load_position(nimber_context *context, nimber_bytes text,
                               nimber_game *const *games, size_t count, nimber_buffer *history,
                               nimber_position **position);

#endif
