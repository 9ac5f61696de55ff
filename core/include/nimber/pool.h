/* Pools: players take items from a shared pool and add them to one total.
   The state is the array of items taken so far, and a move's label is the item. Its order counts
   only with `own`, where the players' picks alternate, and where a rule sees the last pick, which
   is then the final element. */
#ifndef NIMBER_POOL_H
#define NIMBER_POOL_H

#include "game.h"

#define NIMBER_POOL_MAX_ITEMS 10000000
#define NIMBER_POOL_UNLIMITED INT64_MAX /* copies: picks may repeat for ever */

typedef struct nimber_pool_spec {
    const int64_t *items; /* `count` positive integers, or null for 1..count */
    size_t count;
    int64_t target; /* at least 1; whoever reaches or passes it has made the last pick */
    int64_t copies; /* of each item; 0 means 1 */
    bool exact;     /* the total may not pass the target, and the game ends when no item fits */
    bool misere;    /* whoever makes the last pick loses */

    /* With either of these rules the pool is a variant. A target of 0 then means that there is
       none, a pool too small for its target is no draw, and the game does not identify itself to a
       store. Each must be pure, runs on the querying thread, and is asked once about a total and a
       number of picks until the game is cleared. To fail, it returns what nimber_fail does. */

    /* Says whether a pick may bring the total here. `picks` counts that pick. */
    nimber_status (*allow)(void *data, int64_t total, int64_t picks, nimber_call *call,
                           bool *allowed);
    /* Sets *ended, and *outcome for the player to move where the game has ended. It is asked
       before the target is looked at. A pool that has it has no Grundy values. */
    nimber_status (*result)(void *data, int64_t total, int64_t picks, nimber_call *call,
                            bool *ended, nimber_outcome *outcome);
    void *data; /* must last as long as the game */

    /* Each may stand in the place of the rule above, to see the items too. Its answers are not
       kept, so it may be asked again. `last` is 0 at the start. */

    /* `last` is the pick before this one. */
    nimber_status (*allow_pick)(void *data, int64_t total, int64_t picks, int64_t pick,
                                int64_t last, nimber_call *call, bool *allowed);
    /* `last` is the pick that was just made. */
    nimber_status (*result_after)(void *data, int64_t total, int64_t picks, int64_t last,
                                  nimber_call *call, bool *ended, nimber_outcome *outcome);
    bool ignores_last; /* allow_pick always gets 0 for `last`, which saves much time and memory */

    bool own; /* each player has all the items to themselves, so the game is partisan */
} nimber_pool_spec;

/* The game starts at the empty array. Moves come in the order in which items first appear in the
   spec. Without `exact`, a pool too small for its target is a draw and has no moves. */
NIMBER_API nimber_status nimber_pool_new(nimber_context *context, const nimber_pool_spec *spec,
                                         nimber_game **game);

/* Whether the first player can force a win in the pool 1..max. A target of 0 or less is a win,
   and one above the pool's sum is not. `limits` may be null. */
NIMBER_API nimber_status nimber_can_i_win(nimber_context *context, int64_t max, int64_t target,
                                          const nimber_limits *limits, bool *wins);

#endif
