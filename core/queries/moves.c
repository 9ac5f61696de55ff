#include "queries/moves.h"

void nb_moves_drop_last(nimber_moves *moves) {
    nimber_move *move = &moves->items[--moves->count];
    nimber_free(moves->context, (void *)move->label.data, move->label.size);
    nimber_position_release(move->to);
}

void nimber_moves_free(nimber_moves *moves) {
    if (!moves) return;
    while (moves->count > 0) nb_moves_drop_last(moves);
    nimber_free(moves->context, moves->items, moves->capacity * sizeof *moves->items);
    *moves = (nimber_moves){.context = moves->context};
}

nimber_status nb_moves_make_room(nimber_moves *moves) {
    if (moves->count < moves->capacity) return NIMBER_OK;
    size_t capacity = 2 * moves->capacity + 1;
    nimber_move *items = nimber_resize(moves->context, moves->items,
                                       moves->capacity * sizeof *items, capacity * sizeof *items);
    if (!items) return NIMBER_LIMIT;
    moves->items = items;
    moves->capacity = capacity;
    return NIMBER_OK;
}

nimber_status nb_moves_add(nimber_moves *moves, nb_solver *solver, size_t index, nb_option option) {
    NB_TRY(nb_poll(&solver->query));
    NB_TRY(nb_moves_make_room(moves));
    uint8_t *label = nb_allocate(moves->context, option.label.size);
    if (!label) return NIMBER_LIMIT;
    nimber_move *move = &moves->items[moves->count++];
    *move = (nimber_move){
        .label = {memcpy(label, option.label.data, option.label.size), option.label.size},
        .part = nb_solver_count(solver) > 1 ? index : NIMBER_ANY_PART,
        .points = option.points,
        .again = option.again};
    return nb_position_replace(solver->position, index, &solver->members, option.list, &move->to);
}

nimber_status nb_moves_add_all(nimber_moves *moves, nb_solver *solver, size_t index) {
    size_t count = nb_options_count(&solver->options);
    NB_TRY(
        nb_require_memory(moves->context, (double)count * NB_BYTES_PER_MOVE, "the list of moves"));
    for (size_t i = 0; i < count; i++)
        NB_TRY(nb_moves_add(moves, solver, index, nb_options_at(&solver->options, i)));
    return NIMBER_OK;
}

nimber_status nb_solve_for_moves(const nimber_position *position, const nimber_limits *limits,
                                 nb_solver_job job, nimber_moves *moves) {
    nimber_context *context = nb_position_context(position);
    if (moves) *moves = (nimber_moves){.context = context};
    NB_REQUIRE(context, moves);
    nimber_status status = nb_solve(position, limits, job, moves);
    if (status != NIMBER_OK) nimber_moves_free(moves);
    return status;
}

static nimber_status legal_moves_job(nb_solver *solver, void *moves) {
    for (size_t i = 0; i < nb_solver_count(solver); i++) {
        NB_TRY(nb_options_legal(&solver->options, &solver->query, nb_solver_part(solver, i)));
        NB_TRY(nb_moves_add_all(moves, solver, i));
    }
    return NIMBER_OK;
}

nimber_status nimber_legal_moves(const nimber_position *position, const nimber_limits *limits,
                                 nimber_moves *moves) {
    return nb_solve_for_moves(position, limits, legal_moves_job, moves);
}
