/* A search for an outcome that works in steps. */
#include "queries/stepped.h"

#include "base/steps.h"
#include "nimber/queries.h"
#include "queries/find.h"

struct nimber_search {
    nb_solver solver;
    nimber_position *position;
    nimber_limits limits;
    uint64_t id_total; /* of its games: clearing any of them raises it */
    bool started, finished;
    nimber_outcome outcome;
    double seconds; /* spent in earlier steps, as were `positions` */
    uint64_t positions;
};

uint64_t nb_id_total(const nb_members *members) {
    uint64_t total = 0;
    for (size_t i = 0; i < members->count; i++) total += members->games[i]->id;
    return total;
}

nimber_status nb_require_same_games(const nb_solver *solver, uint64_t id_total, const char *what) {
    for (size_t i = 0; i < solver->members.count; i++)
        NB_TRY(nb_game_refresh(solver->members.games[i]));
    if (nb_id_total(&solver->members) == id_total) return NIMBER_OK;
    return nb_fail(solver->context, NIMBER_ARGUMENT,
                   "this %s is no longer valid, because its game was cleared or its rules have "
                   "changed",
                   what);
}

void nimber_search_free(nimber_search *search) {
    if (!search) return;
    nimber_position *position = search->position;
    nb_solver_close(&search->solver);
    nb_end_steps(nb_position_context(position));
    nb_free(nb_position_context(position), search, sizeof *search);
    nimber_position_release(position);
}

nimber_status nimber_search_new(const nimber_position *position, const nimber_limits *limits,
                                nimber_search **search) {
    nimber_context *context = nb_position_context(position);
    NB_REQUIRE(context, search);
    nimber_search *made = nb_allocate_zeroed(context, 1, sizeof *made);
    if (!made) return NIMBER_LIMIT;
    made->position = nimber_position_retain((nimber_position *)position);
    if (limits) made->limits = *limits;
    nimber_status status = nb_solver_open(&made->solver, position);
    if (status != NIMBER_OK) {
        nimber_search_free(made);
        return status;
    }
    made->id_total = nb_id_total(&made->solver.members);
    *search = made;
    return NIMBER_OK;
}

static nimber_status work(void *data, double seconds) {
    nimber_search *search = data;
    nb_solver *solver = &search->solver;
    nb_query *query = &solver->query;
    size_t depth = query->depth;
    NB_TRY(nb_solver_enter(solver, &search->limits));
    query->pause_at = query->started + seconds;
    query->started -= search->seconds;
    uint64_t earlier = query->positions = search->positions;
    query->depth = depth;

    nimber_status status = search->started ? NIMBER_OK : nb_audit(solver, NIMBER_BY_OUTCOME);
    if (status == NIMBER_OK && !search->started)
        status = nb_start_outcome(solver, nb_buffer_bytes(&solver->list));
    if (status == NIMBER_OK) status = nb_resume_outcome(solver, &search->outcome);
    search->started = status == NIMBER_PAUSED;
    search->finished = status == NIMBER_OK;
    search->seconds = nb_now() - query->started;
    search->positions = query->positions;
    query->positions -= earlier; /* the context counts each once */
    status = nb_solver_leave(solver, status);
    if (status != NIMBER_OK && status != NIMBER_PAUSED) search->started = search->finished = false;
    if (!search->started) nb_solver_rest(solver);
    return status;
}

nimber_status nimber_search_step(nimber_search *search, double seconds, nimber_outcome *outcome) {
    nimber_context *context = search ? search->solver.context : NULL;
    NB_REQUIRE(context, outcome);
    if (!(seconds >= 0))
        return nb_fail(context, NIMBER_ARGUMENT, "a step takes 0 seconds or more, not %g", seconds);
    NB_TRY(nb_require_same_games(&search->solver, search->id_total, "search"));
    NB_TRY(nb_take_step(context, seconds, search->finished ? NULL : work, search));
    *outcome = search->outcome;
    return NIMBER_OK;
}
