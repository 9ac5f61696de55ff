/* The best move, and the line that best moves make. */
#include "memo/memo.h"
#include "queries/moves.h"
#include "rules/stack.h"

static nimber_status add_by_search(nb_solver *solver, nimber_moves *moves) {
    int64_t best;
    bool has_moves = false, is_best;
    NB_TRY(nb_find_worth(solver, nb_buffer_bytes(&solver->list), &best));
    for (size_t index = 0; index < nb_solver_count(solver); index++) {
        NB_TRY(nb_options_legal(&solver->options, &solver->query, nb_solver_part(solver, index)));
        for (size_t i = 0; i < nb_options_count(&solver->options); i++) {
            nb_option option = nb_options_at(&solver->options, i);
            NB_TRY(nb_find_move_is_worth(solver, index, option, best, &is_best));
            if (is_best) return nb_moves_add(moves, solver, index, option);
            has_moves = true;
        }
    }
    if (!has_moves) return NIMBER_OK;
    return nb_fail(solver->context, NIMBER_RULE,
                   "no move of %s is worth what the position is: a rule is not pure, or normalize "
                   "or split changes the game",
                   nimber_game_title(solver->game));
}

nimber_status nb_add_best_move(nb_solver *solver, void *moves) {
    NB_TRY(nb_audit(solver, NIMBER_BY_REMOTENESS));
    nimber_plan plan;
    nimber_status status = nb_find_plan(solver, &plan);
    if (status == NIMBER_DECLINED) return add_by_search(solver, moves);
    NB_TRY(status);
    if (nb_options_count(&solver->options) == 0) return NIMBER_OK;
    return nb_moves_add(moves, solver, plan.part, nb_options_at(&solver->options, 0));
}

nimber_status nimber_best_move(const nimber_position *position, const nimber_limits *limits,
                               nimber_moves *moves) {
    return nb_solve_for_moves(position, limits, nb_add_best_move, moves);
}

/* Positions with one representative count as the same, or a line might never repeat. */
static nimber_status note_visit(nb_solver *solver, nb_memo *visited, bool *repeats) {
    nb_buffer_reset(&solver->keys);
    nb_stack stack = nb_stack_new(&solver->query);
    nimber_status status = NIMBER_OK;
    for (size_t i = 0; i < nb_solver_count(solver) && status == NIMBER_OK; i++) {
        nb_part part = nb_solver_part(solver, i);
        status = nb_representative(&stack, part.game, &part.key);
        if (status == NIMBER_OK) nb_parts_append(&solver->keys, part.game, part.key);
    }
    nb_stack_free(&stack);
    NB_TRY(status);
    NB_TRY(solver->keys.status);
    *repeats = nb_memo_find(visited, nb_buffer_bytes(&solver->keys)) != 0;
    return nb_memo_set(visited, nb_buffer_bytes(&solver->keys), 1);
}

static nimber_status follow_line(nb_solver *solver, nimber_moves *moves, nb_memo *visited) {
    for (;;) {
        bool repeats = false;
        if (nb_solver_is(solver, NIMBER_LOOPY)) NB_TRY(note_visit(solver, visited, &repeats));
        size_t played = moves->count;
        if (!repeats) NB_TRY(nb_add_best_move(solver, moves));
        if (moves->count == played) return NIMBER_OK;
        if (moves->count > solver->query.limits.depth)
            return nb_fail_limit(solver->context, NIMBER_LIMIT_DEPTH,
                                 "the line is longer than the depth limit of %zu moves",
                                 solver->query.limits.depth);
        NB_TRY(nb_solver_focus(solver, moves->items[played].to));
    }
}

static nimber_status line_job(nb_solver *solver, void *moves) {
    nimber_plan plan;
    nimber_status status = nb_find_plan(solver, &plan);
    if (status == NIMBER_OK)
        status = nb_require_memory(solver->context, (double)plan.remoteness * NB_BYTES_PER_MOVE,
                                   "the line");
    if (status != NIMBER_DECLINED) NB_TRY(status);
    nb_memo *visited = nb_memo_new(solver->context, NULL, false);
    status = visited ? follow_line(solver, moves, visited) : NIMBER_LIMIT;
    nb_memo_free(visited);
    return status;
}

nimber_status nimber_line(const nimber_position *position, const nimber_limits *limits,
                          nimber_moves *moves) {
    return nb_solve_for_moves(position, limits, line_job, moves);
}
