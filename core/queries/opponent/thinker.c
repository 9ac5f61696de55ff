/* Choosing a move, at once or in steps: an opponent's, for which a limit only ends the thinking,
   and an adviser's, which must be proved. */
#include <math.h>

#include "base/steps.h"
#include "nimber/opponent.h"
#include "play/play.h"
#include "queries/lead.h"
#include "queries/moves.h"
#include "queries/scheduler.h"
#include "queries/stepped.h"

#define DEFAULT_SECONDS 1.0
#define WORKING_SHARE 0.97 /* of the seconds; the rest is for giving the memory back */
#define MOST_WEAK_WORK 1e7 /* for a proof, just below full strength */
enum { SPARE_BYTES = 1 << 20 };

struct nimber_thinker {
    nb_stepper stepper;
    nimber_limits limits; /* with every default filled in */
    nb_play play;
    nb_scheduler scheduler;
    bool is_listed, is_finished;
    size_t any_ply;
    nimber_outcome ending; /* if there are no plies */
};

/* --- Setting up ------------------------------------------------------------------------------- */

/* One seed serves a whole game, so each position must draw other numbers from it. */
static uint64_t seed_for(const nb_solver *solver, const nimber_opponent *opponent) {
    uint64_t seed = opponent->has_seed ? opponent->seed : (uint64_t)(nimber_now() * 1e9);
    seed = nb_digest_number(NB_DIGEST_START, seed);
    for (size_t i = 0; i < nb_solver_count(solver); i++)
        seed = nb_digest_field(seed, nb_solver_part(solver, i).key);
    return seed;
}

static bool happens(nb_play *play, double chance) {
    enum { GRAIN = 1 << 24 };
    return nb_random_below(&play->walker, GRAIN) < chance * GRAIN;
}

/* A weaker player now and then moves without thinking, and tries for a proof only at times. */
static void share_out_work(nb_play *play) {
    double strength = play->strength;
    play->guesses = !happens(play, pow(1 - strength, 4));
    if (play->guesses && happens(play, strength * strength))
        play->proof_work = strength < 1 ? (uint64_t)pow(MOST_WEAK_WORK, strength) : UINT64_MAX;
}

static nimber_status set_up(nimber_thinker *self, const nimber_position *position,
                            const nimber_opponent *opponent, const nimber_limits *limits) {
    nb_solver *solver = &self->stepper.solver;
    nb_play *play = &self->play;
    NB_TRY(nb_stepper_open(&self->stepper, position));
    self->limits = nb_solver_limits(solver, limits);
    play->walker =
        nb_walker_new(&solver->query, &solver->members, solver->misere, seed_for(solver, opponent));
    play->solver = solver;
    play->plies = play->guess.move = play->proof.move = play->tactics.verdict.move =
        nb_options_new(solver->context, true);
    play->tactics.safeties.context = play->tactics.lost.context = solver->context;
    play->strength = opponent->strength;
    bool is_repeatable = opponent->has_seed && self->limits.positions != UINT64_MAX;
    if (is_repeatable) self->limits.threads = 1;
    play->is_afresh = is_repeatable || play->strength < 1;
    share_out_work(play);
    return NIMBER_OK;
}

/* Gives back the memory of the methods. */
static void finish(nimber_thinker *self) {
    nb_scheduler_free(&self->scheduler);
    nb_solver_rest(&self->stepper.solver);
    self->is_finished = true;
}

void nimber_thinker_free(nimber_thinker *thinker) {
    if (!thinker) return;
    finish(thinker);
    nb_options_free(&thinker->play.plies);
    nb_options_free(&thinker->play.guess.move);
    nb_options_free(&thinker->play.proof.move);
    nb_options_free(&thinker->play.tactics.verdict.move);
    nimber_buffer_free(&thinker->play.tactics.safeties);
    nimber_buffer_free(&thinker->play.tactics.lost);
    nb_walker_free(&thinker->play.walker);
    nb_stepper_close(&thinker->stepper, thinker, sizeof *thinker);
}

static nimber_status new_thinker(const nimber_position *position, const nimber_opponent *opponent,
                                 const nimber_limits *limits, nimber_thinker **thinker) {
    static const nimber_opponent strongest = {.strength = 1};
    nimber_context *context = nb_position_context(position);
    if (!opponent) opponent = &strongest;
    if (!(opponent->strength >= 0 && opponent->strength <= 1)) {
        nb_fail(context, NIMBER_ARGUMENT, "strength must be from 0 to 1, not %g",
                opponent->strength);
        return NIMBER_ARGUMENT;
    }
    nimber_thinker *made = nb_allocate_zeroed(context, 1, sizeof *made);
    if (!made) return NIMBER_LIMIT;
    nimber_status status = set_up(made, position, opponent, limits);
    if (status == NIMBER_OK)
        *thinker = made;
    else
        nimber_thinker_free(made);
    return status;
}

nimber_status nimber_thinker_new(const nimber_position *position, const nimber_opponent *opponent,
                                 const nimber_limits *limits, nimber_thinker **thinker) {
    NB_REQUIRE(nb_position_context(position), thinker);
    NB_TRY(new_thinker(position, opponent, limits, thinker));
    if (!limits || (limits->seconds == 0 && limits->positions == 0))
        (*thinker)->limits.seconds = fmin((*thinker)->limits.seconds, DEFAULT_SECONDS);
    return NIMBER_OK;
}

void nb_thinker_set_lead(nimber_thinker *thinker, int64_t lead) {
    thinker->stepper.solver.lead = lead;
}

/* --- The legal moves -------------------------------------------------------------------------- */

static nimber_status list_job(nb_solver *solver, void *data) {
    nimber_thinker *self = data;
    nb_play *play = &self->play;
    nimber_bytes whole = nb_buffer_bytes(&solver->list);
    nb_part first = nb_solver_part(solver, 0);
    bool ended = false;
    NB_TRY(nb_audit(solver, NIMBER_BY_OUTCOME));
    if (first.key.size > 0)
        NB_TRY(nb_ask_has_ended(&solver->query, first.game, first.key, &ended, &self->ending));
    if (ended) return NIMBER_OK;
    self->ending = nb_outcome_when_stuck(&play->walker);
    nimber_status status =
        nb_options_of_list(&play->plies, &solver->query, &solver->members, whole);
    play->plies.cut |= status != NIMBER_OK;
    return status == NIMBER_LIMIT && nb_options_count(&play->plies) > 0 ? NIMBER_OK : status;
}

static void pose(nimber_thinker *self) {
    nb_solver *solver = &self->stepper.solver;
    nb_problem *problem = &self->scheduler.problem;
    nb_scheduler_init(&self->scheduler, &solver->query, &solver->members);
    problem->play = &self->play;
    problem->list = nb_buffer_bytes(&solver->list);
    problem->part = nb_solver_part(solver, 0);
    problem->parts = nb_solver_count(solver);
    problem->is_loopy = nb_solver_is(solver, NIMBER_LOOPY);
    nb_scheduler_start(&self->scheduler);
}

/* An opponent must move. So if time or memory runs out before the rule has given a move, it gets a
   little more for one. */
static nimber_status list_plies(nimber_thinker *self) {
    nb_play *play = &self->play;
    if (self->is_listed) return NIMBER_OK;
    play->plies.most = NB_MOST_PLIES;
    nimber_status status = nb_step(&self->stepper, &self->limits, INFINITY, list_job, self);
    if (status == NIMBER_LIMIT && !play->is_advice) {
        nimber_limits more = self->limits;
        more.seconds = self->stepper.seconds + DEFAULT_SECONDS;
        if (more.memory < SIZE_MAX - SPARE_BYTES) more.memory += SPARE_BYTES;
        play->plies.most = 1;
        status = nb_step(&self->stepper, &more, INFINITY, list_job, self);
    }
    NB_TRY(status);
    size_t count = nb_options_count(&play->plies);
    if (count == 0 && self->stepper.solver.lead != 0)
        NB_TRY(nb_step(&self->stepper, NULL, INFINITY, nb_outcome_job, &self->ending));
    self->is_listed = true;
    self->is_finished = count == 0;
    self->any_ply = nb_random_below(&play->walker, count);
    play->guesses &= count > 1 || play->plies.cut;
    pose(self);
    return NIMBER_OK;
}

/* --- Thinking --------------------------------------------------------------------------------- */

static nimber_status think_job(nb_solver *solver, void *data) {
    nimber_thinker *self = data;
    nimber_status status;
    do status = nb_take_turn(&self->scheduler);
    while (status == NIMBER_PAUSED && !solver->query.pause_due);
    return status == NIMBER_DECLINED ? NIMBER_OK : status;
}

/* The pause comes just before the time limit, which is there for a rule too slow to reach it. */
static nimber_status work(void *data, double seconds) {
    nimber_thinker *self = data;
    NB_TRY(list_plies(self));
    double end = self->limits.seconds * WORKING_SHARE, left = end - self->stepper.seconds;
    nimber_status status =
        self->is_finished || left <= 0
            ? NIMBER_OK
            : nb_step(&self->stepper, &self->limits, fmin(seconds, left), think_job, self);
    if (status == NIMBER_PAUSED && self->stepper.seconds < end) return status;
    finish(self);
    return status == NIMBER_PAUSED || status == NIMBER_LIMIT ? NIMBER_OK : status;
}

nimber_status nimber_thinker_step(nimber_thinker *thinker, double seconds) {
    if (!thinker) return NIMBER_ARGUMENT;
    NB_TRY(nb_stepper_check(&thinker->stepper, seconds, "thinker"));
    return nb_take_step(thinker->stepper.solver.context, seconds, work, thinker);
}

/* --- The move --------------------------------------------------------------------------------- */

static nimber_status decide(nimber_thinker *self, nimber_decision *decision) {
    const nb_play *play = &self->play;
    size_t count = nb_options_count(&play->plies);
    if (count == 0) {
        decision->is_proved = true;
        decision->outcome = self->ending;
        return NIMBER_OK;
    }
    const nb_verdict *best = nb_best_verdict(play);
    nb_option move = nb_has_move(best)
                         ? nb_options_at(&best->move, 0)
                         : nb_options_at(&play->plies, play->is_advice ? 0 : self->any_ply);
    bool any_move_keeps_it = play->proof.outcome == NIMBER_LOSS || (count == 1 && !play->plies.cut);
    bool is_kept = play->has_outcome && any_move_keeps_it;
    decision->is_proved = is_kept || best->is_proved;
    decision->outcome = is_kept           ? play->proof.outcome
                        : best->is_proved ? best->outcome
                                          : NIMBER_DRAW;
    /* Adding a move polls the query, which has ended and so has no limit left to enforce. */
    self->stepper.solver.query.countdown = 2;
    nimber_status status = nb_moves_add(&decision->moves, &self->stepper.solver, move.part, move);
    if (status != NIMBER_OK) nimber_moves_free(&decision->moves);
    return status;
}

nimber_status nimber_thinker_move(nimber_thinker *thinker, nimber_decision *decision) {
    nimber_context *context = thinker ? thinker->stepper.solver.context : NULL;
    if (decision) *decision = (nimber_decision){.moves.context = context};
    NB_REQUIRE(context, decision);
    NB_TRY(nb_stepper_check(&thinker->stepper, 0, "thinker"));
    NB_TRY(list_plies(thinker));
    return decide(thinker, decision);
}

nimber_status nb_thinker_conclude(nimber_thinker *thinker, nimber_decision *decision) {
    nimber_status status = nimber_thinker_step(thinker, INFINITY);
    if (status == NIMBER_OK) status = nimber_thinker_move(thinker, decision);
    nimber_thinker_free(thinker);
    return status;
}

nimber_status nimber_choose(const nimber_position *position, const nimber_opponent *opponent,
                            const nimber_limits *limits, nimber_decision *decision) {
    nimber_context *context = nb_position_context(position);
    if (decision) *decision = (nimber_decision){.moves.context = context};
    NB_REQUIRE(context, decision);
    nimber_thinker *thinker = NULL;
    NB_TRY(nimber_thinker_new(position, opponent, limits, &thinker));
    return nb_thinker_conclude(thinker, decision);
}

/* A limit is a failure only if it leaves no move that is proved. */
static nimber_status advise(nimber_thinker *self, nimber_decision *decision) {
    self->play.is_advice = true;
    self->play.guesses = false;
    NB_TRY(list_plies(self));
    nimber_status status = self->is_finished
                               ? NIMBER_OK
                               : nb_step(&self->stepper, &self->limits, INFINITY, think_job, self);
    if (status != NIMBER_LIMIT) NB_TRY(status);
    NB_TRY(decide(self, decision));
    if (decision->is_proved) return NIMBER_OK;
    nimber_moves_free(&decision->moves);
    if (status == NIMBER_LIMIT) return status;
    return nb_fail(self->stepper.solver.context, NIMBER_RULE,
                   "no move of %s keeps its outcome: a rule is not pure, or normalize or split "
                   "changes the game",
                   nimber_game_title(self->stepper.solver.game));
}

nimber_status nimber_advise(const nimber_position *position, const nimber_limits *limits,
                            nimber_advice *advice, nimber_moves *moves) {
    nimber_context *context = nb_position_context(position);
    if (moves) *moves = (nimber_moves){.context = context};
    NB_REQUIRE(context, advice);
    NB_REQUIRE(context, moves);
    nimber_thinker *thinker = NULL;
    NB_TRY(new_thinker(position, NULL, limits, &thinker));
    nimber_decision decision = {*moves};
    nimber_status status = advise(thinker, &decision);
    nimber_thinker_free(thinker);
    *moves = decision.moves;
    *advice = moves->count == 0                ? NIMBER_GAME_OVER
              : decision.outcome == NIMBER_WIN ? NIMBER_WINNING_MOVE
                                               : NIMBER_NO_WINNING_MOVE;
    return status;
}
