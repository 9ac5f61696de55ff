/* Choosing a move under a deadline. The solver and a heuristic search take turns, until one of them
   has a move that needs no more thought or a limit is reached. */
#include <math.h>

#include "base/steps.h"
#include "nimber/opponent.h"
#include "queries/moves.h"
#include "queries/opponent/proof.h"
#include "queries/stepped.h"

#define DEFAULT_SECONDS 1.0
#define WORKING_SHARE 0.97 /* of the seconds; the rest is for giving the memory back */
#define PROVING_SHARE 0.4  /* of the work, until the outcome is known */
#define SHORTEST_TURN 0.001
#define MOST_WEAK_POSITIONS 1e7 /* for the solver, just below full strength */
enum { SPARE_BYTES = 1 << 20 };

/* The solver or the heuristic search. */
typedef struct worker {
    bool is_active;
    double seconds;
    uint64_t positions, most_positions;
} worker;

struct nimber_thinker {
    nb_solver solver;
    nimber_position *position;
    nimber_limits limits; /* with every default filled in */
    double strength;
    bool is_repeatable, is_listed, is_stepping;
    uint64_t id_total;
    double seconds, report_at; /* spent so far, and when progress is next due */
    worker proving, guessing;
    nb_walker walker;
    nb_plies plies;
    size_t any_ply;
    nimber_outcome ending; /* if there are no plies */
    nb_proof proof;
    nb_heuristic *heuristic; /* null until its first turn */
};

static nimber_bytes whole(const nimber_thinker *self) {
    return nb_buffer_bytes(&self->solver.list);
}

/* --- Setting up ------------------------------------------------------------------------------- */

/* One seed serves a whole game, so each position must draw other numbers from it. */
static uint64_t seed_for(const nb_solver *solver, const nimber_opponent *opponent) {
    uint64_t seed = opponent->has_seed ? opponent->seed : (uint64_t)(nb_now() * 1e9);
    seed = nb_digest_number(NB_DIGEST_START, seed);
    for (size_t i = 0; i < nb_solver_count(solver); i++)
        seed = nb_digest_field(seed, nb_solver_part(solver, i).key);
    return seed;
}

static bool happens(nimber_thinker *self, double chance) {
    enum { GRAIN = 1 << 24 };
    return nb_random_below(&self->walker, GRAIN) < chance * GRAIN;
}

/* A weaker player now and then moves without thinking, and tries for a proof only at times. */
static void share_out_work(nimber_thinker *self) {
    double strength = self->strength;
    bool thinks = !happens(self, pow(1 - strength, 4));
    self->guessing.is_active = thinks;
    self->proving.is_active = thinks && happens(self, strength * strength);
    uint64_t all = self->limits.positions, weak = (uint64_t)pow(MOST_WEAK_POSITIONS, strength);
    self->guessing.most_positions = all - all / 2;
    self->proving.most_positions = strength < 1 && weak < all / 2 ? weak : all / 2;
}

static nimber_status set_up(nimber_thinker *self, const nimber_opponent *opponent,
                            const nimber_limits *limits) {
    nb_solver *solver = &self->solver;
    NB_TRY(nb_solver_open(solver, self->position));
    NB_TRY(nimber_limits_in_force(self->position, limits, &self->limits));
    if (!limits || (limits->seconds == 0 && limits->positions == 0))
        self->limits.seconds = fmin(self->limits.seconds, DEFAULT_SECONDS);
    self->strength = opponent->strength;
    self->is_repeatable = opponent->has_seed && self->limits.positions != UINT64_MAX;
    if (self->is_repeatable) self->limits.threads = 1;
    self->id_total = nb_id_total(&solver->members);
    self->walker =
        nb_walker_new(&solver->query, &solver->members, solver->misere, seed_for(solver, opponent));
    self->plies = nb_plies_new(solver->context);
    self->proof = nb_proof_new(solver, &self->walker, &self->plies);
    self->proof.is_repeatable = self->is_repeatable;
    share_out_work(self);
    return NIMBER_OK;
}

void nimber_thinker_free(nimber_thinker *thinker) {
    if (!thinker) return;
    nimber_position *position = thinker->position;
    if (thinker->heuristic) thinker->heuristic->free(thinker->heuristic);
    nb_proof_free(&thinker->proof);
    nb_plies_free(&thinker->plies);
    nb_walker_free(&thinker->walker);
    nb_solver_close(&thinker->solver);
    nb_end_steps(nb_position_context(position));
    nb_free(nb_position_context(position), thinker, sizeof *thinker);
    nimber_position_release(position);
}

nimber_status nimber_thinker_new(const nimber_position *position, const nimber_opponent *opponent,
                                 const nimber_limits *limits, nimber_thinker **thinker) {
    static const nimber_opponent strongest = {.strength = 1};
    nimber_context *context = nb_position_context(position);
    NB_REQUIRE(context, thinker);
    if (!opponent) opponent = &strongest;
    if (!(opponent->strength >= 0 && opponent->strength <= 1))
        return nb_fail(context, NIMBER_ARGUMENT, "strength must be from 0 to 1, not %g",
                       opponent->strength);
    nimber_thinker *made = nb_allocate_zeroed(context, 1, sizeof *made);
    if (!made) return NIMBER_LIMIT;
    made->position = nimber_position_retain((nimber_position *)position);
    nimber_status status = set_up(made, opponent, limits);
    if (status == NIMBER_OK)
        *thinker = made;
    else
        nimber_thinker_free(made);
    return status;
}

/* --- The legal moves -------------------------------------------------------------------------- */

static nimber_status list_within(nimber_thinker *self, const nimber_limits *limits, size_t most) {
    NB_TRY(nb_solver_enter(&self->solver, limits));
    bool ended = false;
    nb_plies_reset(&self->plies);
    nimber_status status = nb_audit(&self->solver, NIMBER_BY_OUTCOME);
    if (status == NIMBER_OK)
        status = nb_has_result(&self->walker, whole(self), &ended, &self->ending);
    if (status == NIMBER_OK && !ended) {
        self->ending = nb_outcome_when_stuck(&self->walker);
        status = nb_plies_list(&self->walker, whole(self), most, &self->plies);
    }
    if (status == NIMBER_LIMIT && nb_plies_count(&self->plies) > 0) status = NIMBER_OK;
    self->seconds += nb_now() - self->solver.query.started;
    return nb_solver_leave(&self->solver, status);
}

/* If time or memory runs out before the rule has given a move, it gets a little more for one. */
static nimber_status list_plies(nimber_thinker *self) {
    if (self->is_listed) return NIMBER_OK;
    nimber_status status = list_within(self, &self->limits, NB_MOST_PLIES);
    if (status == NIMBER_LIMIT) {
        nimber_limits more = self->limits;
        more.seconds = DEFAULT_SECONDS;
        if (more.memory < SIZE_MAX - SPARE_BYTES) more.memory += SPARE_BYTES;
        status = list_within(self, &more, 1);
    }
    NB_TRY(status);
    size_t count = nb_plies_count(&self->plies);
    self->is_listed = true;
    self->any_ply = nb_random_below(&self->walker, count);
    self->proving.is_active &= count > 0;
    self->guessing.is_active &= count > 1 || self->plies.is_cut;
    return NIMBER_OK;
}

/* --- Taking turns ----------------------------------------------------------------------------- */

static nb_verdict guessed(const nimber_thinker *self) {
    return self->heuristic ? self->heuristic->verdict(self->heuristic) : (nb_verdict){0};
}

static nimber_status guess(nimber_thinker *self) {
    nb_solver *solver = &self->solver;
    bool is_afresh = self->is_repeatable || self->strength < 1;
    /* In a lost position the memo would show every move as equally bad. In a loopy game its
       outcomes alone do not show which win makes progress. */
    bool is_lost = self->proof.has_outcome && self->proof.outcome == NIMBER_LOSS;
    bool recalls = !is_afresh && !is_lost && !nb_solver_is(solver, NIMBER_SCORING | NIMBER_LOOPY);
    self->walker.known = recalls ? self->proof.outcome_kind : NULL;
    if (!self->heuristic) {
        nb_heuristic_job job = {&self->walker, whole(self), self->strength, is_afresh};
        bool has_estimate = solver->game->rules.estimate && nb_solver_count(solver) == 1;
        self->heuristic = has_estimate ? nb_deepening_new(&job) : nb_monte_carlo_new(&job);
    }
    return self->heuristic ? self->heuristic->run(self->heuristic) : NIMBER_LIMIT;
}

/* The query goes on from where the worker's last one paused. Its time limit stops a rule that is
   too slow to reach a pause. */
static nimber_status run_query(nimber_thinker *self, worker *turn, double seconds) {
    nb_query *query = &self->solver.query;
    nimber_limits limits = self->limits;
    limits.positions = turn->most_positions;
    size_t depth = query->depth;
    NB_TRY(nb_solver_enter(&self->solver, &limits));
    query->pause_at = query->started + seconds;
    query->started -= self->seconds;
    query->report_at = self->report_at;
    query->depth = depth;
    uint64_t earlier = query->positions = turn->positions;
    nimber_status status = turn == &self->proving ? nb_proof_run(&self->proof) : guess(self);
    self->report_at = query->report_at;
    turn->positions = query->positions;
    query->positions -= earlier; /* the context counts each once */
    return nb_solver_leave(&self->solver, status);
}

static nimber_status ask_query(nimber_thinker *self, double seconds) {
    nimber_context *context = self->solver.context;
    worker *turn = &self->proving;
    nimber_limits limits = self->limits;
    limits.seconds = fmax(seconds, SHORTEST_TURN);
    limits.positions = turn->most_positions - turn->positions;
    uint64_t earlier = context->examined;
    nimber_status status = nb_proof_ask_query(&self->proof, &limits);
    turn->positions += context->examined - earlier;
    return status == NIMBER_OK && self->proof.stage != NB_PROOF_DONE ? NIMBER_PAUSED : status;
}

/* Repeatable play must not depend on the clock, so there the solver has all its turns first. So it
   has in a loopy game that it has solved, where a slower win than its own could undo its progress.
 */
static worker *whose_turn(nimber_thinker *self) {
    if (!self->proving.is_active) return &self->guessing;
    bool is_analysed = self->proof.has_outcome && nb_solver_is(&self->solver, NIMBER_LOOPY);
    if (!self->guessing.is_active || self->is_repeatable || is_analysed) return &self->proving;
    double share = self->proof.has_outcome ? 1 - PROVING_SHARE / 2 : PROVING_SHARE;
    double both = self->proving.seconds + self->guessing.seconds;
    return self->proving.seconds <= share * both ? &self->proving : &self->guessing;
}

static void stop_if_settled(nimber_thinker *self) {
    nb_verdict verdict = guessed(self);
    if (self->proof.is_final || (verdict.is_proved && verdict.outcome == NIMBER_WIN))
        self->proving.is_active = self->guessing.is_active = false;
    if (self->proving.positions >= self->proving.most_positions) self->proving.is_active = false;
    if (!self->proving.is_active) nb_solver_rest(&self->solver);
}

/* A worker that reaches a limit, or fails, has no more turns. */
static nimber_status take_turn(nimber_thinker *self, double longest) {
    worker *turn = whose_turn(self);
    double started = nb_now();
    nimber_status status =
        turn == &self->proving && self->proof.stage == NB_ASKING_QUERY
            ? ask_query(self, longest * (1 - PROVING_SHARE / 2))
            : run_query(self, turn, fmin(longest, SHORTEST_TURN + self->seconds / 8));
    turn->is_active = status == NIMBER_PAUSED;
    stop_if_settled(self);
    double spent = nb_now() - started;
    turn->seconds += spent;
    self->seconds += spent;
    return status == NIMBER_PAUSED || status == NIMBER_LIMIT ? NIMBER_OK : status;
}

static double seconds_left(const nimber_thinker *self) {
    bool has_work = self->proving.is_active || self->guessing.is_active;
    return has_work ? self->limits.seconds * WORKING_SHARE - self->seconds : 0;
}

static nimber_status work(void *data, double seconds) {
    nimber_thinker *self = data;
    double end = self->seconds + seconds;
    NB_TRY(list_plies(self));
    /* Even the shortest step gets somewhere. */
    end = fmax(end, self->seconds + SHORTEST_TURN / 20);
    while (seconds_left(self) > 0) {
        if (self->seconds >= end) return NIMBER_PAUSED;
        NB_TRY(take_turn(self, fmin(end - self->seconds, seconds_left(self))));
    }
    nb_solver_rest(&self->solver);
    return NIMBER_OK;
}

static nimber_status require_usable(const nimber_thinker *self) {
    nimber_context *context = self->solver.context;
    if (self->is_stepping)
        return nb_fail(context, NIMBER_RULE, "a thinker cannot be used during its own step");
    return nb_require_same_games(&self->solver, self->id_total, "thinker");
}

nimber_status nimber_thinker_step(nimber_thinker *thinker, double seconds) {
    if (!thinker) return NIMBER_ARGUMENT;
    if (!(seconds >= 0))
        return nb_fail(thinker->solver.context, NIMBER_ARGUMENT,
                       "a step takes 0 seconds or more, not %g", seconds);
    NB_TRY(require_usable(thinker));
    thinker->is_stepping = true;
    nimber_status status = nb_take_step(thinker->solver.context, seconds, work, thinker);
    thinker->is_stepping = false;
    return status;
}

/* --- The move --------------------------------------------------------------------------------- */

static nb_verdict best_verdict(const nimber_thinker *self) {
    const nb_proof *proof = &self->proof;
    nb_verdict proved = nb_proof_verdict(proof), verdict = guessed(self);
    if (proved.is_proved) return proved;
    if (verdict.option.list.size == 0) {
        const nb_ply *ply = nb_ply_at(&self->plies, self->any_ply);
        verdict = (nb_verdict){ply->part, nb_option_of_ply(ply, &self->plies.bytes)};
    }
    bool is_forced = nb_plies_count(&self->plies) == 1 && !self->plies.is_cut;
    if (proof->has_outcome && (proof->outcome == NIMBER_LOSS || is_forced)) {
        verdict.is_proved = true;
        verdict.outcome = proof->outcome;
    }
    return verdict;
}

nimber_status nimber_thinker_move(nimber_thinker *thinker, nimber_decision *decision) {
    nimber_context *context = thinker ? thinker->solver.context : NULL;
    if (decision) *decision = (nimber_decision){.moves.context = context};
    NB_REQUIRE(context, decision);
    NB_TRY(require_usable(thinker));
    thinker->is_stepping = true;
    nimber_status status = list_plies(thinker);
    thinker->is_stepping = false;
    NB_TRY(status);
    if (nb_plies_count(&thinker->plies) == 0) {
        decision->is_proved = true;
        decision->outcome = thinker->ending;
        return NIMBER_OK;
    }
    nb_verdict verdict = best_verdict(thinker);
    decision->is_proved = verdict.is_proved;
    decision->outcome = verdict.is_proved ? verdict.outcome : NIMBER_DRAW;
    /* Adding a move polls the query, which has ended and so has no limit left to enforce. */
    thinker->solver.query.countdown = 2;
    status = nb_moves_add(&decision->moves, &thinker->solver, verdict.part, verdict.option);
    if (status != NIMBER_OK) nimber_moves_free(&decision->moves);
    return status;
}

nimber_status nimber_choose(const nimber_position *position, const nimber_opponent *opponent,
                            const nimber_limits *limits, nimber_decision *decision) {
    nimber_context *context = nb_position_context(position);
    if (decision) *decision = (nimber_decision){.moves.context = context};
    NB_REQUIRE(context, decision);
    nimber_thinker *thinker = NULL;
    NB_TRY(nimber_thinker_new(position, opponent, limits, &thinker));
    nimber_status status = nimber_thinker_step(thinker, INFINITY);
    if (status == NIMBER_OK) status = nimber_thinker_move(thinker, decision);
    nimber_thinker_free(thinker);
    return status;
}
