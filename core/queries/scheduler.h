/* The scheduler gives the methods that suit a problem their turns, until one has the answer.

   It goes round and round the table. Each time a method is credited with the share that it asks
   for, and it runs until it has spent that. Work is counted, so on one thread the same problem
   always takes the same turns, whether or not the clock pauses it on the way. */
#ifndef NB_SCHEDULER_H
#define NB_SCHEDULER_H

#include <math.h>

#include "solve/method.h"

typedef struct nb_contender {
    void *state;   /* null until it first starts; it is kept for later problems */
    double credit; /* work that it may still do, or below 0 that it has done in advance */
    nb_role role;  /* NB_UNSUITED once it has dropped out */
    bool is_started;
} nb_contender;

typedef struct nb_scheduler {
    nb_problem problem;
    nb_contender contenders[NB_MOST_METHODS]; /* one for each method */
    size_t next;                              /* whose turn it is */
} nb_scheduler;

/* The scheduler is all zeros at first, and must then stay where it is. */
void nb_scheduler_init(nb_scheduler *scheduler, nb_query *query, const nb_members *members);
void nb_scheduler_free(nb_scheduler *scheduler);

/* Starts on the problem as it has been filled in, and drops any unfinished work. */
void nb_scheduler_start(nb_scheduler *scheduler);

/* Gives one method its turn. NIMBER_OK means that the problem is solved, NIMBER_PAUSED that there
   is more to do, and NIMBER_DECLINED that every method has dropped out. */
nimber_status nb_take_turn(nb_scheduler *scheduler);

/* Whether the query is within a step, or within the turn of another method. */
static inline bool nb_may_pause(const nb_query *query) {
    return query->pause_at != INFINITY || query->turn_ends != UINT64_MAX;
}

/* Whether all the methods that are left can run on several threads. */
bool nb_may_use_threads(const nb_scheduler *scheduler);

/* Adds the line of play to the message of a limit. */
void nb_scheduler_blame(const nb_scheduler *scheduler);

#endif
