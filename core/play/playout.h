/* A playout: random moves from a position to the end of the game. */
#ifndef NB_PLAYOUT_H
#define NB_PLAYOUT_H

#include "play/walker.h"

/* A playout that is still going after so many moves counts as a draw. */
enum { NB_LONGEST_PLAYOUT = 1000 };

typedef struct nb_playout {
    nimber_buffer list, next, picked;
    size_t length;
    bool others_turn;
    /* For the player who began: the points, or 1, 0 and -1 for a win, a draw and a loss. */
    double value;
    struct {
        uint32_t name;
        bool by_other;
    } moves[NB_LONGEST_PLAYOUT];
} nb_playout;

/* Moves that have one label count as the same move, wherever they are played. */
static inline uint32_t nb_name_of_move(nimber_bytes label) {
    return (uint32_t)(nb_mix(nb_digest_bytes(NB_DIGEST_START, label)) >> 32);
}

void nb_playout_init(nb_playout *playout, nimber_context *context);
void nb_playout_free(nb_playout *playout);

nimber_status nb_playout_start(nb_playout *playout, nimber_bytes list);

/* NIMBER_OK once it has its value, and NIMBER_PAUSED when a pause is due before that. */
nimber_status nb_playout_run(nb_playout *playout, nb_walker *walker);

#endif
