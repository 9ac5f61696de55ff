/* The queries whose answer is a number or an outcome. */
#include "engine/solver.h"
#include "nimber/queries.h"

static nimber_bytes whole(const nb_solver *solver) {
    return nb_buffer_bytes(&solver->list);
}

static nimber_status outcome_job(nb_solver *solver, void *outcome) {
    return nb_find_outcome(solver, whole(solver), outcome);
}

nimber_status nimber_outcome_of(const nimber_position *position, const nimber_limits *limits,
                                nimber_outcome *outcome) {
    NB_REQUIRE(nb_position_context(position), outcome);
    return nb_solve(position, limits, outcome_job, outcome);
}

static nimber_status grundy_job(nb_solver *solver, void *value) {
    NB_TRY(nb_require_values(solver->game, "grundy"));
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
    nimber_plan plan;
    nimber_status planned = nb_find_plan(solver, &plan);
    if (planned == NIMBER_DECLINED) {
        uint64_t fact;
        NB_TRY(nb_find_remoteness(solver, whole(solver), &fact));
        plan = (nimber_plan){nb_outcome_of(fact), (int64_t)nb_moves_of(fact), 0};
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
                       nb_game_title(solver->game));
    uint64_t fact;
    NB_TRY(nb_find_score(solver, whole(solver), &fact));
    *(int64_t *)score = nb_score_of(fact);
    return NIMBER_OK;
}

nimber_status nimber_score(const nimber_position *position, const nimber_limits *limits,
                           int64_t *score) {
    NB_REQUIRE(nb_position_context(position), score);
    return nb_solve(position, limits, score_job, score);
}

typedef struct value_range {
    int64_t first, last;
    nimber_buffer *values;
} value_range;

static nimber_status value_of_integer(nb_solver *solver, int64_t state, uint64_t *value) {
    uint8_t bytes[NB_INTEGER_BYTES];
    nb_buffer_reset(&solver->keys);
    NB_TRY(nb_key_of_state(solver->game, (nimber_bytes){bytes, nb_encode_integer(bytes, state)},
                           &solver->keys));
    nb_buffer_reset(&solver->scratch);
    nb_parts_append(&solver->scratch, solver->game, nb_buffer_bytes(&solver->keys));
    NB_TRY(solver->scratch.status);
    return nb_find_value(solver, nb_buffer_bytes(&solver->scratch), value);
}

static nimber_status values_job(nb_solver *solver, void *data) {
    const value_range *range = data;
    NB_TRY(nb_require_values(solver->game, "values"));
    if (range->last < range->first) return NIMBER_OK;
    uint64_t span = (uint64_t)range->last - (uint64_t)range->first;
    NB_TRY(nb_require_memory(solver->context, ((double)span + 1) * sizeof(int64_t),
                             "the list of values"));
    for (uint64_t i = 0; i <= span; i++) {
        uint64_t value;
        NB_TRY(value_of_integer(solver, (int64_t)((uint64_t)range->first + i), &value));
        nimber_buffer_append(range->values, &value, sizeof value);
        NB_TRY(range->values->status);
        solver->query.fraction = (double)i / ((double)span + 1);
    }
    return NIMBER_OK;
}

nimber_status nimber_values(nimber_game *game, int64_t first, int64_t last,
                            const nimber_limits *limits, nimber_buffer *values) {
    NB_REQUIRE(nimber_game_context(game), values);
    nimber_position *any;
    NB_TRY(nimber_position_over(game, &any));
    nimber_status status = nb_solve(any, limits, values_job, &(value_range){first, last, values});
    nimber_position_release(any);
    return status;
}
