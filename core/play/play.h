/* The problem of choosing a move, and what the methods have made of it so far. One of them seeks a
   proof, one a good guess, and one the short wins and losses. The first to be sure of its move ends
   the work. */
#ifndef NB_PLAY_H
#define NB_PLAY_H

#include "play/walker.h"
#include "solve/method.h"

typedef struct nb_verdict {
    nb_options move; /* one, or none so far */
    bool is_proved;  /* the position has this outcome, and the move keeps it */
    nimber_outcome outcome;
} nb_verdict;

/* Counts of plies, its own included, within which a ply is known not to lose or to lose; or 0. */
typedef struct nb_safety {
    uint8_t safe_within, lost_within;
} nb_safety;

enum { NB_SHORT_LOSS = 4 }; /* plies */

typedef struct nb_tactics {
    nb_verdict verdict;     /* a short win, or else the ply that is known to be safe for longest */
    unsigned safe_within;   /* of that ply */
    unsigned danger;        /* the most plies that a short loss has taken */
    nimber_buffer safeties; /* an nb_safety for each ply, once there is a verdict */
    nimber_buffer lost;     /* the index of each ply that loses, as a size_t */
} nb_tactics;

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
    nb_tactics tactics;
    bool has_outcome; /* in `proof`, even while that has no move */
} nb_play;

static inline bool nb_has_move(const nb_verdict *verdict) {
    return nb_options_count(&verdict->move) > 0;
}

/* Keeps the move that it had if there is no memory for the new one. */
nimber_status nb_give_verdict(nb_verdict *verdict, nb_option move, bool is_proved,
                              nimber_outcome outcome);

static inline bool nb_is_same_ply(nb_option a, nb_option b) {
    return a.part == b.part && a.again == b.again && nb_bytes_equal(a.list, b.list);
}

/* The index of the verdict's move among the plies, or else their count. */
size_t nb_ply_of(const nb_play *play, const nb_verdict *verdict);

/* The one to go by. It may have no move. */
const nb_verdict *nb_best_verdict(const nb_play *play);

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
