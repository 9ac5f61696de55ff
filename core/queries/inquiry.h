/* An inquiry finds one fact about a position. Where values add it takes the parts one by one. For
   each it tries the memo, and then has the scheduler solve it. */
#ifndef NB_INQUIRY_H
#define NB_INQUIRY_H

#include "base/query.h"
#include "rules/parts.h"
#include "values/kind.h"

/* Besides the kind's own questions: as many of them as it takes to tell the outcome. */
#define NB_WHO_WINS (NB_WHOLE_VALUE + 1)

typedef struct nb_goal {
    const nb_kind *kind;
    nimber_bytes list; /* of the position's parts */
    int64_t question;
} nb_goal;

typedef struct nb_inquiry nb_inquiry;

/* Null when out of memory. `query` and `members` must stay where they are. */
nb_inquiry *nb_inquiry_new(nb_query *query, const nb_members *members);
void nb_inquiry_free(nb_inquiry *inquiry);

/* The fact, if the position has one part and the memo answers the question; else 0. */
uint64_t nb_recall_goal(const nb_members *members, const nb_goal *goal);

/* To go on after NIMBER_PAUSED, ask the same again. The goals that led up to it may be asked first,
   and are answered at once. It declines if every method has. */
nimber_status nb_inquire(nb_inquiry *inquiry, const nb_goal *goal, uint64_t *fact);

bool nb_is_paused_on(const nb_inquiry *inquiry, const nb_goal *goal);

/* Gives up a paused goal. */
void nb_inquiry_abandon(nb_inquiry *inquiry);

#endif
