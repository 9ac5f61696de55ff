/* Goes through the states that play can reach, the smallest options first, and judges each after
   its options. So values are cheap to find, and the first counterexample is a small one. */
#ifndef NB_LUA_WALK_H
#define NB_LUA_WALK_H

#include "binding/checks/judge.h"

/* Which tests each state has been through. Tests take the low NB_TEST_BITS bits of a word. */
enum { NB_TEST_BITS = 20 };
typedef struct nb_visits {
    nimber_buffer slots;
    size_t count;
} nb_visits;

void nb_visits_free(nb_visits *visits);
bool nb_is_visited(const nb_visits *visits, nimber_bytes key, unsigned tests);

typedef struct nb_walk {
    nb_judge *judge; /* whose twin has a meter */
    nb_visits *visits;
    int64_t patience; /* the fuel that may go by without a state being judged */
    bool has_given_up, has_judged_root;
} nb_walk;

/* Fails only if the query has been stopped. */
nimber_status nb_walk_from(nb_walk *walk, nimber_bytes root, unsigned tests);

#endif
