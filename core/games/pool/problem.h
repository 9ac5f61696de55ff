/* A position as the theorems, the cost model and the sweeps see it: items to pick from, and a room
   that the picks from here on use up.

   Where no rule is involved and no pick may pass the room, the problem is a packing. Every position
   of a plain pool has the same winner as one. An exact pool is a packing as it stands. Where
   reaching the target loses, a player stays short of it for as long as possible: that is a packing
   with a room of one less, won by the last pick.

   Where reaching the target wins, a player must never bring it within the largest untaken item. So
   that item is held in reserve, and comes off both the room and the supply. To pick the reserve
   puts the next largest in its place, which is the same as to pick the next largest. This halves
   the number of positions. */
#ifndef NB_POOL_PROBLEM_H
#define NB_POOL_PROBLEM_H

#include "games/pool/tally.h"

/* The most that a sweep takes. They bound the arrays that its threads keep on their stacks. */
enum { NB_MOST_KINDS = 256, NB_MOST_PICKS = 1036 };

/* Kinds in ascending order, each with at least one copy. */
typedef struct nb_supply {
    size_t count;
    nb_stock kinds[NB_MOST_KINDS];
} nb_supply;

static inline uint64_t nb_largest_item(const nb_supply *supply) {
    return supply->count > 0 ? supply->kinds[supply->count - 1].item : 0;
}

typedef struct nb_pool_problem {
    const nb_tally *tally;
    nimber_call *call;
    bool misere;       /* whoever cannot pick wins */
    bool wants_values; /* Grundy values, and not only who wins */
    bool has_rules;
    bool may_overshoot; /* a pick may pass the room, and is then the last */
    uint64_t room;
    size_t kinds;     /* how many of the pool's smallest kinds may be picked */
    uint64_t reserve; /* or 0 */
    nb_supply supply; /* of those kinds; empty if they are more than a sweep takes */
    uint32_t
        pool_kinds[NB_MOST_KINDS]; /* the number that each kind of the supply has in the pool */

    /* The answer: the position after a pick of each kind of the supply. That is its Grundy value if
       this is 0 or was wanted, else NIMBER_DRAWN_VALUE, or NIMBER_OTHER_VALUE for a win. */
    uint64_t values[NB_MOST_KINDS];
} nb_pool_problem;

/* These describe a position that has not reached its target: as it stands, and as a packing. The
   second is false if the reserve reaches the target at once. */
void nb_problem_of_position(const nb_tally *tally, const nimber_question *question,
                            nimber_call *call, nb_pool_problem *problem);
bool nb_problem_of_packing(const nb_tally *tally, bool misere, nimber_call *call,
                           nb_pool_problem *problem);

/* What is left of a kind below problem->kinds, without the copies that no line of play can use. */
nb_stock nb_problem_stock(const nb_pool_problem *problem, size_t kind);

/* The item of the packing that a pick of this one amounts to, or 0 if that pick loses at once. */
uint64_t nb_packed_item(const nb_pool_problem *problem, uint64_t item);

/* From the answer. An item that is not in the supply has NIMBER_OTHER_VALUE. */
uint64_t nb_value_after(const nb_pool_problem *problem, uint64_t item);

#endif
