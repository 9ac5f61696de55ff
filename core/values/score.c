/* Intervals leave no room for scores near the ends of 64 bits. A search that meets one starts
   again with the kind for large scores, whose facts are whole values and which prunes nothing. */
#include "values/score.h"

#include "values/kinds.h"
#include "values/minimax.h"

static const nb_scale scale = {.most = NB_TOP_OF_SCALE, .has_points = true};

NB_DEFINE_MINIMAX(scale)

/* The least integer is refused too: it has no negative. */
nimber_status nb_score_of_move(nimber_context *context, int64_t after, int64_t points, bool again,
                               int64_t *score) {
    if (!__builtin_add_overflow(points, again ? after : -after, score) && *score != INT64_MIN)
        return NIMBER_OK;
    return nb_fail_limit(context, NIMBER_LIMIT_SIZE, "a score does not fit in 64 bits");
}

int64_t nb_score_of(const nb_kind *kind, uint64_t fact) {
    return kind->scale ? nb_interval_of(scale, fact).low : nb_unzigzag(fact - 1);
}

uint64_t nb_score_fact(const nb_kind *kind, int64_t score) {
    if (!kind->scale) return nb_zigzag(score) + 1;
    return nb_is_moderate(score) ? nb_fact_of_value(scale, score) : 0;
}

/* --- Large scores ----------------------------------------------------------------------------- */

enum { BEST };

static size_t take_large(nb_folding *folding, nb_fold *fold, nimber_words *options,
                         const uint64_t *facts, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count && folding->status == NIMBER_OK; i++) {
        int64_t score = INT64_MIN;
        if (facts[i] == 0)
            options[kept++] = options[i];
        else
            folding->status = nb_score_of_move(folding->scratch.context, nb_unzigzag(facts[i] - 1),
                                               options[i].points, options[i].again, &score);
        if (score > fold->own[BEST]) fold->own[BEST] = score;
    }
    return kept;
}

static uint64_t finish_large(nb_folding *folding, nb_fold *fold) {
    return nb_score_fact(folding->kind, fold->own[BEST]);
}

static void begin_large(nb_folding *folding, nb_fold *fold, uint64_t known) {
    static const nb_recurrence recurrence = {take_large, question, finish_large};
    (void)folding, (void)known;
    fold->recurrence = &recurrence;
    fold->asking = NB_WHOLE_VALUE;
    fold->own[BEST] = -INT64_MAX;
    fold->needs_all = true;
}

static bool large_outcome(const nb_kind *kind, uint64_t fact, nimber_outcome *outcome,
                          int64_t *threshold) {
    *outcome = nb_outcome_of_value(nb_score_of(kind, fact));
    *threshold = NB_WHOLE_VALUE;
    return fact != 0;
}

const nb_kind nb_score_kind = {
    .terminal = 1 << 1 | 1, .wider = &nb_large_score_kind, NB_MINIMAX_KIND(scale)};

const nb_kind nb_large_score_kind = {.terminal = 1,
                                     .begin = begin_large,
                                     .answers = nb_whole_answers,
                                     .join = nb_whole_join,
                                     .outcome = large_outcome};
