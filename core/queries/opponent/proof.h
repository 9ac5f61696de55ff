/* The solver's share of choosing a move: the outcome, then a move that keeps it, and then the best
   such move. It can pause anywhere, and each stage leaves a result that can be played. */
#ifndef NB_PROOF_H
#define NB_PROOF_H

#include "play/heuristic.h"
#include "queries/find.h"

typedef enum nb_stage {
    NB_FINDING_OUTCOME,
    NB_RECALLING_MOVE, /* a short look at each ply, as the outcome's proof has usually solved one */
    NB_ASKING_QUERY,   /* the caller must make a query of its own: see nb_proof_ask_query */
    NB_FINDING_MOVE,
    NB_FINDING_WORTH,
    NB_FINDING_BEST,
    NB_SETTING_TRAPS,
    NB_PROOF_DONE
} nb_stage;

typedef struct nb_proof {
    nb_solver *solver;
    nb_walker *walker;
    const nb_plies *plies;       /* of the solver's position */
    const nb_kind *outcome_kind; /* once the work has begun */
    nb_stage stage;
    bool is_paused;             /* in the middle of the solver's search */
    bool is_repeatable;         /* no result may depend on the clock */
    uint64_t limit;             /* of positions, for the question that is being asked */
    size_t next;                /* ply */
    bool has_outcome, is_final; /* final: no other search could improve on the move */
    nimber_outcome outcome;
    int64_t worth;
    nb_plies chosen; /* one ply, or none */

    nimber_buffer after, after_reply;
    nb_plies replies; /* to the next ply */
    size_t next_reply, mistakes, trap;
    bool has_replies, has_plain_win;
    double best_chance;
} nb_proof;

nb_proof nb_proof_new(nb_solver *solver, nb_walker *walker, const nb_plies *plies);
void nb_proof_free(nb_proof *proof);

/* Inside the solver's query. NIMBER_PAUSED when a pause is due or the stage is NB_ASKING_QUERY. */
nimber_status nb_proof_run(nb_proof *proof);

/* Outside it: asks for the move as a user would, which reaches a family's shortcuts and the plies
   that were not listed. That cannot pause, so `limits` must keep it short. */
nimber_status nb_proof_ask_query(nb_proof *proof, const nimber_limits *limits);

nb_verdict nb_proof_verdict(const nb_proof *proof);

#endif
