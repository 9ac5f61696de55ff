/* The work on sets of cells. It lies in the files NAME_body.h, which are compiled once for each
   number of words in a set. Each builds on those before it: cells, regions, colours, shapes,
   strides, options, order, listing, search. */
#ifndef NB_PLACEMENT_WIDTH_H
#define NB_PLACEMENT_WIDTH_H

#include "base/thread_pool.h"
#include "games/placement/placement.h"

enum { NB_BUSY_MARKS = 4096 };

/* One question, shared by the threads that work on it. */
typedef struct nb_inquiry {
    nb_placement *game;
    const nimber_call *call;
    uint64_t free[NB_MOST_WORDS];
    unsigned wanted;
    _Atomic nb_fact answer; /* 0 until it is found */
    atomic_bool stop;       /* each thread returns soon, and can go on later */
    uint64_t stop_at;       /* positions */
    bool memo_may_grow;
    _Atomic uint64_t *busy; /* hashes of the regions being searched; null with one thread */
} nb_inquiry;

/* One thread's search. */
typedef struct nb_prover {
    void *matcher;
    nimber_buffer frames, options, parts;
    nimber_buffer recent; /* a cache of the small regions met lately, by their cells */
    /* It checks in by its count of positions, and a pause changes none of these. So the memo grows
       at the same points however a search is cut into steps. */
    uint64_t positions, check_at;
    size_t entries; /* added to the memo and not yet counted there */
} nb_prover;

typedef struct nb_width {
    /* A matcher is working space for looking at regions. It starts zeroed. */
    size_t (*matcher_size)(const nb_board *board);
    /* Appends the regions of a position, without their dead and redundant cells. */
    void (*split)(const nb_board *board, void *matcher, const uint64_t *free,
                  nimber_buffer *regions);
    /* Replaces a region by the one that stands for it in the memo, and notes a fact about it. */
    void (*enrol)(nb_placement *game, uint64_t *region, nb_fact fact, uint64_t positions);
    /* Starts or goes on with the search, until inquiry->stop. */
    nimber_status (*prove)(nb_inquiry *inquiry, nb_prover *prover, nb_worker *worker);
} nb_width;

const nb_width *nb_one_word(void);
const nb_width *nb_one_word_avx2(void); /* null where the processor cannot run it */
const nb_width *nb_four_words(void);
const nb_width *nb_sixteen_words(void);

#endif
