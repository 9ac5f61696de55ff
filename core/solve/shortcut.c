/* The method that puts the question to a family's own `evaluate`. */
#include <math.h>

#include "rules/call.h"
#include "solve/method.h"
#include "values/grundy.h"
#include "values/kinds.h"

typedef struct shortcut {
    const nimber_game *game;
    nimber_buffer keys;
    nimber_task task;
    uint64_t waits_until; /* so much work has been done on the problem */
} shortcut;

static bool asks_grundy_value(const nb_kind *kind) {
    return kind == &nb_grundy_kind || kind == &nb_misere_grundy_kind;
}

static bool has_draws(const nimber_game *game, const nb_kind *kind) {
    return game->rules.flags & NIMBER_OUTCOME_SHORTCUTS &&
           (kind == &nb_outcome_kind || kind == &nb_misere_outcome_kind);
}

/* Under misère play too, the mover loses exactly where the Grundy value is 0. */
static bool can_answer(const nimber_game *game, const nb_kind *kind) {
    return game->rules.evaluate &&
           (asks_grundy_value(kind) || kind == &nb_misere_outcome_kind || has_draws(game, kind));
}

static nb_role suits(const nb_problem *problem) {
    if (problem->query->limits.no_shortcuts) return NB_UNSUITED;
    /* Which game has a sum's unfinished parts shows only at the start. */
    return problem->parts > 1 || can_answer(problem->part.game, problem->kind) ? NB_MAIN
                                                                               : NB_UNSUITED;
}

static double share(const nb_problem *problem) {
    (void)problem;
    return INFINITY;
}

static void free_shortcut(void *state) {
    shortcut *self = state;
    nb_task_drop(&self->task);
    nimber_buffer_free(&self->keys);
}

static nimber_status start(void *state, nb_problem *problem) {
    shortcut *self = state;
    nb_task_drop(&self->task);
    self->waits_until = 0;
    self->keys.context = problem->query->context;
    self->game = nb_parts_of_one_game(problem->members, problem->list, &self->keys);
    NB_TRY(self->keys.status);
    return self->game && can_answer(self->game, problem->kind) ? NIMBER_OK : NIMBER_DECLINED;
}

static nimber_status read_value(const shortcut *self, nb_problem *problem, uint64_t asked,
                                uint64_t value) {
    const nb_kind *kind = problem->kind;
    if (value == NIMBER_OTHER_VALUE   ? asked == NIMBER_ANY_VALUE
        : value == NIMBER_DRAWN_VALUE ? !has_draws(self->game, kind)
                                      : value > INT64_MAX)
        return nb_fail(self->game->context, NIMBER_RULE, "evaluate gave no Grundy value");
    if (asks_grundy_value(kind))
        problem->fact = value == NIMBER_OTHER_VALUE ? nb_anything_but(asked) : nb_exactly(value);
    else
        problem->fact = kind->of_result[value == 0                    ? NIMBER_LOSS
                                        : value == NIMBER_DRAWN_VALUE ? NIMBER_DRAW
                                                                      : NIMBER_WIN];
    return NIMBER_OK;
}

static nimber_status run(void *state, nb_problem *problem) {
    shortcut *self = state;
    const nimber_game *game = self->game;
    if (problem->survey.work < self->waits_until) return NIMBER_PAUSED;
    nimber_question question = {.parts = NB_ITEMS(nimber_bytes, self->keys),
                                .count = NB_COUNT(nimber_bytes, self->keys),
                                .misere = problem->kind->misere,
                                .task = &self->task};
    if (asks_grundy_value(problem->kind))
        question.value = (uint64_t)problem->question < NB_SMALL_VALUES ? (uint64_t)problem->question
                                                                       : NIMBER_ANY_VALUE;
    nimber_call call = nb_call_of(game, problem->query);
    uint64_t value = NIMBER_OTHER_VALUE;
    nimber_status status =
        nb_call_finish(&call, game->rules.evaluate(game->self, &question, &call, &value));
    if (status == NIMBER_PAUSED && (problem->query->pause_due || self->task.head_start > 0)) {
        self->waits_until = problem->survey.work + self->task.head_start;
        self->task.head_start = 0;
        return status;
    }
    nb_task_drop(&self->task);
    if (status == NIMBER_PAUSED)
        return nb_fail(game->context, NIMBER_RULE, "evaluate paused when no pause was due");
    NB_TRY(status);
    return read_value(self, problem, question.value, value);
}

const nb_method nb_shortcut_method = {.size = sizeof(shortcut),
                                      .suits = suits,
                                      .share = share,
                                      .start = start,
                                      .run = run,
                                      .free = free_shortcut};
