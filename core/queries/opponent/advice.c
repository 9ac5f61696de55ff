/* An opponent's move, with "no winning move" and "game over" told apart. */
#include <math.h>

#include "base/context.h"
#include "nimber/opponent.h"
#include "rules/position.h"

/* The longest resistance can cost far more than the outcome, so it gets no more than this. */
#define RESISTING_SECONDS 1.0
#define LEAST_SECONDS 0.001

static nimber_limits half_of_the_rest(nimber_limits limits, double started) {
    double left = limits.seconds - (nb_now() - started);
    limits.seconds = fmax(fmin(left, RESISTING_SECONDS) / 2, LEAST_SECONDS);
    return limits;
}

/* NIMBER_DECLINED unless the move is proved to keep the outcome. */
static nimber_status choose_proved(const nimber_position *position, const nimber_limits *limits,
                                   nimber_decision *decision) {
    NB_TRY(nimber_choose(position, NULL, limits, decision));
    if (decision->is_proved) return NIMBER_OK;
    nimber_moves_free(&decision->moves);
    return NIMBER_DECLINED;
}

/* For a position without a win. It is NIMBER_DECLINED if that may be a draw that it cannot keep. */
static nimber_status resist(const nimber_position *position, nimber_limits limits, double started,
                            nimber_moves *moves) {
    nimber_limits half = half_of_the_rest(limits, started);
    nimber_status status = nimber_best_move(position, &half, moves);
    if (status != NIMBER_LIMIT) return status;
    nimber_decision decision;
    half = half_of_the_rest(limits, started);
    NB_TRY(choose_proved(position, &half, &decision));
    *moves = decision.moves;
    return NIMBER_OK;
}

/* The first winning move in the rule's order may cost far more than one that the memo has. */
static nimber_status recall_move(const nimber_position *position, nimber_limits limits,
                                 nimber_advice *advice, nimber_moves *moves) {
    nimber_context *context = nb_position_context(position);
    char message[NIMBER_MESSAGE_SIZE];
    nimber_limit reached = nimber_limit_reached(context);
    memcpy(message, nimber_message(context), sizeof message);
    limits.seconds = fmax(fmin(limits.seconds, RESISTING_SECONDS) / 10, LEAST_SECONDS);
    nimber_decision decision;
    nimber_status status = choose_proved(position, &limits, &decision);
    if (status == NIMBER_DECLINED) return nb_fail_limit(context, reached, "%s", message);
    NB_TRY(status);
    *moves = decision.moves;
    *advice = moves->count == 0                ? NIMBER_GAME_OVER
              : decision.outcome == NIMBER_WIN ? NIMBER_WINNING_MOVE
                                               : NIMBER_NO_WINNING_MOVE;
    return NIMBER_OK;
}

nimber_status nimber_advise(const nimber_position *position, const nimber_limits *limits,
                            nimber_advice *advice, nimber_moves *moves) {
    NB_REQUIRE(nb_position_context(position), advice);
    double started = nb_now();
    nimber_limits all;
    NB_TRY(nimber_limits_in_force(position, limits, &all));
    nimber_status status = nimber_winning_move(position, limits, moves);
    if (status == NIMBER_OK && moves->count > 0) {
        *advice = NIMBER_WINNING_MOVE;
        return NIMBER_OK;
    }
    if (status == NIMBER_OK) {
        nimber_moves_free(moves);
        bool is_scoring = nimber_game_flags(nimber_position_game(position)) & NIMBER_SCORING;
        status = is_scoring ? NIMBER_DECLINED : resist(position, all, started, moves);
        if (status == NIMBER_DECLINED) status = nimber_best_move(position, limits, moves);
    }
    if (status == NIMBER_LIMIT) return recall_move(position, all, advice, moves);
    NB_TRY(status);
    *advice = moves->count > 0 ? NIMBER_NO_WINNING_MOVE : NIMBER_GAME_OVER;
    return NIMBER_OK;
}
