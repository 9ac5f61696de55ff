/* A game in progress between the players 1 and 2: whose turn it is, their points, and the moves
   that they have made. Every verdict is for the player to move, and counts the points already won.
   A call that fails leaves the match as it was. */
#ifndef NIMBER_MATCH_H
#define NIMBER_MATCH_H

#include "opponent.h"

typedef struct nimber_match nimber_match;

/* Player 1 is to move. The limits are for finding out whether the game is over already. */
NIMBER_API nimber_status nimber_match_new(const nimber_position *start, const nimber_limits *limits,
                                          nimber_match **match);
NIMBER_API void nimber_match_free(nimber_match *match);

/* --- Where it stands. What these point to is the match's, and lasts until that changes. ------- */

NIMBER_API nimber_position *nimber_match_start(const nimber_match *match);
NIMBER_API nimber_position *nimber_match_position(const nimber_match *match);
NIMBER_API int nimber_match_turn(const nimber_match *match);

/* Once the game is over, they include those that its rule `result` gives. */
NIMBER_API int64_t nimber_match_points(const nimber_match *match, int player);

NIMBER_API bool nimber_match_is_over(const nimber_match *match);

/* 0 in a draw, and while play goes on. */
NIMBER_API int nimber_match_winner(const nimber_match *match);

/* How many moves have been made; one of them, counted from 0; and who made it. Past the last they
   give null and 0. */
NIMBER_API size_t nimber_match_length(const nimber_match *match);
NIMBER_API const nimber_move *nimber_match_move(const nimber_match *match, size_t index);
NIMBER_API int nimber_match_mover(const nimber_match *match, size_t index);

/* --- Moving. Each fails with NIMBER_ARGUMENT unless exactly one legal move fits. -------------- */

NIMBER_API nimber_status nimber_match_play(nimber_match *match, const nimber_choice *choice,
                                           const nimber_limits *limits);

/* For a move that a query about the match or its position has given. */
NIMBER_API nimber_status nimber_match_play_move(nimber_match *match, const nimber_move *move,
                                                const nimber_limits *limits);

/* For what nimber_move_print writes, such as `{1, 2}` or `3 in part 2`. A string may lack its
   quotes, an array its braces, and the part its word: `a1`, `1, 2` and `3 in 2`. */
NIMBER_API nimber_status nimber_match_play_text(nimber_match *match, const char *text,
                                                const nimber_limits *limits);

/* Plays the move that nimber_match_choose gives. */
NIMBER_API nimber_status nimber_match_reply(nimber_match *match, const nimber_opponent *opponent,
                                            const nimber_limits *limits);

/* Takes back the last move. Fails with NIMBER_ARGUMENT if there is none. */
NIMBER_API nimber_status nimber_match_undo(nimber_match *match);

/* Appends the move's label as a Lua literal, and in a sum " in part N", counted from 1. */
NIMBER_API nimber_status nimber_move_print(const nimber_move *move, nimber_buffer *text);

/* --- Verdicts, as those about a position ------------------------------------------------------ */

NIMBER_API nimber_status nimber_match_outcome(const nimber_match *match,
                                              const nimber_limits *limits, nimber_outcome *outcome);
NIMBER_API nimber_status nimber_match_explain(const nimber_match *match,
                                              const nimber_limits *limits, nimber_buffer *text);
NIMBER_API nimber_status nimber_match_choose(const nimber_match *match,
                                             const nimber_opponent *opponent,
                                             const nimber_limits *limits,
                                             nimber_decision *decision);

/* It thinks about the match as it stands now, whatever becomes of that. */
NIMBER_API nimber_status nimber_match_think(const nimber_match *match,
                                            const nimber_opponent *opponent,
                                            const nimber_limits *limits, nimber_thinker **thinker);

/* --- Saving, as in saving.h. nimber_saved_games reads this text too. -------------------------- */

NIMBER_API nimber_status nimber_match_save(const nimber_match *match, nimber_buffer *text);
NIMBER_API nimber_status nimber_match_save_with_notes(const nimber_match *match,
                                                      const nimber_bytes *notes, size_t count,
                                                      nimber_buffer *text);

/* Plays the moves again, and fails with NIMBER_ARGUMENT if one no longer does what it did. */
NIMBER_API nimber_status nimber_match_load(nimber_context *context, nimber_bytes text,
                                           nimber_game *const *games, size_t count,
                                           nimber_match **match);

/* Whether the text begins as a saved match does. */
NIMBER_API bool nimber_is_saved_match(nimber_bytes text);

#endif
