/* The value of a position: the sum of its parts', where an impartial part is a nimber. */
#include "queries/partisan/value.h"

#include "queries/find.h"
#include "values/partisan/partisan.h"

nimber_status nb_require_partisan_values(const nimber_position *position, const char *what) {
    nimber_context *context = nb_position_context(position);
    if (nimber_position_is_misere(position))
        return nb_fail(context, NIMBER_UNSUPPORTED,
                       "%s needs normal play: there are no misere partisan values", what);
    for (size_t i = 0; i < nimber_position_count(position); i++) {
        const nimber_game *game = nimber_position_game_at(position, i);
        const char *title = nimber_game_title(game);
        if (game->rules.flags & NIMBER_LOOPY)
            return nb_fail(context, NIMBER_UNSUPPORTED,
                           "%s needs play to end, but %s is loopy: there are no loopy partisan "
                           "values",
                           what, title);
        if (!nb_has_sides(game) && !nimber_game_has_values(game))
            return nb_fail(context, NIMBER_UNSUPPORTED,
                           "%s needs a game that is impartial or has left and right, and that the "
                           "last move wins; %s is not one",
                           what, title);
    }
    return NIMBER_OK;
}

nimber_status nb_audit_values(nb_solver *solver) {
    for (size_t i = 0; i < nb_solver_count(solver); i++) {
        nb_part part = nb_solver_part(solver, i);
        NB_TRY(nb_audit_part(solver, part,
                             nb_has_sides(part.game) ? NIMBER_BY_VALUE : NIMBER_BY_GRUNDY));
    }
    return NIMBER_OK;
}

nimber_status nb_find_partisan_value(nb_solver *solver, nimber_value *value) {
    for (size_t i = 0; i < solver->members.count; i++)
        NB_TRY(nb_hold_table(solver->members.games[i]));
    solver->query.limits.threads = 1;
    nimber_value_table *table = solver->context->value_table;
    *value = NB_ZERO;
    for (size_t i = 0; i < nb_solver_count(solver); i++) {
        nimber_bytes part = nb_solver_part_list(solver, i);
        bool has_sides = nb_has_sides(nb_solver_part(solver, i).game);
        uint64_t found;
        NB_TRY(has_sides ? nb_find_fact(solver, &nb_partisan_kind, part, &found)
                         : nb_find_value(solver, part, &found));
        NB_TRY(nb_table_enter(table, &solver->query));
        if (!has_sides) found = nb_simple(table, (nimber_simple_value){.star = (int64_t)found});
        *value = nb_value_sum(table, *value, (nimber_value)found);
        NB_TRY(nb_table_leave(table));
    }
    return NIMBER_OK;
}

static nimber_status value_job(nb_solver *solver, void *value) {
    NB_TRY(nb_audit_values(solver));
    return nb_find_partisan_value(solver, value);
}

nimber_status nimber_value_of(const nimber_position *position, const nimber_limits *limits,
                              nimber_value *value) {
    NB_REQUIRE(nb_position_context(position), value);
    NB_TRY(nb_require_partisan_values(position, "value"));
    return nb_solve(position, limits, value_job, value);
}
