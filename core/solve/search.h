/* A search: finds a fact about a position, and can pause on the way. */
#ifndef NB_SEARCH_H
#define NB_SEARCH_H

#include "base/query.h"
#include "rules/parts.h"
#include "values/kind.h"

typedef struct nb_goal {
    const nb_kind *kind;
    nimber_bytes list; /* of the position's parts */
    int64_t question;
} nb_goal;

/* Each way of searching starts its own structure with this. */
typedef struct nb_search {
    /* Drops any unfinished work. The goal's list is copied. */
    nimber_status (*start)(struct nb_search *search, const nb_goal *goal);
    /* Gives a fact that answers the question. After NIMBER_PAUSED it may be called again, and
       NIMBER_DECLINED asks to be started with the kind's `wider` one. */
    nimber_status (*run)(struct nb_search *search, uint64_t *fact);
    void (*free)(struct nb_search *search);
} nb_search;

/* Both return null when out of memory. `query` and `members` must stay where they are. */
nb_search *nb_acyclic_search_new(nb_query *query, const nb_members *members);

/* For loopy games and sums that have one, and a kind of remoteness. */
nb_search *nb_retrograde_search_new(nb_query *query, const nb_members *members);

#endif
