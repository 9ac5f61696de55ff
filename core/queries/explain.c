/* Why a position has its answer: what each move is worth, and the step from those to its own. */
#include <inttypes.h>
#include <stdio.h>

#include "queries/lead.h"
#include "queries/moves.h"
#include "rules/position_text.h"
#include "values/minimax.h"
#include "values/score.h"

enum { LABEL_BYTES = 40, STATE_BYTES = 60 };

#define PICTURE_INDENT "      "

typedef struct inquiry {
    nb_solver *solver;
    nimber_explanation *found;
    nimber_buffer *conclusion;
    size_t winning, drawing, repeating;
} inquiry;

static const char *noun(nimber_outcome outcome) {
    return outcome == NIMBER_WIN ? "a win" : outcome == NIMBER_LOSS ? "a loss" : "a draw";
}

static nimber_measure measure_of(const nb_solver *solver) {
    if (nb_solver_is_additive(solver)) return NIMBER_BY_GRUNDY;
    if (nb_solver_is(solver, NIMBER_SCORING)) return NIMBER_BY_SCORE;
    bool is_one_loop = nb_solver_is(solver, NIMBER_LOOPY) && nb_solver_count(solver) == 1;
    return is_one_loop ? NIMBER_BY_REMOTENESS : NIMBER_BY_OUTCOME;
}

/* The outcome and the value of a part list, for the player to move there. */
static nimber_status evaluate(const inquiry *s, nimber_bytes list, nimber_outcome *outcome,
                              int64_t *value) {
    nimber_measure measure = s->found->measure;
    if (measure == NIMBER_BY_GRUNDY) {
        uint64_t grundy;
        NB_TRY(nb_find_value(s->solver, list, &grundy));
        *value = (int64_t)grundy;
        *outcome = grundy == 0 ? NIMBER_LOSS : NIMBER_WIN;
        return NIMBER_OK;
    }
    if (measure == NIMBER_BY_SCORE) {
        NB_TRY(nb_find_score(s->solver, list, value));
        *outcome = nb_outcome_with_lead(s->solver, *value);
        return NIMBER_OK;
    }
    NB_TRY(nb_find_outcome(s->solver, list, outcome));
    if (measure == NIMBER_BY_OUTCOME || *outcome == NIMBER_DRAW) return NIMBER_OK;
    nb_remoteness remoteness;
    NB_TRY(nb_find_remoteness(s->solver, list, &remoteness));
    *value = (int64_t)remoteness.moves;
    return NIMBER_OK;
}

static nimber_status appraise(const inquiry *s, size_t part, nb_option option,
                              nimber_appraisal *worth) {
    nimber_bytes after;
    nimber_outcome outcome;
    int64_t value = 0;
    NB_TRY(nb_solver_after(s->solver, part, option, &after));
    NB_TRY(evaluate(s, after, &outcome, &value));
    *worth = (nimber_appraisal){option.again ? outcome : nb_opposite(outcome), value};
    char *reason = worth->reason;
    const char *whose = option.again ? "the same player, who moves again" : "the opponent";
    if (s->found->measure == NIMBER_BY_GRUNDY) {
        snprintf(reason, NIMBER_REASON_BYTES, "Grundy value %" PRId64, value);
    } else if (s->found->measure == NIMBER_BY_SCORE) {
        NB_TRY(nb_score_of_move(s->solver->context, value, option.points, option.again,
                                &worth->value));
        worth->outcome = nb_outcome_with_lead(s->solver, worth->value);
        snprintf(reason, NIMBER_REASON_BYTES, "%" PRId64 " now, %s %" PRId64 ", is %" PRId64,
                 option.points, option.again ? "and moving again" : "less the opponent's", value,
                 worth->value);
    } else if (outcome == NIMBER_DRAW) {
        snprintf(reason, NIMBER_REASON_BYTES, "%s", noun(outcome));
    } else if (s->found->measure == NIMBER_BY_OUTCOME) {
        snprintf(reason, NIMBER_REASON_BYTES, "%s for %s", noun(outcome), whose);
    } else {
        snprintf(reason, NIMBER_REASON_BYTES, "%s for %s, remoteness %" PRId64, noun(outcome),
                 whose, value);
    }
    return NIMBER_OK;
}

static nimber_status add_moves(inquiry *s, size_t part) {
    nb_solver *solver = s->solver;
    NB_TRY(nb_options_legal(&solver->options, &solver->query, nb_solver_part(solver, part)));
    NB_TRY(nb_moves_add_all(&s->found->moves, solver, part));
    for (size_t i = 0; i < nb_options_count(&solver->options); i++) {
        nb_option option = nb_options_at(&solver->options, i);
        nimber_appraisal worth;
        NB_TRY(appraise(s, part, option, &worth));
        nimber_buffer_append(&s->found->appraisals, &worth, sizeof worth);
        s->repeating += option.again;
        s->winning += worth.outcome == NIMBER_WIN;
        s->drawing += worth.outcome == NIMBER_DRAW;
    }
    return s->found->appraisals.status;
}

static nimber_status conclude_values(inquiry *s) {
    nb_solver *solver = s->solver;
    if (nb_solver_count(solver) > 1) {
        nimber_buffer_print(s->conclusion, "The Grundy value of a sum is the XOR of its parts': ");
        for (size_t i = 0; i < nb_solver_count(solver); i++) {
            uint64_t value;
            NB_TRY(nb_find_value(solver, nb_solver_part_list(solver, i), &value));
            nimber_buffer_print(s->conclusion, "%s%" PRIu64, i ? " xor " : "", value);
        }
        nimber_buffer_print(s->conclusion, " = ");
    } else {
        nimber_buffer_print(s->conclusion,
                            "Its Grundy value is the least that no option has (the mex): ");
    }
    nimber_buffer_print(s->conclusion, "%" PRId64 ".\n%s", s->found->value,
                        s->found->value == 0
                            ? "No move leads to the value 0, so every move loses."
                            : "That is not 0, so a move to the value 0 exists, and wins.");
    return NIMBER_OK;
}

static nimber_status conclude_end(inquiry *s) {
    nb_solver *solver = s->solver;
    nb_part part = nb_solver_part(solver, 0);
    bool ended = false;
    nimber_outcome outcome;
    if (part.key.size > 0)
        NB_TRY(nb_ask_has_ended(&solver->query, part.game, part.key, &ended, &outcome));
    const char *why = "a player without a move loses";
    if (solver->misere) why = "under misere play a player without a move wins";
    if (nb_solver_is(solver, NIMBER_SCORING)) why = "no points are left to score";
    if (ended) why = "the rules give that result";
    if (ended && s->found->measure == NIMBER_BY_SCORE) {
        nimber_buffer_print(s->conclusion,
                            "The game is over, and the rules give the final points: %" PRId64 ".",
                            s->found->value);
        return NIMBER_OK;
    }
    nimber_buffer_print(s->conclusion, "The game is over, and %s.", why);
    return NIMBER_OK;
}

static nimber_status conclude(inquiry *s) {
    if (s->found->moves.count == 0) return conclude_end(s);
    if (s->found->measure == NIMBER_BY_GRUNDY) return conclude_values(s);
    if (s->found->measure == NIMBER_BY_SCORE) {
        nimber_buffer_print(s->conclusion, "The score is the best of these: %" PRId64 ".",
                            s->found->value);
        return NIMBER_OK;
    }
    const char *why = "Every move leaves the opponent a win.";
    if (s->drawing) why = "No move leaves the opponent a loss, but a move can hold the draw.";
    if (s->winning) why = "A move that leaves the opponent a loss wins.";
    if (s->repeating)
        why = s->winning   ? "A move that brings the mover a win is enough."
              : s->drawing ? "No move wins, but a move can hold the draw."
                           : "Every move loses.";
    nimber_buffer_print(s->conclusion, "%s", why);
    return NIMBER_OK;
}

static nimber_status explanation_job(nb_solver *solver, void *data) {
    nimber_explanation *found = data;
    inquiry s = {.solver = solver, .found = found, .conclusion = &found->conclusion};
    found->measure = measure_of(solver);
    NB_TRY(nb_audit(solver, found->measure));
    NB_TRY(evaluate(&s, nb_buffer_bytes(&solver->list), &found->outcome, &found->value));
    for (size_t part = 0; part < nb_solver_count(solver); part++) NB_TRY(add_moves(&s, part));
    NB_TRY(conclude(&s));
    if (solver->lead != 0)
        nimber_buffer_print(s.conclusion, "\nBefore that, the player to move is %s by %jd.",
                            solver->lead > 0 ? "ahead" : "behind", imaxabs(solver->lead));
    return found->conclusion.status;
}

static nimber_explanation empty_explanation(nimber_context *context) {
    return (nimber_explanation){
        .moves.context = context, .appraisals.context = context, .conclusion.context = context};
}

void nimber_explanation_free(nimber_explanation *explanation) {
    if (!explanation) return;
    nimber_moves_free(&explanation->moves);
    nimber_buffer_free(&explanation->appraisals);
    nimber_buffer_free(&explanation->conclusion);
}

nimber_status nimber_explanation_of(const nimber_position *position, const nimber_limits *limits,
                                    nimber_explanation *explanation) {
    nimber_context *context = nb_position_context(position);
    if (explanation) *explanation = empty_explanation(context);
    NB_REQUIRE(context, explanation);
    nimber_status status = nb_solve(position, limits, explanation_job, explanation);
    if (status != NIMBER_OK) nimber_explanation_free(explanation);
    return status;
}

static nimber_status print_move(const nimber_move *move, const nimber_appraisal *worth,
                                nimber_buffer *text) {
    nimber_buffer_print(text, "  ");
    nimber_state_print(text, move->label, LABEL_BYTES);
    if (move->part != NIMBER_ANY_PART) nimber_buffer_print(text, " in part %zu", move->part + 1);
    nimber_buffer_print(text, " -> ");
    NB_TRY(nb_position_print_briefly(move->to, STATE_BYTES, text));
    nimber_buffer_print(text, ": %s%s\n", worth->reason,
                        worth->outcome == NIMBER_WIN ? "  (wins)" : "");
    return nb_position_print_pictures(move->to, PICTURE_INDENT, text);
}

static nimber_status print(nb_solver *solver, const nimber_explanation *found,
                           nimber_buffer *text) {
    NB_TRY(nb_position_print_briefly(solver->position, STATE_BYTES, text));
    nimber_buffer_print(text, " is %s for the player to move.\n", noun(found->outcome));
    NB_TRY(nb_position_print_pictures(solver->position, PICTURE_INDENT, text));
    const nimber_appraisal *worths = NB_ITEMS(nimber_appraisal, found->appraisals);
    for (size_t i = 0; i < found->moves.count; i++) {
        NB_TRY(nb_poll(&solver->query));
        NB_TRY(print_move(&found->moves.items[i], &worths[i], text));
    }
    nimber_buffer_print(text, "%s", (const char *)found->conclusion.data);
    return text->status;
}

/* Printing runs the rules' `show`, and so belongs inside the query's limits. */
nimber_status nb_explain_job(nb_solver *solver, void *text) {
    nimber_explanation found = empty_explanation(solver->context);
    nimber_status status = explanation_job(solver, &found);
    if (status == NIMBER_OK) status = print(solver, &found, text);
    nimber_explanation_free(&found);
    return status;
}

nimber_status nimber_explain(const nimber_position *position, const nimber_limits *limits,
                             nimber_buffer *text) {
    NB_REQUIRE(nb_position_context(position), text);
    return nb_solve(position, limits, nb_explain_job, text);
}
