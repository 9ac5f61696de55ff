/* The exhaustive search of a game whose states all have a number in the memo's array. */
#ifndef NB_SEARCH_ARRAY_H
#define NB_SEARCH_ARRAY_H

#include "memo/memo.h"
#include "rules/ask.h"
#include "values/kind.h"

typedef struct nb_array_run {
    nimber_call call; /* receives the options of the top frame */
    nb_array_search search;
    nb_query *query;
    nimber_game *game;
    nb_memo *memo;
    nb_folding folding;
    nimber_buffer stack;
    uint64_t root;
    uint64_t opened, hashed; /* positions, in all its searches */
    uint64_t uncounted;      /* the `closes_left` since which the memo has not been told */
    double work;             /* in positions of the general search that would take as long */
    size_t depth, deepest, checked_depth;
    nimber_status failure; /* of the game's observer */
    bool is_unfit;
    bool lists_by_calls; /* the rules have declined to run the loop themselves */
    nimber_words batch[NB_MEMO_BATCH];
} nb_array_run;

/* Null when out of memory. */
nb_array_run *nb_array_run_new(nb_query *query);
void nb_array_run_free(nb_array_run *run);

/* Whether such a search may do for the game. Only its states can tell for sure. */
bool nb_array_suits(const nimber_game *game, const nb_kind *kind);

/* Both return NIMBER_DECLINED at anything out of the ordinary: a sum, a state without a number, a
   cycle, a limit on depth or memory. The general search then goes on from the facts found so far,
   and it alone reports such things. */
nimber_status nb_array_start(nb_array_run *run, nb_part position, const nb_kind *kind);

/* Works until the query's next check, and returns NIMBER_PAUSED unless it then has the fact. */
nimber_status nb_array_advance(nb_array_run *run, uint64_t *fact);

#endif
