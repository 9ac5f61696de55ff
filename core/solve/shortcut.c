#include "solve/shortcut.h"

void nb_task_drop(nimber_task *task) {
    if (task->state && task->release) task->release(task->state);
    *task = (nimber_task){0};
}

nimber_status nb_shortcut(nb_query *query, const nb_goal *goal, const nimber_game *game,
                          const nimber_bytes *keys, size_t count, nimber_task *task,
                          uint64_t *fact) {
    const nb_kind *kind = goal->kind;
    if (!game->rules.evaluate || query->limits.no_shortcuts || !kind->shortcut_value)
        return NIMBER_DECLINED;
    bool has_draws = game->rules.flags & NIMBER_OUTCOME_SHORTCUTS && kind->scale;
    if (kind->scale && !kind->misere && !has_draws) return NIMBER_DECLINED;
    nimber_question question = {.parts = keys,
                                .count = count,
                                .misere = kind->misere,
                                .value = kind->shortcut_value(goal->question),
                                .task = task};
    nimber_call call = nb_call_of(game, query);
    uint64_t value = NIMBER_OTHER_VALUE;
    nimber_status status =
        nb_call_finish(&call, game->rules.evaluate(game->self, &question, &call, &value));
    if (status == NIMBER_PAUSED && !query->pause_due)
        status = nb_fail(game->context, NIMBER_RULE, "evaluate paused when no pause was due");
    if (status != NIMBER_PAUSED) nb_task_drop(task);
    NB_TRY(status);
    if (value == NIMBER_OTHER_VALUE   ? question.value == NIMBER_ANY_VALUE
        : value == NIMBER_DRAWN_VALUE ? !has_draws
                                      : value > INT64_MAX)
        return nb_fail(game->context, NIMBER_RULE, "evaluate gave no Grundy value");
    *fact = kind->of_shortcut(value, goal->question);
    return NIMBER_OK;
}
