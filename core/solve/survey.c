#include "solve/survey.h"

#include <math.h>

#include "memo/memos.h"

enum {
    /* Pruning gains by the depth of a game. One that goes this deep is long and narrow instead. */
    NARROW_DEPTH = 500,
    /* So where pruning loses, it wastes only one part in so many. */
    LARGEST_SHARE = 64,
    /* Pruning may list each position again so often before that is held against it. */
    FAIR_RELISTINGS = 2,
    /* A game this small has all its Grundy values computed, which later queries are glad of. */
    SMALL_GAME = 1 << 16,
    /* A Grundy value n takes n + 1 questions, and each lists the options anew. */
    SMALL_VALUE = 5,
    /* A search is hopeless once the memo has forgotten so many times what it holds, and so much. */
    MOST_TURNOVERS = 48,
    LEAST_FORGOTTEN = 1 << 20
};

static bool is_whole(const nb_problem *problem) {
    return problem->question == NB_WHOLE_VALUE;
}

/* A whole value on a scale takes few questions, so there pruning comes first too. */
static bool is_exhaustive_first(const nb_problem *problem) {
    return is_whole(problem) && (!problem->kind->scale || problem->query->limits.no_shortcuts);
}

nb_role nb_pruning_role(const nb_problem *problem) {
    if (problem->is_loopy) return NB_UNSUITED;
    if (!is_exhaustive_first(problem)) return NB_MAIN;
    bool may_prune = problem->kind->has_questions && !problem->query->limits.no_shortcuts;
    return may_prune ? NB_EXTRA : NB_UNSUITED;
}

nb_role nb_exhaustive_role(const nb_problem *problem) {
    return problem->is_loopy ? NB_UNSUITED : is_exhaustive_first(problem) ? NB_MAIN : NB_EXTRA;
}

bool nb_questions_pay(const nb_problem *problem) {
    const nb_survey *survey = &problem->survey;
    return problem->kind->scale || survey->value_total <= SMALL_VALUE * survey->values;
}

double nb_pruning_share(const nb_problem *problem) {
    if (!is_exhaustive_first(problem)) return 1;
    return problem->survey.work >= SMALL_GAME && problem->survey.deepest < NARROW_DEPTH &&
           nb_questions_pay(problem) && nb_pruning_role(problem) != NB_UNSUITED;
}

double nb_exhaustive_share(const nb_problem *problem) {
    const nb_survey *survey = &problem->survey;
    if (nb_pruning_share(problem) == 0) return 1;
    if (is_whole(problem) && survey->deepest >= NARROW_DEPTH) return LARGEST_SHARE;
    double again = (double)survey->reopened, fresh = fmax((double)survey->pruned - again, 0) + 1;
    return fmin(fmax(again / fresh - FAIR_RELISTINGS, 0), LARGEST_SHARE);
}

nimber_status nb_mind_memory(nb_problem *problem) {
    nimber_context *context = problem->query->context;
    if (problem->query->thread > 0) return NIMBER_OK;
    size_t left = nb_memory_left(context);
    bool is_short = left > 0 && left <= context->budget / 4;
    bool is_sum = problem->parts > 1;
    nb_memo_usage all = {0};
    for (size_t i = 0; i < (is_sum ? problem->members->count : 1); i++) {
        nimber_game *game = is_sum ? problem->members->games[i] : problem->part.game;
        if (is_short) nb_forget_other_kinds(game, problem->kind);
        for (nb_subject subject = NB_OF_KEYS; subject <= NB_OF_SUMS; subject++) {
            const nb_memo *memo = nb_existing_memo(game, problem->kind, subject);
            nb_memo_usage usage = memo ? nb_memo_usage_of(memo) : (nb_memo_usage){0};
            all.positions += usage.positions;
            all.forgotten += usage.forgotten;
        }
    }
    uint64_t *before = &problem->survey.forgotten;
    if (all.forgotten < *before) *before = all.forgotten;
    if (all.forgotten - *before <= LEAST_FORGOTTEN + MOST_TURNOVERS * all.positions)
        return NIMBER_OK;
    return nb_fail_memory(context, "the search forgets faster than it gains");
}
