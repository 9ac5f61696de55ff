/* Conway's values of partisan games, and play in games that have NIMBER_LEFT_AND_RIGHT. */
#ifndef NIMBER_PARTISAN_H
#define NIMBER_PARTISAN_H

#include "position.h"

typedef enum nimber_player { NIMBER_LEFT, NIMBER_RIGHT } nimber_player;

/* The number whole + fraction / 2^64. It lies strictly between -2^62 and 2^62, and its denominator
   is at most 2^62. */
typedef struct nimber_dyadic {
    int64_t whole;
    uint64_t fraction;
} nimber_dyadic;

/* A number, plus so many ups, plus a nimber. */
typedef struct nimber_simple_value {
    nimber_dyadic number;
    int64_t ups, star;
} nimber_simple_value;

/* A context's table holds each canonical form once, so two values are equal if their numbers are.
   They last while anyone holds the table. */
typedef struct nimber_value_table nimber_value_table;
typedef uint32_t nimber_value;

#define NIMBER_MAX_VALUE_OPTIONS (1 << 20) /* of a nimber whose options must be listed */

NIMBER_API nimber_status nimber_value_table_open(nimber_context *context,
                                                 nimber_value_table **table);
NIMBER_API void nimber_value_table_release(nimber_value_table *table);

/* The value of a sum of impartial games and games with NIMBER_LEFT_AND_RIGHT. Its games hold the
   table until they are cleared. */
NIMBER_API nimber_status nimber_value_of(const nimber_position *position,
                                         const nimber_limits *limits, nimber_value *value);

/* These keep to the context's limits. */
NIMBER_API nimber_status nimber_value_of_simple(nimber_value_table *table,
                                                nimber_simple_value simple, nimber_value *value);
/* Left's options come first, and then Right's. */
NIMBER_API nimber_status nimber_value_of_options(nimber_value_table *table,
                                                 const nimber_value *options, size_t lefts,
                                                 size_t rights, nimber_value *value);
NIMBER_API nimber_status nimber_value_add(nimber_value_table *table, nimber_value a, nimber_value b,
                                          nimber_value *sum);
NIMBER_API nimber_status nimber_value_negate(nimber_value_table *table, nimber_value value,
                                             nimber_value *negative);
NIMBER_API nimber_status nimber_value_at_most(nimber_value_table *table, nimber_value a,
                                              nimber_value b, bool *is_at_most);

/* Appends a player's options in the canonical form, each as a nimber_value, in a fixed order. */
NIMBER_API nimber_status nimber_value_options(nimber_value_table *table, nimber_value value,
                                              nimber_player player, nimber_buffer *options);

typedef struct nimber_value_facts {
    nimber_dyadic stops[2]; /* by nimber_player */
    bool is_simple;         /* then it is its stop plus these: */
    int64_t ups, star;
    bool is_all_small;
} nimber_value_facts;

NIMBER_API nimber_status nimber_value_describe(nimber_value_table *table, nimber_value value,
                                               nimber_value_facts *facts);

/* Appends the value as text, cut short with "..." after about `most` bytes. */
NIMBER_API nimber_status nimber_value_print(nimber_value_table *table, nimber_value value,
                                            size_t most, nimber_buffer *text);

/* An ordinary game in which the players take turns in sums of the games of `position`. */
NIMBER_API nimber_status nimber_turns_new(const nimber_position *position, nimber_game **made);

/* The position of such a game in which `player` is to move in `position`, and the reverse. */
NIMBER_API nimber_status nimber_with_turn(nimber_game *game, const nimber_position *position,
                                          nimber_player player, nimber_position **with_turn);
NIMBER_API nimber_status nimber_without_turn(const nimber_position *with_turn,
                                             nimber_position **position, nimber_player *player);

#endif
