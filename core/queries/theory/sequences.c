/* The queries about a whole game whose states are integers: its values, and their period. */
#include "queries/theory/sequences.h"

#include "nimber/period.h"
#include "nimber/queries.h"
#include "queries/find.h"
#include "theory/repetition.h"

/* How far a period is sought by default. Under misère play the positions run out first. */
enum { DEFAULT_HEAPS = 1000, DEFAULT_POSITIONS = 200000 };

nimber_status nb_solve_game(nimber_game *game, const nimber_limits *limits, nb_solver_job job,
                            void *data) {
    nimber_position *any;
    NB_TRY(nimber_position_over(game, &any));
    nimber_status status = nb_solve(any, limits, job, data);
    nimber_position_release(any);
    return status;
}

static nimber_status append_value(nb_solver *solver, int64_t state, nimber_buffer *values) {
    uint8_t bytes[NB_INTEGER_BYTES];
    nb_buffer_reset(&solver->keys);
    NB_TRY(nimber_game_key(solver->game, (nimber_bytes){bytes, nb_encode_integer(bytes, state)},
                           &solver->keys));
    NB_TRY(nb_audit_part(solver, (nb_part){solver->game, nb_buffer_bytes(&solver->keys)},
                         NIMBER_BY_GRUNDY));
    nb_buffer_reset(&solver->scratch);
    nb_parts_append(&solver->scratch, solver->game, nb_buffer_bytes(&solver->keys));
    NB_TRY(solver->scratch.status);
    uint64_t value;
    NB_TRY(nb_find_value(solver, nb_buffer_bytes(&solver->scratch), &value));
    nimber_buffer_append(values, &value, sizeof value);
    return values->status;
}

typedef struct value_range {
    int64_t first, last;
    nimber_buffer *values;
} value_range;

static nimber_status values_by_shortcut(nb_solver *solver, const value_range *range, size_t count) {
    const nimber_game *game = solver->game;
    size_t size = range->values->size;
    if (!game->rules.values || solver->query.limits.no_shortcuts || size % sizeof(int64_t) != 0)
        return NIMBER_DECLINED;
    int64_t *values = nb_buffer_extend(range->values, count * sizeof *values);
    if (!values) return range->values->status;
    nimber_call call = nb_call_of(game, &solver->query);
    nimber_status status =
        nb_call_finish(&call, game->rules.values(game->self, range->first, count, &call, values));
    if (status != NIMBER_OK) range->values->size = size;
    return status;
}

static nimber_status values_job(nb_solver *solver, void *data) {
    const value_range *range = data;
    NB_TRY(nimber_require_values(solver->game, "values"));
    if (range->last < range->first) return NIMBER_OK;
    uint64_t span = (uint64_t)range->last - (uint64_t)range->first;
    NB_TRY(nb_require_memory(solver->context, ((double)span + 1) * sizeof(int64_t),
                             "the list of values"));
    nimber_status status = span < PTRDIFF_MAX / sizeof(int64_t)
                               ? values_by_shortcut(solver, range, (size_t)span + 1)
                               : NIMBER_DECLINED;
    if (status != NIMBER_DECLINED) return status;
    for (uint64_t i = 0; i <= span; i++) {
        NB_TRY(append_value(solver, (int64_t)((uint64_t)range->first + i), range->values));
        solver->query.fraction = (double)i / ((double)span + 1);
    }
    return NIMBER_OK;
}

nimber_status nimber_values(nimber_game *game, int64_t first, int64_t last,
                            const nimber_limits *limits, nimber_buffer *values) {
    NB_REQUIRE(nimber_game_context(game), values);
    return nb_solve_game(game, limits, values_job, &(value_range){first, last, values});
}

typedef struct period_request {
    int64_t heaps;
    nimber_period *period;
    nimber_buffer values;
} period_request;

static nimber_status gather_values(nb_solver *solver, period_request *request) {
    if (request->heaps != NIMBER_DEFAULT_HEAPS)
        return values_job(solver, &(value_range){0, request->heaps, &request->values});
    for (int heap = 0; heap <= DEFAULT_HEAPS && solver->query.positions < DEFAULT_POSITIONS; heap++)
        NB_TRY(append_value(solver, heap, &request->values));
    return NIMBER_OK;
}

static nimber_status period_job(nb_solver *solver, void *data) {
    period_request *request = data;
    const nimber_game *game = solver->game;
    NB_TRY(nimber_require_values(game, "period"));
    if (game->rules.period && !solver->query.limits.no_shortcuts) {
        nimber_call call = nb_call_of(game, &solver->query);
        nimber_status status = nb_call_finish(
            &call, game->rules.period(game->self, request->heaps, &call, request->period));
        if (status != NIMBER_DECLINED) return status;
    }
    NB_TRY(gather_values(solver, request));
    *request->period = nb_find_pattern(
        (nb_terms){request->values.data, NB_COUNT(int64_t, request->values), sizeof(int64_t)});
    return NIMBER_OK;
}

nimber_status nb_find_period(nb_solver *solver, int64_t heaps, nimber_period *period) {
    period_request request = {heaps, period, {.context = solver->context}};
    nimber_status status = period_job(solver, &request);
    nimber_buffer_free(&request.values);
    return status;
}

nimber_status nb_find_values(nb_solver *solver, int64_t last, nimber_buffer *values) {
    return values_job(solver, &(value_range){0, last, values});
}

nimber_status nb_check_heaps(nimber_context *context, int64_t heaps) {
    if (heaps >= 0 || heaps == NIMBER_DEFAULT_HEAPS) return NIMBER_OK;
    return nb_fail(context, NIMBER_ARGUMENT, "heaps must be 0 or more, not %lld", (long long)heaps);
}

nimber_status nimber_find_period(nimber_game *game, int64_t heaps, const nimber_limits *limits,
                                 nimber_period *period) {
    nimber_context *context = nimber_game_context(game);
    NB_REQUIRE(context, period);
    NB_TRY(nb_check_heaps(context, heaps));
    period_request request = {heaps, period, {.context = context}};
    nimber_status status = nb_solve_game(game, limits, period_job, &request);
    nimber_buffer_free(&request.values);
    return status;
}
