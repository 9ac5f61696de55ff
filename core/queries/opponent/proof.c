/* The method that chooses a move by proof: the outcome, then a move that keeps it, and then the
   best such move. Each stage leaves a result that can be played. */
#include "play/play.h"
#include "queries/moves.h"

/* The work for a question that is only worth a try. */
enum {
    RECALL_WORK = 64,
    REPLY_WORK = 5000,
    BEST_MOVE_WORK = 20000,
    BEST_ADVICE_WORK = 1 << 19 /* under a second, even for an interpreted rule */
};

/* Shares, where the guess has 1. A proof is likely to follow once the outcome is known. */
#define SHARE_BEFORE_OUTCOME (2.0 / 3)
#define SHARE_AFTER_OUTCOME 4.0

/* A player seldom overlooks a reply that wins at once. */
#define CHANCE_TO_MISS_A_PLAIN_WIN 0.1

typedef enum stage {
    FINDING_OUTCOME,
    RECALLING_MOVE, /* a short look at each ply, as the outcome's proof has usually solved one */
    FINDING_WIN,
    TRYING_PLIES, /* each in full, for one that keeps the outcome */
    FINDING_BEST,
    SETTING_TRAPS,
    DONE
} stage;

typedef struct prover {
    nb_play *play;
    nb_solver *solver;
    stage stage;
    uint64_t work_left; /* for the question that is being asked */
    size_t next;        /* ply */
    const nb_kind *outcome_kind;

    nimber_buffer after, after_reply;
    nb_options replies; /* to the next ply */
    size_t next_reply, mistakes, trap;
    bool has_replies, has_plain_win;
    double best_chance;
} prover;

static nimber_outcome outcome_of(const prover *self) {
    return self->play->proof.outcome;
}

static nimber_status choose(const prover *self, nb_option move) {
    return nb_give_verdict(&self->play->proof, move, true, outcome_of(self));
}

static nb_option next_ply(const prover *self) {
    return nb_options_at(&self->play->plies, self->next);
}

/* --- The order of the stages ------------------------------------------------------------------ */

/* In a scoring game the points matter, and in a loopy one a win that is not the quickest may go
   round for ever. */
static bool needs_best(const prover *self) {
    return nb_solver_is(self->solver, NIMBER_SCORING | NIMBER_LOOPY);
}

static void begin_stage(prover *self, stage next) {
    self->stage = next;
    self->next = 0;
    self->work_left = next == RECALLING_MOVE ? RECALL_WORK : UINT64_MAX;
    if (next == FINDING_BEST && !needs_best(self))
        self->work_left = self->play->is_advice ? BEST_ADVICE_WORK : BEST_MOVE_WORK;
}

static void set_traps_or_finish(prover *self) {
    bool sets_traps = outcome_of(self) != NIMBER_WIN && !self->play->is_advice &&
                      !nb_solver_is(self->solver, NIMBER_SCORING);
    begin_stage(self, sets_traps ? SETTING_TRAPS : DONE);
}

/* To find the best of countless moves, all would have to be listed. */
static void seek_best(prover *self) {
    if (self->play->plies.cut && !needs_best(self))
        set_traps_or_finish(self);
    else
        begin_stage(self, FINDING_BEST);
}

/* --- The outcome, and the move ---------------------------------------------------------------- */

static nimber_status follow_plan(prover *self, const nimber_plan *plan) {
    const nb_options *options = &self->solver->options;
    self->play->has_outcome = true;
    self->play->proof.outcome = plan->outcome;
    if (nb_options_count(options) > 0) {
        nb_option move = nb_options_at(options, 0);
        move.part = plan->part;
        NB_TRY(choose(self, move));
    }
    if (self->play->is_advice && plan->outcome == NIMBER_WIN)
        begin_stage(self, FINDING_WIN);
    else
        set_traps_or_finish(self);
    return NIMBER_OK;
}

static nimber_status find_outcome(prover *self) {
    nb_solver *solver = self->solver;
    nimber_plan plan;
    nimber_status status = solver->lead == 0 ? nb_find_plan(solver, &plan) : NIMBER_DECLINED;
    if (status == NIMBER_OK) return follow_plan(self, &plan);
    if (status != NIMBER_DECLINED) return status;
    status = nb_find_verdict(solver, &self->play->proof.outcome);
    self->outcome_kind = solver->kind;
    NB_TRY(status);
    self->play->has_outcome = true;
    bool is_loopy = nb_solver_is(solver, NIMBER_LOOPY);
    if (is_loopy && outcome_of(self) == NIMBER_WIN)
        begin_stage(self, FINDING_WIN);
    else if (is_loopy || outcome_of(self) == NIMBER_LOSS)
        seek_best(self);
    else
        begin_stage(self, RECALLING_MOVE);
    return NIMBER_OK;
}

/* Whether the move that led to `after` gets its player this outcome or a better. */
static nimber_status achieves(nb_solver *solver, const nimber_buffer *after, bool again,
                              nimber_outcome outcome, bool *does) {
    *does = true;
    if (outcome == NIMBER_LOSS) return NIMBER_OK;
    nimber_outcome least = again ? outcome : nb_outcome_across(outcome, false) + 1;
    NB_TRY(nb_find_outcome_reaches(solver, nb_buffer_bytes(after), least, does));
    *does = *does == again;
    return NIMBER_OK;
}

static nimber_status keeps_outcome(prover *self, bool *keeps) {
    nb_solver *solver = self->solver;
    nb_option ply = next_ply(self);
    if (nb_solver_is(solver, NIMBER_SCORING))
        return nb_find_move_is_worth(solver, ply.part, ply,
                                     (int64_t)outcome_of(self) - NIMBER_DRAW - solver->lead, keeps);
    NB_TRY(nb_list_after(nb_buffer_bytes(&solver->list), ply, &self->after));
    return achieves(solver, &self->after, ply.again, outcome_of(self), keeps);
}

static void pass_ply(prover *self) {
    self->has_replies = false;
    self->work_left = self->stage == RECALLING_MOVE ? RECALL_WORK : UINT64_MAX;
    self->next++;
}

static nimber_status try_ply(prover *self) {
    bool keeps;
    NB_TRY(keeps_outcome(self, &keeps));
    if (keeps) NB_TRY(choose(self, next_ply(self)));
    if (!keeps)
        pass_ply(self);
    else if (self->play->is_advice && outcome_of(self) == NIMBER_WIN)
        begin_stage(self, FINDING_WIN);
    else
        seek_best(self);
    return NIMBER_OK;
}

/* A move has a position, where an option has the parts that took the place of one. */
static nimber_status choose_move(prover *self, const nimber_move *move) {
    size_t part = move->part == NIMBER_ANY_PART ? 0 : move->part;
    size_t count = nimber_position_count(move->to) + 1 - nb_solver_count(self->solver);
    nb_buffer_reset(&self->after);
    for (size_t i = part; i < part + count; i++) {
        nb_part left = nb_position_at(move->to, i);
        nb_parts_append(&self->after, left.game, left.key);
    }
    NB_TRY(self->after.status);
    return choose(self, (nb_option){nb_buffer_bytes(&self->after), move->label, move->points, part,
                                    move->again});
}

/* These ask as a user would, which reaches a family's shortcuts and the plies that were not listed.
   The first winning move of a loopy game makes progress, and needs no bettering. */
static nimber_status find_move(prover *self) {
    bool seeks_win = self->stage == FINDING_WIN;
    nimber_moves moves = {.context = self->solver->context};
    nimber_status status =
        (seeks_win ? nb_add_winning_move : nb_add_best_move)(self->solver, &moves);
    if (status == NIMBER_OK && moves.count > 0) status = choose_move(self, moves.items);
    nimber_moves_free(&moves);
    NB_TRY(status);
    if (seeks_win && !self->play->is_advice && !nb_solver_is(self->solver, NIMBER_LOOPY))
        seek_best(self);
    else
        set_traps_or_finish(self);
    return NIMBER_OK;
}

/* --- Traps -------------------------------------------------------------------------------------
   Without a win, the ply to make is the one after which most of the replies are mistakes. */

static nimber_status list_replies(prover *self) {
    bool keeps, ended = false;
    nimber_outcome outcome;
    NB_TRY(keeps_outcome(self, &keeps));
    nimber_bytes after = nb_buffer_bytes(&self->after);
    if (keeps) NB_TRY(nb_has_result(&self->play->walker, after, &ended, &outcome));
    nb_options_reset(&self->replies);
    if (keeps && !ended && !next_ply(self).again)
        NB_TRY(nb_list_plies(&self->play->walker, after, &self->replies));
    self->has_replies = true;
    self->has_plain_win = false;
    self->next_reply = self->mistakes = 0;
    self->work_left = REPLY_WORK;
    return NIMBER_OK;
}

static void pass_reply(prover *self, bool is_mistake) {
    self->mistakes += is_mistake;
    self->next_reply++;
    self->work_left = REPLY_WORK;
}

static nimber_status judge_reply(prover *self) {
    nb_option reply = nb_options_at(&self->replies, self->next_reply);
    nimber_outcome theirs = nb_outcome_across(outcome_of(self), false), outcome;
    bool is_right, is_over = false;
    NB_TRY(nb_list_after(nb_buffer_bytes(&self->after), reply, &self->after_reply));
    NB_TRY(achieves(self->solver, &self->after_reply, reply.again, theirs, &is_right));
    if (is_right && theirs == NIMBER_WIN)
        NB_TRY(nb_is_over(&self->play->walker, nb_buffer_bytes(&self->after_reply), &is_over,
                          &outcome));
    self->has_plain_win |= is_over;
    pass_reply(self, !is_right);
    return NIMBER_OK;
}

static nimber_status weigh_trap(prover *self) {
    size_t replies = nb_options_count(&self->replies);
    if (!self->has_replies) return list_replies(self);
    if (self->next_reply < replies) return judge_reply(self);
    double chance = replies ? (double)self->mistakes / (double)replies : 0;
    if (self->has_plain_win) chance *= CHANCE_TO_MISS_A_PLAIN_WIN;
    if (chance > self->best_chance) {
        self->best_chance = chance;
        self->trap = self->next;
    }
    pass_ply(self);
    return NIMBER_OK;
}

/* --- The method ------------------------------------------------------------------------------- */

/* Asks one question, and after a pause the same again. */
static nimber_status advance(prover *self) {
    if (self->stage == FINDING_OUTCOME) return find_outcome(self);
    if (self->stage == FINDING_WIN || self->stage == FINDING_BEST) return find_move(self);
    if (self->next < nb_options_count(&self->play->plies))
        return self->stage == SETTING_TRAPS ? weigh_trap(self) : try_ply(self);
    if (self->best_chance > 0) NB_TRY(choose(self, nb_options_at(&self->play->plies, self->trap)));
    /* A position's own winning moves are those that win without a lead. */
    bool is_plain_win = outcome_of(self) == NIMBER_WIN && self->solver->lead == 0;
    if (self->stage == RECALLING_MOVE)
        begin_stage(self, is_plain_win ? FINDING_WIN : TRYING_PLIES);
    else if (self->stage == TRYING_PLIES) /* it lies beyond the plies that were listed */
        begin_stage(self, FINDING_BEST), self->work_left = UINT64_MAX;
    else
        begin_stage(self, DONE);
    return NIMBER_OK;
}

/* A reply that is hard to judge is one that the other player may well get wrong. */
static void give_up_question(prover *self) {
    nb_solver_abandon(self->solver);
    if (self->stage == RECALLING_MOVE)
        pass_ply(self);
    else if (self->stage == SETTING_TRAPS)
        pass_reply(self, true);
    else
        set_traps_or_finish(self);
}

static uint64_t less(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static nimber_status prove(prover *self) {
    nb_query *query = &self->solver->query;
    uint64_t *work_left = &self->play->proof_work;
    while (self->stage != DONE && *work_left > 0) {
        uint64_t before = query->work, allowed = less(self->work_left, *work_left);
        uint64_t outer = nb_begin_turn(query, allowed);
        nimber_status status = advance(self);
        nb_end_turn(query, outer);
        *work_left -= less(query->work - before, *work_left);
        if (status == NIMBER_PAUSED) {
            self->work_left -= less(query->work - before, self->work_left);
            if (self->work_left == 0) give_up_question(self);
        } else {
            NB_TRY(status);
        }
        NB_TRY(nb_poll(query));
        if (query->pause_due) return NIMBER_PAUSED;
    }
    return self->stage == DONE && nb_has_move(&self->play->proof) ? NIMBER_OK : NIMBER_DECLINED;
}

static nimber_status run(void *state, nb_problem *problem) {
    prover *self = state;
    nb_play *play = problem->play;
    nimber_status status = prove(self);
    /* In a lost position the memo would show every move as equally bad. In a loopy game its
       outcomes alone do not show which win makes progress. */
    bool is_lost = play->has_outcome && outcome_of(self) == NIMBER_LOSS;
    play->walker.known = play->is_afresh || is_lost || needs_best(self) ? NULL : self->outcome_kind;
    if (status == NIMBER_PAUSED) return status;
    play->proof_work = 0;
    nb_solver_rest(self->solver);
    return play->guesses && nb_is_too_large(self->solver->context, status) ? NIMBER_DECLINED
                                                                           : status;
}

static nb_role suits(const nb_problem *problem) {
    return problem->play->proof_work > 0 ? NB_MAIN : NB_UNSUITED;
}

/* A family's shortcut can use up a limit on positions at a stroke, so the guess then goes first. */
static double share(const nb_problem *problem) {
    if (problem->survey.work == 0 && problem->query->limits.positions != UINT64_MAX) return 0;
    return nb_share_within_limit(problem) *
           (problem->play->has_outcome ? SHARE_AFTER_OUTCOME : SHARE_BEFORE_OUTCOME);
}

static nimber_status start(void *state, nb_problem *problem) {
    prover *self = state;
    nimber_context *context = problem->query->context;
    *self =
        (prover){problem->play, problem->play->solver, .replies = nb_options_new(context, true)};
    self->after.context = self->after_reply.context = context;
    begin_stage(self, FINDING_OUTCOME);
    return NIMBER_OK;
}

static void free_prover(void *state) {
    prover *self = state;
    nb_options_free(&self->replies);
    nimber_buffer_free(&self->after);
    nimber_buffer_free(&self->after_reply);
}

const nb_method nb_proof_method = {.purpose = NB_CHOOSES_MOVES,
                                   .size = sizeof(prover),
                                   .suits = suits,
                                   .share = share,
                                   .start = start,
                                   .run = run,
                                   .free = free_prover};
