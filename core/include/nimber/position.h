/* Positions: immutable, reference-counted sums of one or more (game, key) parts.
   A function that gives a position through its last parameter gives the caller one reference. */
#ifndef NIMBER_POSITION_H
#define NIMBER_POSITION_H

#include "game.h"

#define NIMBER_MAX_PARTS 10000000

typedef struct nimber_position nimber_position;

NIMBER_API nimber_status nimber_position_new(nimber_game *game, nimber_bytes state,
                                             nimber_position **position);
NIMBER_API nimber_status nimber_position_of_integer(nimber_game *game, int64_t state,
                                                    nimber_position **position);
NIMBER_API nimber_status nimber_position_start(nimber_game *game, nimber_position **position);

/* The game's position without moves. */
NIMBER_API nimber_status nimber_position_over(nimber_game *game, nimber_position **position);

NIMBER_API nimber_status nimber_position_add(const nimber_position *left,
                                             const nimber_position *right, nimber_position **sum);
NIMBER_API nimber_status nimber_position_misere(const nimber_position *position,
                                                nimber_position **misere);
NIMBER_API nimber_position *nimber_position_retain(nimber_position *position);
NIMBER_API void nimber_position_release(nimber_position *position);

NIMBER_API bool nimber_position_equal(const nimber_position *a, const nimber_position *b);
NIMBER_API bool nimber_position_is_misere(const nimber_position *position);

/* A position with more than one part is a sum. Parts count from 0. */
NIMBER_API size_t nimber_position_count(const nimber_position *position);
NIMBER_API nimber_status nimber_position_part(const nimber_position *position, size_t index,
                                              nimber_position **part);

/* The game of the first part. */
NIMBER_API nimber_game *nimber_position_game(const nimber_position *position);

/* Appends the encoded state of a position that is not a sum; nothing for a game's `over`. */
NIMBER_API nimber_status nimber_position_state(const nimber_position *position,
                                               nimber_buffer *state);

NIMBER_API nimber_status nimber_position_print(const nimber_position *position,
                                               nimber_buffer *text);

#endif
