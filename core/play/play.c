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

size_t nb_ply_of(const nb_play *play, const nb_verdict *verdict) {
    size_t count = nb_options_count(&play->plies), index = nb_has_move(verdict) ? 0 : count;
    while (index < count &&
           !nb_is_same_ply(nb_options_at(&play->plies, index), nb_options_at(&verdict->move, 0)))
        index++;
    return index;
}

/* A guess must be known to survive each short loss that has been seen. In a lost position a trap
   may run any risk but that of losing at once. */
const nb_verdict *nb_best_verdict(const nb_play *play) {
    enum { AT_ONCE = 2 };
    const nb_tactics *tactics = &play->tactics;
    const nb_verdict *best = nb_has_move(&play->proof) ? &play->proof : &play->guess;
    if (tactics->verdict.is_proved) return &tactics->verdict;
    if (!nb_has_move(&tactics->verdict) || (best->is_proved && best->outcome != NIMBER_LOSS))
        return best;
    size_t ply = nb_ply_of(play, best);
    if (ply == nb_options_count(&play->plies)) return best->is_proved ? best : &tactics->verdict;
    nb_safety safety = NB_ITEMS(nb_safety, tactics->safeties)[ply];
    if (best->is_proved) return safety.lost_within == AT_ONCE ? &tactics->verdict : best;
    unsigned needed = tactics->danger > AT_ONCE ? tactics->danger : AT_ONCE;
    if (needed > tactics->safe_within) needed = tactics->safe_within;
    return safety.safe_within >= needed && !safety.lost_within ? best : &tactics->verdict;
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
