/* The values that a reduction may have to keep. A new kind of value is one more row of the table in
   measures.c, and then every check compares it. */
#ifndef NB_LUA_MEASURES_H
#define NB_LUA_MEASURES_H

#include "binding/checks/twin.h"

/* Bits of a set. The first five hold under the game's own convention. */
enum {
    NB_OUTCOME = 1 << 0,
    NB_SCORE = 1 << 1,
    NB_GRUNDY = 1 << 2,
    NB_LOOPY_VALUE = 1 << 3,
    NB_REMOTENESS = 1 << 4,
    NB_MISERE_OUTCOME = 1 << 5,
    NB_MISERE_GRUNDY = 1 << 6,
    NB_MISERE_REMOTENESS = 1 << 7,
    NB_MISERE_BESIDE_TWO = 1 << 8, /* the second value of the genus */
    NB_PARTISAN_VALUE = 1 << 9,
    NB_MEASURES = (1 << 10) - 1
};

/* Those that a query relies on. */
unsigned nb_measures_relied_on(const nimber_game *game, const nimber_reliance *reliance);

/* Those that a part of a sum must keep, if the sum is to keep these. */
unsigned nb_measures_of_part(const nimber_game *game, unsigned measures);

/* All that the game has. */
unsigned nb_measures_of_game(const nimber_game *game);

/* Where values come from. */
typedef struct nb_oracle {
    nimber_game *game; /* positions are carried over to it, unless it is null */
    nb_meter *meter;   /* may be null */
    nimber_limits limits;
} nb_oracle;

/* These give NIMBER_DECLINED where the value is out of reach. */
nimber_status nb_measure(const nb_oracle *oracle, const nimber_position *position, unsigned measure,
                         int64_t *value);

/* The value of a position with these options, of which there is at least one. */
nimber_status nb_measure_by_options(const nb_oracle *oracle, const nb_listing *options,
                                    unsigned measure, int64_t *value);

/* Such as "Grundy value". */
const char *nb_measure_noun(unsigned measure);
void nb_print_value(nimber_buffer *text, unsigned measure, int64_t value);

#endif
