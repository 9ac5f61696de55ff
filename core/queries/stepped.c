#include "queries/stepped.h"

#include "base/steps.h"
#include "nimber/queries.h"
#include "queries/find.h"

static uint64_t id_total(const nb_members *members) {
    uint64_t total = 0;
    for (size_t i = 0; i < members->count; i++) total += members->games[i]->id;
    return total;
}

nimber_status nb_stepper_open(nb_stepper *stepper, const nimber_position *position) {
    stepper->position = nimber_position_retain((nimber_position *)position);
    NB_TRY(nb_solver_open(&stepper->solver, position));
    stepper->id_total = id_total(&stepper->solver.members);
    return NIMBER_OK;
}

void nb_stepper_close(nb_stepper *stepper, void *holder, size_t size) {
    nimber_position *position = stepper->position;
    nb_solver_close(&stepper->solver);
    nb_end_steps(nb_position_context(position));
    nimber_free(nb_position_context(position), holder, size);
    nimber_position_release(position);
}

nimber_status nb_stepper_check(const nb_stepper *stepper, double seconds, const char *what) {
    const nb_solver *solver = &stepper->solver;
    if (!(seconds >= 0))
        return nb_fail(solver->context, NIMBER_ARGUMENT, "a step takes 0 seconds or more, not %g",
                       seconds);
    if (stepper->is_stepping)
        return nb_fail(solver->context, NIMBER_RULE, "a %s cannot be used during its own step",
                       what);
    for (size_t i = 0; i < solver->members.count; i++)
        NB_TRY(nb_game_refresh(solver->members.games[i]));
    if (id_total(&solver->members) == stepper->id_total) return NIMBER_OK;
    return nb_fail(solver->context, NIMBER_ARGUMENT,
                   "this %s is no longer valid, because its game was cleared or its rules have "
                   "changed",
                   what);
}

nimber_status nb_step(nb_stepper *stepper, const nimber_limits *limits, double seconds,
                      nb_solver_job job, void *data) {
    nb_solver *solver = &stepper->solver;
    nb_query *query = &solver->query, earlier = *query;
    NB_TRY(nb_solver_enter(solver, limits));
    stepper->is_stepping = true;
    query->pause_at = query->started + seconds;
    query->started -= stepper->seconds;
    query->positions = query->counted = earlier.counted;
    query->work = earlier.work;
    query->depth = earlier.depth;
    query->report_at = earlier.report_at;
    nimber_status status = nb_solver_leave(solver, job(solver, data));
    stepper->seconds = nimber_now() - query->started;
    stepper->is_stepping = false;
    return status;
}

/* --- A search for an outcome ------------------------------------------------------------------ */

struct nimber_search {
    nb_stepper stepper;
    nimber_limits limits;
    nimber_status status; /* of the latest step */
    bool is_finished;
    nimber_outcome outcome;
};

void nimber_search_free(nimber_search *search) {
    if (search) nb_stepper_close(&search->stepper, search, sizeof *search);
}

nimber_status nimber_search_new(const nimber_position *position, const nimber_limits *limits,
                                nimber_search **search) {
    nimber_context *context = nb_position_context(position);
    NB_REQUIRE(context, search);
    nimber_search *made = nb_allocate_zeroed(context, 1, sizeof *made);
    if (!made) return NIMBER_LIMIT;
    if (limits) made->limits = *limits;
    nimber_status status = nb_stepper_open(&made->stepper, position);
    if (status == NIMBER_OK)
        *search = made;
    else
        nimber_search_free(made);
    return status;
}

static nimber_status outcome_job(nb_solver *solver, void *data) {
    nimber_search *search = data;
    if (search->status != NIMBER_PAUSED) NB_TRY(nb_audit(solver, NIMBER_BY_OUTCOME));
    return nb_find_outcome(solver, nb_buffer_bytes(&solver->list), &search->outcome);
}

static nimber_status work(void *data, double seconds) {
    nimber_search *search = data;
    search->status = nb_step(&search->stepper, &search->limits, seconds, outcome_job, search);
    search->is_finished = search->status == NIMBER_OK;
    if (search->status != NIMBER_PAUSED) nb_solver_rest(&search->stepper.solver);
    return search->status;
}

nimber_status nimber_search_step(nimber_search *search, double seconds, nimber_outcome *outcome) {
    nimber_context *context = search ? search->stepper.solver.context : NULL;
    NB_REQUIRE(context, outcome);
    NB_TRY(nb_stepper_check(&search->stepper, seconds, "search"));
    NB_TRY(nb_take_step(context, seconds, search->is_finished ? NULL : work, search));
    *outcome = search->outcome;
    return NIMBER_OK;
}
