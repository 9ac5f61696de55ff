/* A search for a good move in a game that is too large to solve. It can stop at any time. */
#ifndef NB_HEURISTIC_H
#define NB_HEURISTIC_H

#include "play/plies.h"

/* A move, which is valid until its finder next runs. Its list is empty while there is none. */
typedef struct nb_verdict {
    size_t part;
    nb_option option;
    bool is_proved; /* the position has this outcome, and the move keeps it */
    nimber_outcome outcome;
} nb_verdict;

/* Each way of searching starts its own structure with this. */
typedef struct nb_heuristic {
    /* NIMBER_PAUSED when a pause is due, and NIMBER_OK once more work would not help. After a
       failure only the other two functions may be called. */
    nimber_status (*run)(struct nb_heuristic *search);
    nb_verdict (*verdict)(const struct nb_heuristic *search);
    void (*free)(struct nb_heuristic *search);
} nb_heuristic;

typedef struct nb_heuristic_job {
    nb_walker *walker; /* it and the list must outlast the search */
    nimber_bytes list; /* of a position that has a move */
    double strength;
    bool starts_afresh; /* leave aside the unproved work of earlier searches */
} nb_heuristic_job;

/* Both return null when out of memory. The second needs a game with `estimate`. */
nb_heuristic *nb_monte_carlo_new(const nb_heuristic_job *job);
nb_heuristic *nb_deepening_new(const nb_heuristic_job *job);

#endif
