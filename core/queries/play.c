/* Making the move that a label names. */
#include "queries/play.h"

#include "queries/moves.h"

enum { LISTED_MOVES = 30, LABEL_BYTES = 40, STATE_BYTES = 80 };

typedef struct play {
    const nb_wanted *wanted;
    const nimber_choice *choice; /* of `wanted` */
    nimber_moves found;          /* two are enough to show an ambiguity */
} play;

static nimber_status list_with_label(nb_solver *solver, nb_part part, nimber_bytes label) {
    nb_options *options = &solver->options;
    const nimber_game *game = part.game;
    options->only_label = label;
    if (game->rules.moves_with_label && part.key.size > 0 && !solver->query.limits.no_shortcuts) {
        nimber_call *call = nb_options_open(options, &solver->query, game);
        nimber_status status =
            nb_call_finish(call, game->rules.moves_with_label(game->self, part.key, label, call));
        if (status != NIMBER_DECLINED) return status;
    }
    return nb_options_legal(options, &solver->query, part);
}

static bool has_enough(const play *state) {
    return state->found.count > !state->wanted->takes_first;
}

/* Of the move that was found last. A rule may list one move twice; that is no ambiguity. */
static nimber_status is_new_and_wanted(const play *state, bool *is) {
    const nimber_move *first = state->found.items, *last = first + state->found.count - 1;
    *is = last == first || last->part != first->part || last->points != first->points ||
          last->again != first->again || !nimber_position_equal(last->to, first->to);
    if (*is && state->choice->to) *is = nimber_position_equal(last->to, state->choice->to);
    return *is && state->wanted->test ? state->wanted->test(state->wanted->data, last, is)
                                      : NIMBER_OK;
}

/* Looks at `most` of the moves with the label, or with 0 at all of them. */
static nimber_status find_moves(nb_solver *solver, play *state, size_t index, size_t most) {
    solver->options.most = most;
    NB_TRY(list_with_label(solver, nb_solver_part(solver, index), state->choice->label));
    for (size_t i = 0; i < nb_options_count(&solver->options) && !has_enough(state); i++) {
        bool is_kept;
        NB_TRY(nb_moves_add(&state->found, solver, index, nb_options_at(&solver->options, i)));
        NB_TRY(is_new_and_wanted(state, &is_kept));
        if (!is_kept) nb_moves_drop_last(&state->found);
    }
    return NIMBER_OK;
}

static nimber_status print_legal_moves(nb_solver *solver, nimber_buffer *text) {
    nb_options *options = &solver->options;
    options->only_label = (nimber_bytes){0};
    size_t listed = 0, count = nb_solver_count(solver), index = 0;
    for (; index < count && listed < LISTED_MOVES; index++) {
        options->most = count > 1 ? LISTED_MOVES / 3 : LISTED_MOVES;
        NB_TRY(nb_options_legal(options, &solver->query, nb_solver_part(solver, index)));
        for (size_t i = 0; i < nb_options_count(options); i++, listed++) {
            nimber_buffer_print(text, "%s", i ? ", " : listed ? "; " : "; the legal moves are ");
            nimber_state_print(text, nb_options_at(options, i).label, LABEL_BYTES);
        }
        if (options->cut) nimber_buffer_print(text, ", ...");
        if (count > 1 && nb_options_count(options) > 0)
            nimber_buffer_print(text, " in part %zu", index + 1);
    }
    if (index < count) nimber_buffer_print(text, "; ...");
    if (listed == 0) nimber_buffer_print(text, ": the game is over");
    return text->status;
}

static nimber_status print_refusal(nb_solver *solver, const play *state, nimber_buffer *text) {
    const nimber_move *found = state->found.items;
    nimber_state_print(text, state->choice->label, LABEL_BYTES);
    if (state->choice->part != NIMBER_ANY_PART)
        nimber_buffer_print(text, " in part %zu", state->choice->part + 1);
    nimber_buffer_print(text,
                        state->found.count ? " is ambiguous in " : " is not a legal move in ");
    NB_TRY(nb_position_print_briefly(solver->position, STATE_BYTES, text));
    if (state->found.count > 0)
        nimber_buffer_print(text, found[0].part != found[1].part
                                      ? ": say which part to move in"
                                      : ": several moves have that label, so play the move itself");
    return print_legal_moves(solver, text);
}

static nimber_status play_job(nb_solver *solver, void *data) {
    play *state = data;
    for (size_t i = 0; i < nb_solver_count(solver) && !has_enough(state); i++) {
        if (state->choice->part != NIMBER_ANY_PART && state->choice->part != i) continue;
        /* An opponent's move comes from the front of a list that may be too long to finish. */
        if (state->wanted->takes_first) NB_TRY(find_moves(solver, state, i, 1));
        if (!has_enough(state)) NB_TRY(find_moves(solver, state, i, 0));
    }
    if (state->found.count == 1) return NIMBER_OK;

    nimber_buffer text = {.context = solver->context};
    nimber_status status = print_refusal(solver, state, &text);
    if (status == NIMBER_OK)
        status = nb_fail(solver->context, NIMBER_ARGUMENT, "%s", nimber_buffer_text(&text));
    nimber_buffer_free(&text);
    return status;
}

nimber_status nb_find_wanted(const nimber_position *position, const nb_wanted *wanted,
                             const nimber_limits *limits, nimber_moves *found) {
    nimber_context *context = nb_position_context(position);
    play state = {wanted, &wanted->choice, {.context = context}};
    nimber_status status =
        nimber_state_is_valid(wanted->choice.label)
            ? nb_solve(position, limits, play_job, &state)
            : nb_fail(context, NIMBER_ARGUMENT, "the label is not a valid encoded state");
    *found = state.found;
    return status;
}

nimber_status nimber_play(const nimber_position *position, const nimber_choice *choice,
                          const nimber_limits *limits, nimber_position **after) {
    nimber_context *context = nb_position_context(position);
    NB_REQUIRE(context, choice);
    NB_REQUIRE(context, after);
    nimber_moves found;
    nb_wanted wanted = {*choice, .takes_first = choice->to != NULL};
    nimber_status status = nb_find_wanted(position, &wanted, limits, &found);
    if (status == NIMBER_OK && found.items) *after = nimber_position_retain(found.items[0].to);
    nimber_moves_free(&found);
    return status;
}
