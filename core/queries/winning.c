/* The winning moves of a position. */
#include "queries/moves.h"

enum { FIRST_BATCH = 256 };

typedef struct request {
    nb_solver *solver;
    nimber_moves *moves;
    bool first_only;
    /* Where values add: the sum is lost when its largest part has the value of all the others. */
    size_t largest;
    uint64_t others;
    uint64_t moving_value; /* of the part being moved in, unless that is the largest */
    int64_t worth;         /* of the position itself, in a loopy game */
} request;

static bool is_done(const request *r) {
    return r->first_only && r->moves->count > 0;
}

static nimber_status wins_by_values(request *r, size_t index, nb_option option, bool *wins) {
    nb_solver *solver = r->solver;
    if (index == r->largest) return nb_find_has_value(solver, option.list, r->others, wins);
    uint64_t value;
    NB_TRY(nb_find_value(solver, option.list, &value));
    return nb_find_has_value(solver, nb_solver_part_list(solver, r->largest),
                             r->others ^ r->moving_value ^ value, wins);
}

static nimber_status option_wins(request *r, size_t index, nb_option option, bool *wins) {
    nb_solver *solver = r->solver;
    if (nb_solver_is_additive(solver)) return wins_by_values(r, index, option, wins);
    if (nb_solver_is(solver, NIMBER_SCORING))
        return nb_find_move_is_worth(solver, index, option, 1, wins);
    /* In a loopy game, any other winning move could go round for ever. */
    if (nb_solver_is(solver, NIMBER_LOOPY) && r->first_only)
        return nb_find_move_is_worth(solver, index, option, r->worth > 0 ? r->worth : 1, wins);
    nimber_bytes after;
    NB_TRY(nb_solver_after(solver, index, option, &after));
    NB_TRY(nb_find_outcome_reaches(solver, after, option.again ? NIMBER_WIN : NIMBER_DRAW, wins));
    *wins = *wins == option.again;
    return NIMBER_OK;
}

/* One move is sought in ever longer batches, since the rule may have countless moves. */
static nimber_status find_by_search(request *r, size_t index) {
    nb_solver *solver = r->solver;
    nb_options *options = &solver->options;
    for (options->most = r->first_only ? FIRST_BATCH : 0;; options->most *= 8) {
        NB_TRY(nb_options_legal(options, &solver->query, nb_solver_part(solver, index)));
        for (size_t i = 0; i < nb_options_count(options) && !is_done(r); i++) {
            bool wins;
            NB_TRY(option_wins(r, index, nb_options_at(options, i), &wins));
            if (wins) NB_TRY(nb_moves_add(r->moves, solver, index, nb_options_at(options, i)));
        }
        if (is_done(r) || !options->cut) return NIMBER_OK;
    }
}

static nimber_status pose_question(request *r, size_t index, const nimber_bytes *key,
                                   nimber_question *question) {
    nb_solver *solver = r->solver;
    if (!nb_solver_is_additive(solver)) {
        if (!nimber_game_has_values(solver->game) &&
            !nb_solver_is(solver, NIMBER_OUTCOME_SHORTCUTS))
            return NIMBER_DECLINED;
        NB_TRY(nb_solver_question(solver, question));
        question->moving = index;
        return NIMBER_OK;
    }
    *question = (nimber_question){.parts = key, .count = 1, .value = r->others};
    if (index == r->largest) return NIMBER_OK;
    uint64_t largest;
    NB_TRY(nb_find_value(solver, nb_solver_part_list(solver, r->largest), &largest));
    question->value ^= r->moving_value ^ largest;
    return NIMBER_OK;
}

static nimber_status find_by_shortcut(request *r, size_t index) {
    nb_solver *solver = r->solver;
    nb_part part = nb_solver_part(solver, index);
    if (!part.game->rules.moves_to_value || solver->query.limits.no_shortcuts)
        return NIMBER_DECLINED;
    nimber_question question;
    NB_TRY(pose_question(r, index, &part.key, &question));
    question.first_only = r->first_only;
    NB_TRY(nb_find_moves_to_value(solver, part.game, question));
    return nb_moves_add_all(r->moves, solver, index);
}

/* Learns what the test of each option needs. A lost sum is not worth looking through. */
static nimber_status prepare(request *r, bool *hopeless) {
    nb_solver *solver = r->solver;
    nimber_bytes whole = nb_buffer_bytes(&solver->list);
    size_t count = nb_solver_count(solver);
    if (nb_solver_is(solver, NIMBER_LOOPY)) return nb_find_worth(solver, whole, &r->worth);
    if (count == 1) return NIMBER_OK;
    nimber_outcome outcome;
    NB_TRY(nb_find_outcome(solver, whole, &outcome));
    *hopeless = outcome != NIMBER_WIN;
    r->largest = nb_largest_part(NB_ITEMS(nb_part, solver->parts), count);
    for (size_t i = 0; i < count && nb_solver_is_additive(solver); i++) {
        uint64_t value = 0;
        if (i != r->largest) NB_TRY(nb_find_value(solver, nb_solver_part_list(solver, i), &value));
        r->others ^= value;
    }
    return NIMBER_OK;
}

static nimber_status find_winning(nb_solver *solver, nimber_moves *moves, bool first_only) {
    bool is_loopy = nb_solver_is(solver, NIMBER_LOOPY) && !nb_is_loopy_sum(solver);
    NB_TRY(nb_audit(solver, is_loopy ? NIMBER_BY_REMOTENESS : NIMBER_BY_OUTCOME));
    if (nb_is_loopy_sum(solver)) return nb_add_loopy_winning_moves(solver, moves, first_only);
    request r = {.solver = solver, .moves = moves, .first_only = first_only};
    bool hopeless = false;
    NB_TRY(prepare(&r, &hopeless));
    for (size_t i = 0; i < nb_solver_count(solver) && !hopeless && !is_done(&r); i++) {
        if (nb_solver_part(solver, i).key.size == 0) continue;
        if (nb_solver_is_additive(solver) && i != r.largest)
            NB_TRY(nb_find_value(solver, nb_solver_part_list(solver, i), &r.moving_value));
        nimber_status status = find_by_shortcut(&r, i);
        if (status == NIMBER_DECLINED) status = find_by_search(&r, i);
        solver->options.most = 0;
        NB_TRY(status);
    }
    return NIMBER_OK;
}

static nimber_status all_job(nb_solver *solver, void *moves) {
    return find_winning(solver, moves, false);
}

nimber_status nb_add_winning_move(nb_solver *solver, void *moves) {
    return find_winning(solver, moves, true);
}

nimber_status nimber_winning_moves(const nimber_position *position, const nimber_limits *limits,
                                   nimber_moves *moves) {
    return nb_solve_for_moves(position, limits, all_job, moves);
}

nimber_status nimber_winning_move(const nimber_position *position, const nimber_limits *limits,
                                  nimber_moves *moves) {
    return nb_solve_for_moves(position, limits, nb_add_winning_move, moves);
}
