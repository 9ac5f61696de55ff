#include "play/play.h"

#include <math.h>

nimber_status nb_give_verdict(nb_verdict *verdict, nb_option move, bool is_proved,
                              nimber_outcome outcome) {
    nb_options fresh = nb_options_new(verdict->move.bytes.context, true);
    nimber_status status = nb_options_add(&fresh, move);
    nb_options_free(status == NIMBER_OK ? &verdict->move : &fresh);
    if (status == NIMBER_OK) *verdict = (nb_verdict){fresh, is_proved, outcome};
    return status;
}

double nb_share_within_limit(const nb_problem *problem) {
    enum { SEVERAL_TURNS = 2048 };
    return fmin(1, (double)problem->query->limits.positions / SEVERAL_TURNS);
}

/* In a loopy game that is solved, a slower win than the proof's could undo its progress. */
double nb_guess_share(const nb_problem *problem) {
    const nb_play *play = problem->play;
    bool waits = problem->is_loopy && play->has_outcome && play->proof_work > 0;
    return waits ? 0 : nb_share_within_limit(problem);
}

nimber_status nb_end_guess(const nb_problem *problem, nimber_status status) {
    const nb_verdict *guess = &problem->play->guess;
    bool has_ended = status == NIMBER_OK || nb_is_too_large(problem->query->context, status);
    if (!has_ended && status != NIMBER_PAUSED) return status;
    /* In a loopy game the proof's quickest win is worth waiting for. */
    bool waits = problem->is_loopy && problem->play->proof_work > 0;
    if (guess->is_proved && guess->outcome == NIMBER_WIN)
        return waits ? NIMBER_DECLINED : NIMBER_OK;
    return has_ended ? NIMBER_DECLINED : NIMBER_PAUSED;
}
