#include "queries/find.h"

#include "memo/memos.h"
#include "solve/observer.h"
#include "solve/sum.h"
#include "values/grundy.h"
#include "values/minimax.h"
#include "values/score.h"

/* --- Telling a store the answer --------------------------------------------------------------- */

static nb_finding_role role_of_answer(const nb_solver *solver, const nb_goal *goal) {
    if (nb_bytes_equal(goal->list, nb_buffer_bytes(&solver->list))) return NB_MAIN_ANSWER;
    /* Ranges of values are asked of the game's position without moves. */
    bool is_over = nb_solver_count(solver) == 1 && nb_solver_part(solver, 0).key.size == 0;
    return is_over ? NB_LISTED_VALUE : NB_SIDE_ANSWER;
}

static nimber_status tell(nb_solver *solver, const nb_goal *goal, nb_part position,
                          const nb_members *members, uint64_t fact) {
    const nb_observer *observer = position.game->observer;
    if (!observer || position.key.size == 0 || fact == 0) return NIMBER_OK;
    return observer->found(&solver->query, &(nb_finding){role_of_answer(solver, goal), goal->kind,
                                                         fact, 0, position, members});
}

static nimber_status tell_of_whole_sum(nb_solver *solver, const nb_goal *goal, uint64_t fact) {
    nb_sums sums = nb_sums_new(&solver->query, &solver->members);
    nimber_bytes sum;
    nb_part first;
    nimber_status status = nb_sum_canonical(&sums, goal->list, &sum);
    if (status == NIMBER_OK && sum.size > 0)
        status = nb_parts_only(&solver->members, sum, &first)
                     ? tell(solver, goal, first, NULL, fact)
                     : tell(solver, goal, (nb_part){first.game, sum}, &solver->members, fact);
    nb_sums_free(&sums);
    return status;
}

/* Where values add, the answer about a sum follows from what the memo now has on its parts. */
static nimber_status tell_stores(nb_solver *solver, const nb_goal *goal, uint64_t fact) {
    const nb_kind *kind = goal->kind;
    nimber_bytes rest = goal->list;
    nb_part part;
    if (nb_parts_only(&solver->members, rest, &part)) return tell(solver, goal, part, NULL, fact);
    if (!kind->addition) return tell_of_whole_sum(solver, goal, fact);
    while (nb_parts_next(&solver->members, &rest, &part))
        NB_TRY(tell(solver, goal, part, NULL,
                    nb_memo_find(nb_existing_memo(part.game, kind, NB_OF_KEYS), part.key)));
    return NIMBER_OK;
}

/* --- Facts ------------------------------------------------------------------------------------ */

static nimber_status inquire(nb_solver *solver, const nb_goal *goal, uint64_t *fact) {
    NB_TRY(nb_poll(&solver->query));
    /* A method may have paused while it fills the memo, with the answer already there. */
    bool resumes = solver->inquiry && nb_is_paused_on(solver->inquiry, goal);
    if (!resumes && (*fact = nb_recall_goal(&solver->members, goal)) != 0) return NIMBER_OK;
    if (!solver->inquiry) solver->inquiry = nb_inquiry_new(&solver->query, &solver->members);
    return solver->inquiry ? nb_inquire(solver->inquiry, goal, fact) : NIMBER_LIMIT;
}

/* The fact is of solver->kind, which may be wider than the kind that was asked for. */
static nimber_status find(nb_solver *solver, const nb_kind *kind, nimber_bytes list,
                          int64_t question, uint64_t *fact) {
    bool widens = solver->needs_wider && kind->wider;
    nb_goal goal = {widens ? kind->wider : kind, list, widens ? NB_WHOLE_VALUE : question};
    solver->kind = goal.kind;
    nimber_status status = inquire(solver, &goal, fact);
    if (status == NIMBER_OK && solver->has_store) return tell_stores(solver, &goal, *fact);
    if (status != NIMBER_DECLINED) return status;
    if (!goal.kind->wider) return nb_fail_memory(solver->context, "no method has room to go on");
    solver->needs_wider = true;
    return find(solver, kind, list, question, fact);
}

nimber_status nb_find_fact(nb_solver *solver, const nb_kind *kind, nimber_bytes list,
                           uint64_t *fact) {
    return find(solver, kind, list, NB_WHOLE_VALUE, fact);
}

/* --- Loopy values ----------------------------------------------------------------------------- */

nimber_status nb_find_loopy_value(nb_solver *solver, nimber_bytes part, nb_loopy_value *found) {
    uint64_t fact;
    NB_TRY(find(solver, &nb_loopy_kind, part, NB_WHOLE_VALUE, &fact));
    *found = nb_loopy_value_of(fact);
    return NIMBER_OK;
}

static nimber_status append_exits(nb_solver *solver, const nb_loopy_sum *sum, nb_options *options,
                                  nimber_buffer *exits) {
    NB_TRY(nb_options_of_rule(options, &solver->query, sum->part));
    for (size_t i = 0; i < nb_options_count(options); i++) {
        nb_loopy_value found;
        NB_TRY(nb_find_loopy_value(solver, nb_options_at(options, i).list, &found));
        uint64_t exit = sum->finite ^ found.value;
        if (found.value != NB_INFINITE) nimber_buffer_append(exits, &exit, sizeof exit);
    }
    return exits->status;
}

nimber_status nb_find_loopy_sum(nb_solver *solver, nimber_bytes list, nb_loopy_sum *sum,
                                nimber_buffer *exits) {
    *sum = (nb_loopy_sum){0};
    const uint8_t *start = list.data;
    for (nb_part part; nb_parts_next(&solver->members, &list, &part); start = list.data) {
        nimber_bytes alone = {start, (size_t)(list.data - start)};
        nb_loopy_value found = {0};
        uint64_t value = 0;
        NB_TRY(nb_is_loopy_part(part) ? nb_find_loopy_value(solver, alone, &found)
                                      : nb_find_value(solver, alone, &value));
        if (found.value == NB_INFINITE)
            *sum = (nb_loopy_sum){sum->finite, sum->infinite + 1, part};
        else
            sum->finite ^= value ^ found.value;
    }
    if (sum->infinite != 1 || !exits) return NIMBER_OK;
    nb_options options = nb_options_new(solver->context, false);
    nimber_status status = append_exits(solver, sum, &options, exits);
    nb_options_free(&options);
    return status;
}

static nimber_status find_loopy_outcome(nb_solver *solver, nimber_bytes list,
                                        nimber_outcome *outcome) {
    nb_loopy_sum sum;
    nimber_buffer exits = {.context = solver->context};
    nimber_status status = nb_find_loopy_sum(solver, list, &sum, &exits);
    *outcome = sum.infinite > 0 ? NIMBER_DRAW : sum.finite != 0 ? NIMBER_WIN : NIMBER_LOSS;
    for (size_t i = 0; i < NB_COUNT(int64_t, exits); i++)
        if (NB_ITEMS(int64_t, exits)[i] == 0) *outcome = NIMBER_WIN;
    nimber_buffer_free(&exits);
    return status;
}

/* --- Outcomes --------------------------------------------------------------------------------- */

static const nb_kind *remoteness_kind(bool misere) {
    return misere ? &nb_misere_remoteness_kind : &nb_remoteness_kind;
}

static const nb_kind *outcome_kind(const nimber_game *game, bool misere) {
    if (game->rules.flags & NIMBER_SCORING) return &nb_score_kind;
    if (game->rules.flags & NIMBER_LOOPY) return remoteness_kind(misere);
    if (misere) return &nb_misere_outcome_kind;
    return nimber_game_has_values(game) ? &nb_grundy_kind : &nb_outcome_kind;
}

nimber_status nb_find_outcome(nb_solver *solver, nimber_bytes list, nimber_outcome *outcome) {
    if (nb_is_loopy_sum(solver)) return find_loopy_outcome(solver, list, outcome);
    uint64_t fact;
    NB_TRY(find(solver, outcome_kind(solver->game, solver->misere), list, NB_WHO_WINS, &fact));
    solver->kind->outcome(solver->kind, fact, outcome, &(int64_t){0});
    return NIMBER_OK;
}

static nimber_status find_at_least(nb_solver *solver, const nb_kind *kind, nimber_bytes list,
                                   int64_t least, bool *is_at_least) {
    uint64_t fact;
    /* A store keeps an answer only if it is a value. */
    NB_TRY(find(solver, kind, list, solver->has_store ? NB_WHOLE_VALUE : least, &fact));
    *is_at_least = least <= (solver->kind == kind ? nb_interval_of(*kind->scale, fact).low
                                                  : nb_score_of(solver->kind, fact));
    return NIMBER_OK;
}

/* A store keeps outcomes, but not that one is "no win". */
nimber_status nb_find_outcome_reaches(nb_solver *solver, nimber_bytes list, nimber_outcome least,
                                      bool *reaches) {
    const nb_kind *kind = outcome_kind(solver->game, solver->misere);
    if (kind->scale && !solver->has_store && !nb_is_loopy_sum(solver))
        return find_at_least(solver, kind, list, (int64_t)least - NIMBER_DRAW, reaches);
    nimber_outcome outcome;
    NB_TRY(nb_find_outcome(solver, list, &outcome));
    *reaches = outcome >= least;
    return NIMBER_OK;
}

/* Two thresholds cost less than the score itself. */
nimber_status nb_find_verdict(nb_solver *solver, nimber_outcome *outcome) {
    nimber_bytes whole = nb_buffer_bytes(&solver->list);
    if (solver->lead == 0) return nb_find_outcome(solver, whole, outcome);
    if (!nb_is_moderate(solver->lead)) {
        int64_t score;
        NB_TRY(nb_find_score(solver, whole, &score));
        *outcome = nb_outcome_with_lead(solver, score);
        return NIMBER_OK;
    }
    bool wins, holds = true;
    NB_TRY(find_at_least(solver, &nb_score_kind, whole, 1 - solver->lead, &wins));
    if (!wins) NB_TRY(find_at_least(solver, &nb_score_kind, whole, -solver->lead, &holds));
    *outcome = wins ? NIMBER_WIN : holds ? NIMBER_DRAW : NIMBER_LOSS;
    return NIMBER_OK;
}

/* --- Values ----------------------------------------------------------------------------------- */

static const nb_kind *grundy_kind(bool misere) {
    return misere ? &nb_misere_grundy_kind : &nb_grundy_kind;
}

nimber_status nb_find_value(nb_solver *solver, nimber_bytes list, uint64_t *value) {
    uint64_t fact;
    NB_TRY(find(solver, grundy_kind(solver->misere), list, NB_WHOLE_VALUE, &fact));
    *value = nb_value_of(fact);
    return NIMBER_OK;
}

nimber_status nb_find_has_value(nb_solver *solver, nimber_bytes list, uint64_t value, bool *has) {
    uint64_t fact;
    NB_TRY(find(solver, &nb_grundy_kind, list,
                value < NB_SMALL_VALUES ? (int64_t)value : NB_WHOLE_VALUE, &fact));
    *has = fact == nb_exactly(value);
    return NIMBER_OK;
}

nimber_status nb_find_remoteness(nb_solver *solver, nimber_bytes list, nb_remoteness *remoteness) {
    uint64_t fact;
    NB_TRY(find(solver, remoteness_kind(solver->misere), list, NB_WHOLE_VALUE, &fact));
    *remoteness = nb_remoteness_of(fact);
    return NIMBER_OK;
}

nimber_status nb_find_score(nb_solver *solver, nimber_bytes list, int64_t *score) {
    uint64_t fact;
    NB_TRY(find(solver, &nb_score_kind, list, NB_WHOLE_VALUE, &fact));
    *score = nb_score_of(solver->kind, fact);
    return NIMBER_OK;
}

nimber_status nb_find_worth(nb_solver *solver, nimber_bytes list, int64_t *worth) {
    if (nb_solver_is(solver, NIMBER_SCORING)) return nb_find_score(solver, list, worth);
    const nb_kind *kind = remoteness_kind(solver->misere);
    uint64_t fact;
    NB_TRY(find(solver, kind, list, NB_WHOLE_VALUE, &fact));
    *worth = nb_interval_of(*kind->scale, fact).low;
    return NIMBER_OK;
}

nimber_status nb_find_move_is_worth(nb_solver *solver, size_t index, nb_option option,
                                    int64_t least, bool *is_worth) {
    bool is_scoring = nb_solver_is(solver, NIMBER_SCORING);
    nimber_bytes after;
    NB_TRY(nb_solver_after(solver, index, option, &after));
    if (is_scoring &&
        (solver->needs_wider || !nb_is_moderate(option.points) || !nb_is_moderate(least))) {
        int64_t score;
        NB_TRY(nb_find_score(solver, after, &score));
        NB_TRY(nb_score_of_move(solver->context, score, option.points, option.again, &score));
        *is_worth = score >= least;
        return NIMBER_OK;
    }
    const nb_kind *kind = is_scoring ? &nb_score_kind : remoteness_kind(solver->misere);
    int64_t question = nb_question_after(*kind->scale, least, option.points, option.again);
    NB_TRY(find_at_least(solver, kind, after, question, is_worth));
    *is_worth = *is_worth == option.again;
    return NIMBER_OK;
}

/* --- Shortcuts -------------------------------------------------------------------------------- */

nimber_status nb_find_moves_to_value(nb_solver *solver, const nimber_game *game,
                                     nimber_question question) {
    question.task = &solver->task;
    solver->options.most = question.first_only ? 1 : 0;
    nimber_call *call = nb_options_open(&solver->options, &solver->query, game);
    nimber_status status =
        nb_call_finish(call, game->rules.moves_to_value(game->self, &question, call));
    solver->options.most = 0;
    if (status == NIMBER_PAUSED && solver->query.pause_due) return status;
    nb_task_drop(question.task);
    if (status != NIMBER_PAUSED) return status;
    return nb_fail(solver->context, NIMBER_RULE, "moves_to_value paused when no pause was due");
}

nimber_status nb_find_plan(nb_solver *solver, nimber_plan *plan) {
    const nimber_game *game = solver->game;
    if (!game->rules.plan) return NIMBER_DECLINED;
    nimber_question question;
    NB_TRY(nb_solver_question(solver, &question));
    nimber_call *call = nb_options_open(&solver->options, &solver->query, game);
    *plan = (nimber_plan){0};
    nimber_status status =
        nb_call_finish(call, game->rules.plan(game->self, &question, call, plan));
    if (status == NIMBER_PAUSED) return nb_fail(solver->context, NIMBER_RULE, "plan may not pause");
    NB_TRY(status);
    if (plan->part < question.count) return NIMBER_OK;
    return nb_fail(solver->context, NIMBER_RULE, "plan moves in a part that does not exist");
}

/* --- Without a query -------------------------------------------------------------------------- */

/* A store must see every answer, and a progress function is promised a call. */
static uint64_t recall(const nimber_game *game, const nb_kind *kind, nimber_bytes key) {
    bool needs_query =
        game->busy || game->observer || game->limits.progress || game->context->limits.progress;
    return needs_query || key.size == 0
               ? 0
               : nb_memo_find(nb_existing_memo(game, kind, NB_OF_KEYS), key);
}

bool nimber_recall_outcome(const nimber_game *game, nimber_bytes key, nimber_outcome *outcome) {
    const nb_kind *kind = outcome_kind(game, game->rules.flags & NIMBER_MISERE);
    return kind->outcome(kind, recall(game, kind, key), outcome, &(int64_t){0});
}

bool nimber_recall_grundy(const nimber_game *game, nimber_bytes key, int64_t *value) {
    uint64_t fact = recall(game, grundy_kind(game->rules.flags & NIMBER_MISERE), key);
    *value = (int64_t)nb_value_of(fact);
    if (game->rules.audit && !game->has_audited_grundy) return false;
    return nb_is_exact(fact) && nimber_game_has_values(game);
}
