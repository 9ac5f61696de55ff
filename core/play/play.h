/* The problem of choosing a move, and what the methods have made of it so far. One of them seeks a
   proof, and another a good guess. The first to be sure of its move ends the work. */
#ifndef NB_PLAY_H
#define NB_PLAY_H

#include "play/walker.h"
#include "solve/method.h"

typedef struct nb_verdict {
    nb_options move; /* one, or none so far */
    bool is_proved;  /* the position has this outcome, and the move keeps it */
    nimber_outcome outcome;
} nb_verdict;

typedef struct nb_play {
    nb_walker walker;
    struct nb_solver *solver; /* of the position */
    nb_options plies;         /* its moves, of which there is at least one */
    double strength;
    bool is_afresh; /* the guess leaves aside the memo, and the unproved work of earlier moves */
    bool guesses;
    uint64_t proof_work; /* that may still go into a proof */
    /* The move must be the first that wins, or else the best, and need not set a trap. */
    bool is_advice;

    nb_verdict guess, proof;
    bool has_outcome; /* in `proof`, even while that has no move */
} nb_play;

static inline bool nb_has_move(const nb_verdict *verdict) {
    return nb_options_count(&verdict->move) > 0;
}

/* Keeps the move that it had if there is no memory for the new one. */
nimber_status nb_give_verdict(nb_verdict *verdict, nb_option move, bool is_proved,
                              nimber_outcome outcome);

/* For the methods that guess. A sum has no estimate. */
static inline bool nb_has_estimate(const nb_problem *problem) {
    return problem->parts == 1 && problem->part.game->rules.estimate;
}

double nb_guess_share(const nb_problem *problem);

/* What such a method returns, given how its work ended: NIMBER_OK once more would not help. */
nimber_status nb_end_guess(const nb_problem *problem, nimber_status status);

/* The share of a turn that is so short that a small limit on positions still has several. */
double nb_share_within_limit(const nb_problem *problem);

#endif
