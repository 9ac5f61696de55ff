#include "queries/solver.h"

#include <stdlib.h>

#include "solve/observer.h"

static int compare_ids(const void *left, const void *right) {
    const nimber_game *a = *(nimber_game *const *)left, *b = *(nimber_game *const *)right;
    return (a->id > b->id) - (a->id < b->id);
}

static nimber_status gather_members(nb_solver *solver) {
    const nimber_game *previous = NULL;
    for (size_t i = 0; i < nimber_position_count(solver->position); i++) {
        nimber_game *game = nb_position_at(solver->position, i).game;
        if (game != previous) NB_TRY(nb_game_refresh(game));
        if (game != previous) nimber_buffer_append(&solver->games, &game, sizeof(nimber_game *));
        previous = game;
    }
    if (!solver->games.data || solver->games.status != NIMBER_OK) return NIMBER_LIMIT;
    nimber_game **games = NB_ITEMS(nimber_game *, solver->games);
    size_t count = NB_COUNT(nimber_game *, solver->games), distinct = 1;
    if (count > 1) qsort(games, count, sizeof(nimber_game *), compare_ids);
    for (size_t i = 1; i < count; i++)
        if (games[i] != games[distinct - 1]) games[distinct++] = games[i];
    solver->members = (nb_members){games, distinct};
    for (size_t i = 0; i < distinct; i++) {
        solver->flags |= games[i]->rules.flags;
        if (games[i]->rules.flags & NIMBER_LOOPY) solver->game = games[i];
    }
    return NIMBER_OK;
}

nimber_status nb_solver_focus(nb_solver *solver, const nimber_position *position) {
    solver->position = position;
    nb_buffer_reset(&solver->list);
    for (size_t i = 0; i < nimber_position_count(position); i++) {
        nb_part part = nb_position_at(position, i);
        nb_parts_append(&solver->list, part.game, part.key);
    }
    NB_TRY(solver->list.status);
    return nb_parts_unpack(&solver->members, nb_buffer_bytes(&solver->list), &solver->parts);
}

nimber_status nb_solver_open(nb_solver *solver, const nimber_position *position) {
    nimber_context *context = nb_position_context(position);
    nimber_buffer empty = {.context = context};
    *solver = (nb_solver){.query.context = context,
                          .context = context,
                          .position = position,
                          .game = nimber_position_game(position),
                          .misere = nimber_position_is_misere(position),
                          .options = nb_options_new(context, true)};
    solver->games = solver->list = solver->parts = solver->scratch = solver->keys = empty;
    NB_TRY(gather_members(solver));
    return nb_solver_focus(solver, position);
}

void nb_solver_abandon(nb_solver *solver) {
    nb_task_drop(&solver->task);
    nb_inquiry_abandon(solver->inquiry);
}

void nb_solver_rest(nb_solver *solver) {
    nb_task_drop(&solver->task);
    nb_inquiry_free(solver->inquiry);
    solver->inquiry = NULL;
}

void nb_solver_close(nb_solver *solver) {
    nb_solver_rest(solver);
    nb_options_free(&solver->options);
    nimber_buffer_free(&solver->games);
    nimber_buffer_free(&solver->list);
    nimber_buffer_free(&solver->parts);
    nimber_buffer_free(&solver->scratch);
    nimber_buffer_free(&solver->keys);
}

#define TIGHTEN(field)                                                                             \
    if (other->field > 0 && other->field < limits.field) limits.field = other->field

static nimber_limits tightest_limits(const nb_members *members) {
    nimber_limits limits = {0};
    for (size_t i = 0; i < members->count; i++) {
        const nimber_limits *other = &members->games[i]->limits;
        nb_limits_inherit(&limits, other);
        TIGHTEN(seconds);
        TIGHTEN(memory);
        TIGHTEN(positions);
        TIGHTEN(depth);
        TIGHTEN(threads);
    }
    return limits;
}

static nimber_limits with_limits_of_games(const nb_members *members, const nimber_limits *limits) {
    nimber_limits merged = limits ? *limits : (nimber_limits){0}, own = tightest_limits(members);
    nb_limits_inherit(&merged, &own);
    return merged;
}

nimber_limits nb_solver_limits(const nb_solver *solver, const nimber_limits *limits) {
    nimber_limits merged = with_limits_of_games(&solver->members, limits);
    return nb_fill_limits(solver->context, &merged);
}

static void set_busy(const nb_members *members, bool busy) {
    for (size_t i = 0; i < members->count; i++) members->games[i]->busy = busy;
}

static nimber_status open_stores(nb_solver *solver) {
    solver->has_store = false;
    for (size_t i = 0; i < solver->members.count; i++) {
        nimber_game *game = solver->members.games[i];
        solver->has_store |= game->observer != NULL;
        if (game->observer) NB_TRY(game->observer->begin(&solver->query, game));
    }
    return NIMBER_OK;
}

nimber_status nb_solver_enter(nb_solver *solver, const nimber_limits *limits) {
    for (size_t i = 0; i < solver->members.count; i++)
        NB_TRY(nb_require_idle(solver->members.games[i], "queried"));
    nimber_limits merged = with_limits_of_games(&solver->members, limits);
    set_busy(&solver->members, true);
    nb_query_begin(&solver->query, solver->context, &merged);
    nimber_status status = open_stores(solver);
    return status == NIMBER_OK ? status : nb_solver_leave(solver, status);
}

nimber_status nb_audit_part(nb_solver *solver, nb_part part, nimber_measure measure) {
    nimber_game *game = part.game;
    if (!game->rules.audit || part.key.size == 0) return NIMBER_OK;
    nimber_call call = nb_call_of(game, &solver->query);
    nimber_reliance reliance = {part.key, measure, solver->misere, nb_solver_count(solver) > 1};
    NB_TRY(nb_call_finish(&call, game->rules.audit(game->self, &reliance, &call)));
    game->has_audited_grundy |=
        measure == NIMBER_BY_GRUNDY && solver->misere == !!(game->rules.flags & NIMBER_MISERE);
    return NIMBER_OK;
}

nimber_status nb_audit(nb_solver *solver, nimber_measure measure) {
    if (nb_solver_is(solver, NIMBER_LEFT_AND_RIGHT)) return nb_require_turn(solver->position);
    for (size_t i = 0; i < nb_solver_count(solver); i++)
        NB_TRY(nb_audit_part(solver, nb_solver_part(solver, i), measure));
    return NIMBER_OK;
}

static nimber_status review(nb_query *query, nimber_game *game, nimber_status status) {
    if (!game->rules.review) return status;
    const nb_observer *observer = game->observer;
    nimber_call call = nb_call_of(game, query);
    game->observer = NULL;
    status = game->rules.review(game->self, status, &call);
    game->observer = game->store.save ? observer : NULL;
    return status;
}

nimber_status nb_solver_leave(nb_solver *solver, nimber_status status) {
    set_busy(&solver->members, false);
    for (size_t i = 0; i < solver->members.count; i++)
        status = review(&solver->query, solver->members.games[i], status);
    nb_query_end(&solver->query);
    for (size_t i = 0; i < solver->members.count && solver->has_store; i++) {
        nimber_game *game = solver->members.games[i];
        if (game->observer) status = game->observer->end(game, status);
    }
    return status;
}

nimber_status nb_solve(const nimber_position *position, const nimber_limits *limits,
                       nb_solver_job job, void *data) {
    /* A callback may release the caller's reference while other threads search, as Lua's
       os.exit(code, true) does. */
    nimber_position *kept = nimber_position_retain((nimber_position *)position);
    nb_solver solver;
    nimber_status status = nb_solver_open(&solver, position);
    if (status == NIMBER_OK) status = nb_solver_enter(&solver, limits);
    if (status == NIMBER_OK) status = nb_solver_leave(&solver, job(&solver, data));
    if (status == NIMBER_PAUSED)
        status = nb_fail(solver.context, NIMBER_RULE, "a shortcut paused outside a stepped search");
    nb_solver_close(&solver);
    nimber_position_release(kept);
    return status;
}

nimber_bytes nb_solver_part_list(const nb_solver *solver, size_t index) {
    const uint8_t *start = solver->list.data;
    if (index > 0) {
        nimber_bytes previous = nb_solver_part(solver, index - 1).key;
        start = previous.data + previous.size;
    }
    nimber_bytes key = nb_solver_part(solver, index).key;
    return (nimber_bytes){start, (size_t)(key.data + key.size - start)};
}

nimber_status nb_solver_after(nb_solver *solver, size_t index, nb_option option,
                              nimber_bytes *list) {
    nimber_bytes moved = nb_solver_part_list(solver, index);
    size_t before = (size_t)(moved.data - solver->list.data);
    nimber_buffer *out = &solver->scratch;
    nb_buffer_reset(out);
    nimber_buffer_append(out, solver->list.data, before);
    nimber_buffer_append(out, option.list.data, option.list.size);
    nimber_buffer_append(out, moved.data + moved.size, solver->list.size - before - moved.size);
    *list = nb_buffer_bytes(out);
    return out->status;
}

nimber_status nb_solver_question(nb_solver *solver, nimber_question *question) {
    if (solver->query.limits.no_shortcuts ||
        !nb_parts_of_one_game(&solver->members, nb_buffer_bytes(&solver->list), &solver->keys))
        return NIMBER_DECLINED;
    NB_TRY(solver->keys.status);
    *question = (nimber_question){.parts = NB_ITEMS(nimber_bytes, solver->keys),
                                  .count = NB_COUNT(nimber_bytes, solver->keys),
                                  .misere = solver->misere,
                                  .task = &solver->task};
    return question->count == nb_solver_count(solver) ? NIMBER_OK : NIMBER_DECLINED;
}

static nimber_status copy_limits(nb_solver *solver, void *filled) {
    *(nimber_limits *)filled = solver->query.limits;
    return NIMBER_OK;
}

nimber_status nimber_limits_in_force(const nimber_position *position, const nimber_limits *limits,
                                     nimber_limits *filled) {
    return nb_solve(position, limits, copy_limits, filled);
}

typedef struct verdict {
    bool *ended;
    nimber_outcome *outcome;
} verdict;

static nimber_status ask_result(nb_solver *solver, void *data) {
    const verdict *out = data;
    nb_part first = nb_solver_part(solver, 0);
    *out->ended = false;
    if (first.key.size == 0) return NIMBER_OK;
    return nb_ask_has_ended(&solver->query, first.game, first.key, out->ended, out->outcome);
}

nimber_status nimber_result_of(const nimber_position *position, const nimber_limits *limits,
                               bool *ended, nimber_outcome *outcome) {
    return nb_solve(position, limits, ask_result, &(verdict){ended, outcome});
}
