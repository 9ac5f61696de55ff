/* The queries whose answer is a number or an outcome. */
#include "nimber/queries.h"
#include "queries/find.h"
#include "queries/lead.h"

static nimber_bytes whole(const nb_solver *solver) {
    return nb_buffer_bytes(&solver->list);
}

nimber_status nb_outcome_job(nb_solver *solver, void *outcome) {
    NB_TRY(nb_audit(solver, NIMBER_BY_OUTCOME));
    return nb_find_verdict(solver, outcome);
}

nimber_status nimber_outcome_of(const nimber_position *position, const nimber_limits *limits,
                                nimber_outcome *outcome) {
    NB_REQUIRE(nb_position_context(position), outcome);
    return nb_solve(position, limits, nb_outcome_job, outcome);
}

static nimber_status wins_job(nb_solver *solver, void *wins) {
    NB_TRY(nb_audit(solver, NIMBER_BY_OUTCOME));
    return nb_find_outcome_reaches(solver, whole(solver), NIMBER_WIN, wins);
}

nimber_status nimber_wins(const nimber_position *position, const nimber_limits *limits,
                          bool *wins) {
    NB_REQUIRE(nb_position_context(position), wins);
    return nb_solve(position, limits, wins_job, wins);
}

static nimber_status grundy_job(nb_solver *solver, void *value) {
    NB_TRY(nimber_require_values(solver->game, "grundy"));
    NB_TRY(nb_audit(solver, NIMBER_BY_GRUNDY));
    return nb_find_value(solver, whole(solver), value);
}

nimber_status nimber_grundy(const nimber_position *position, const nimber_limits *limits,
                            int64_t *value) {
    NB_REQUIRE(nb_position_context(position), value);
    return nb_solve(position, limits, grundy_job, value);
}

static nimber_status remoteness_job(nb_solver *solver, void *moves) {
    if (nb_solver_is(solver, NIMBER_SCORING))
        return nb_fail(solver->context, NIMBER_UNSUPPORTED,
                       "a scoring game has no remoteness: its players seek points, not speed");
    NB_TRY(nb_audit(solver, NIMBER_BY_REMOTENESS));
    nimber_plan plan;
    nimber_status planned = nb_find_plan(solver, &plan);
    if (planned == NIMBER_DECLINED) {
        nb_remoteness found;
        NB_TRY(nb_find_remoteness(solver, whole(solver), &found));
        plan = (nimber_plan){found.outcome, (int64_t)found.moves, 0};
    } else {
        NB_TRY(planned);
    }
    if (plan.outcome == NIMBER_DRAW)
        return nb_fail(solver->context, NIMBER_UNSUPPORTED,
                       "the position is a draw, and a draw has no remoteness");
    *(int64_t *)moves = plan.remoteness;
    return NIMBER_OK;
}

nimber_status nimber_remoteness(const nimber_position *position, const nimber_limits *limits,
                                int64_t *moves) {
    NB_REQUIRE(nb_position_context(position), moves);
    return nb_solve(position, limits, remoteness_job, moves);
}

static nimber_status score_job(nb_solver *solver, void *score) {
    if (!nb_solver_is(solver, NIMBER_SCORING))
        return nb_fail(solver->context, NIMBER_UNSUPPORTED,
                       "%s has no score, because it does not set scoring",
                       nimber_game_title(solver->game));
    NB_TRY(nb_audit(solver, NIMBER_BY_SCORE));
    return nb_find_score(solver, whole(solver), score);
}

nimber_status nimber_score(const nimber_position *position, const nimber_limits *limits,
                           int64_t *score) {
    NB_REQUIRE(nb_position_context(position), score);
    return nb_solve(position, limits, score_job, score);
}
