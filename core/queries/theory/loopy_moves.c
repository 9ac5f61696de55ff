/* What loopy values tell a caller: the winning moves of a sum, and the value itself. */
#include <stdlib.h>

#include "nimber/loopy.h"
#include "queries/moves.h"

typedef struct request {
    nb_solver *solver;
    nimber_moves *moves;
    bool first_only;
    nb_loopy_sum sum;
    int64_t value_change, rank_change; /* of the best move in a loopy part so far */
} request;

static nimber_status add_by_shortcut(request *r, size_t index, uint64_t wanted) {
    nb_solver *solver = r->solver;
    nb_part part = nb_solver_part(solver, index);
    if (!part.game->rules.moves_to_value) return NIMBER_DECLINED;
    nimber_question question = {&part.key, 1, .value = wanted, .first_only = r->first_only};
    NB_TRY(nb_find_moves_to_value(solver, part.game, question));
    return nb_moves_add_all(r->moves, solver, index);
}

static nimber_status add_ordinary_moves(request *r, size_t index) {
    nb_solver *solver = r->solver;
    uint64_t value, wanted;
    NB_TRY(nb_find_value(solver, nb_solver_part_list(solver, index), &value));
    nimber_status status = add_by_shortcut(r, index, wanted = r->sum.finite ^ value);
    if (status != NIMBER_DECLINED) return status;
    NB_TRY(nb_options_legal(&solver->options, &solver->query, nb_solver_part(solver, index)));
    for (size_t i = 0; i < nb_options_count(&solver->options); i++) {
        nb_option option = nb_options_at(&solver->options, i);
        NB_TRY(nb_find_value(solver, option.list, &value));
        if (value == wanted) NB_TRY(nb_moves_add(r->moves, solver, index, option));
        if (value == wanted && r->first_only) break;
    }
    return NIMBER_OK;
}

/* Whatever the opponent does after a move to 0, some reply leaves the sum of the values lower than
   before, or the same with a lower sum of ranks. So the move that does best by those makes
   progress.
 */
static bool is_best_so_far(request *r, nb_loopy_value from, nb_loopy_value to) {
    int64_t value = (int64_t)to.value - from.value, rank = (int64_t)to.rank - from.rank;
    if (r->moves->count > 0 &&
        (value > r->value_change || (value == r->value_change && rank >= r->rank_change)))
        return false;
    r->value_change = value;
    r->rank_change = rank;
    return true;
}

static nimber_status add_loopy_moves(request *r, size_t index) {
    nb_solver *solver = r->solver;
    nb_loopy_value from, to;
    NB_TRY(nb_find_loopy_value(solver, nb_solver_part_list(solver, index), &from));
    bool is_infinite = from.value == NB_INFINITE;
    if (r->sum.infinite != is_infinite) return NIMBER_OK;
    uint64_t wanted = r->sum.finite ^ (is_infinite ? 0 : from.value);
    NB_TRY(nb_options_legal(&solver->options, &solver->query, nb_solver_part(solver, index)));
    for (size_t i = 0; i < nb_options_count(&solver->options); i++) {
        nb_option option = nb_options_at(&solver->options, i);
        NB_TRY(nb_find_loopy_value(solver, option.list, &to));
        if (to.value == NB_INFINITE || to.value != wanted) continue;
        if (r->first_only && !is_best_so_far(r, from, to)) continue;
        if (r->first_only && r->moves->count > 0) nb_moves_drop_last(r->moves);
        NB_TRY(nb_moves_add(r->moves, solver, index, option));
    }
    return NIMBER_OK;
}

nimber_status nb_add_loopy_winning_moves(nb_solver *solver, nimber_moves *moves, bool first_only) {
    request r = {.solver = solver, .moves = moves, .first_only = first_only};
    NB_TRY(nb_find_loopy_sum(solver, nb_buffer_bytes(&solver->list), &r.sum, NULL));
    if (r.sum.infinite == 0 && r.sum.finite == 0) return NIMBER_OK;
    /* An ordinary part allows only so many moves, so any move in one is progress. */
    for (size_t i = 0; i < nb_solver_count(solver); i++) {
        nb_part part = nb_solver_part(solver, i);
        if (nb_is_loopy_part(part) && !first_only) NB_TRY(add_loopy_moves(&r, i));
        if (!nb_is_loopy_part(part) && part.key.size > 0 && r.sum.infinite == 0)
            NB_TRY(add_ordinary_moves(&r, i));
        if (first_only && moves->count > 0) return NIMBER_OK;
    }
    for (size_t i = 0; i < nb_solver_count(solver) && first_only; i++)
        if (nb_is_loopy_part(nb_solver_part(solver, i))) NB_TRY(add_loopy_moves(&r, i));
    return NIMBER_OK;
}

typedef struct value_request {
    int64_t *value;
    nimber_buffer *exits, found;
} value_request;

static int compare_exits(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static nimber_status value_job(nb_solver *solver, void *data) {
    value_request *r = data;
    nb_loopy_sum sum;
    NB_TRY(nb_require_addable(solver->game, "loopy_grundy"));
    if (solver->misere)
        return nb_fail(solver->context, NIMBER_UNSUPPORTED,
                       "loopy_grundy holds only under normal play, and this position is misere");
    NB_TRY(nb_audit(solver, NIMBER_BY_GRUNDY));
    NB_TRY(nb_find_loopy_sum(solver, nb_buffer_bytes(&solver->list), &sum, &r->found));
    *r->value = sum.infinite > 0 ? NIMBER_INFINITE_VALUE : (int64_t)sum.finite;
    int64_t *exits = NB_ITEMS(int64_t, r->found);
    size_t count = NB_COUNT(int64_t, r->found);
    if (count > 1) qsort(exits, count, sizeof *exits, compare_exits);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || exits[i] != exits[i - 1])
            nimber_buffer_append(r->exits, &exits[i], sizeof *exits);
    return r->exits->status;
}

nimber_status nimber_loopy_grundy(const nimber_position *position, const nimber_limits *limits,
                                  int64_t *value, nimber_buffer *exits) {
    nimber_context *context = nb_position_context(position);
    NB_REQUIRE(context, value);
    NB_REQUIRE(context, exits);
    value_request r = {value, exits, {.context = context}};
    nimber_status status = nb_solve(position, limits, value_job, &r);
    nimber_buffer_free(&r.found);
    return status;
}
