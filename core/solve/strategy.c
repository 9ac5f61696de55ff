#include "solve/strategy.h"

#include "solve/path.h"

enum {
    STEPS_PER_TURN = 1024,
    POSITIONS_BEFORE_LEARNING = 2000, /* so that a small search keeps to the rule's order */
    /* Pruning gains by the depth of a game. One that goes this deep is long and narrow instead. */
    NARROW_DEPTH = 500,
    NARROW_SHARE = 64,
    EXHAUSTIVE_HEAD_START = 1 << 16,
    /* The array search waits until so many positions are solved, or until the general one has a
       path long enough to blame for a limit. */
    SOLVED_BEFORE_ARRAY = 1000,
    DEPTH_BEFORE_ARRAY = NB_SUSPICIOUS_DEPTH,
    /* A search is hopeless once the memo has forgotten so many times what it holds. */
    MOST_TURNOVERS = 48,
    FORGOTTEN_AT_LEAST = 1 << 20
};

void nb_strategy_init(nb_strategy *strategy, nb_query *query, const nb_members *members) {
    strategy->order = (nb_order){.context = query->context};
    strategy->positions = 0;
    strategy->array = NULL;
    strategy->array_state = query->limits.no_shortcuts ? NB_DROPPED : NB_WAITING;
    for (int way = 0; way < 2; way++)
        nb_depth_first_init(&strategy->ways[way], query, members, &strategy->order);
}

void nb_strategy_free(nb_strategy *strategy) {
    for (int way = 0; way < 2; way++) nb_depth_first_free(&strategy->ways[way]);
    nb_order_free(&strategy->order);
    nb_array_run_free(strategy->array);
    strategy->array = NULL;
}

void nb_strategy_share(nb_strategy *strategy, nb_busy_set *busy) {
    strategy->ways[NB_PRUNING].busy = strategy->ways[NB_EXHAUSTIVE].busy = busy;
}

void nb_strategy_start(nb_strategy *strategy, const nb_root *root) {
    bool is_plain = strategy->ways->query->limits.no_shortcuts;
    bool is_whole = root->question == NB_WHOLE_VALUE;
    strategy->root = *root;
    strategy->first =
        is_whole && (is_plain || root->kind->pruning_pays) ? NB_EXHAUSTIVE : NB_PRUNING;
    strategy->states[strategy->first] = NB_WAITING;
    strategy->states[!strategy->first] = is_plain && is_whole ? NB_DROPPED : NB_WAITING;
    const nb_members *members = strategy->ways->members;
    strategy->order.keeps_rule_order |=
        is_plain || (members->count == 1 && members->games[0]->is_ordered);
    strategy->forgotten = UINT64_MAX;
    strategy->deepest = 0;
    if (strategy->array_state == NB_RUNNING) strategy->array_state = NB_WAITING;
    if (strategy->array) strategy->array->work = 0;
    for (int way = 0; way < 2; way++) {
        strategy->positions += strategy->ways[way].opened;
        strategy->ways[way].opened = strategy->ways[way].reopened = 0;
    }
}

/* --- Whose turn it is ------------------------------------------------------------------------- */

/* The positions that the exhaustive search may have opened by now. */
static double exhaustive_share(const nb_strategy *strategy) {
    const nb_depth_first *pruning = &strategy->ways[NB_PRUNING];
    double again = (double)pruning->reopened, all = (double)pruning->opened;
    if (strategy->deepest >= NARROW_DEPTH && strategy->root.kind->scale &&
        strategy->root.question == NB_WHOLE_VALUE)
        return NARROW_SHARE * all;
    double ratio = again / (all > again ? all - again + 1 : 1);
    return ratio < 2 ? 0 : again * ratio * ratio / 8;
}

static nb_way choose_way(const nb_strategy *strategy) {
    const nb_depth_first *exhaustive = &strategy->ways[NB_EXHAUSTIVE];
    if (strategy->states[!strategy->first] == NB_DROPPED) return strategy->first;
    if (strategy->states[strategy->first] == NB_DROPPED) return !strategy->first;
    double opened = (double)exhaustive->opened;
    const nb_folding *folding = &exhaustive->folding;
    if (strategy->array_state == NB_RUNNING) {
        opened += strategy->array->work;
        folding = &strategy->array->folding;
    }
    if (strategy->first == NB_EXHAUSTIVE) {
        if (strategy->deepest >= NARROW_DEPTH || !strategy->root.kind->pruning_pays(folding))
            return NB_EXHAUSTIVE;
        opened -= EXHAUSTIVE_HEAD_START;
    }
    return opened < exhaustive_share(strategy) ? NB_EXHAUSTIVE : NB_PRUNING;
}

/* --- Memory ----------------------------------------------------------------------------------- */

static nimber_status mind_the_memory(nb_strategy *strategy) {
    const nb_depth_first *any = strategy->ways;
    nimber_context *context = any->query->context;
    const nb_kind *kind = strategy->root.kind;
    size_t left = nb_memory_left(context);
    if (any->query->thread > 0) return NIMBER_OK;
    nb_memo_usage all = {0};
    for (size_t i = 0; i < any->members->count; i++) {
        nimber_game *game = any->members->games[i];
        if (left > 0 && left <= context->budget / 4) nb_forget_other_kinds(game, kind);
        for (nb_subject subject = NB_OF_KEYS; subject <= NB_OF_SUMS; subject++) {
            const nb_memo *memo = nb_existing_memo(game, kind, subject);
            nb_memo_usage usage = memo ? nb_memo_usage_of(memo) : (nb_memo_usage){0};
            all.positions += usage.positions;
            all.forgotten += usage.forgotten;
        }
    }
    if (all.forgotten < strategy->forgotten) strategy->forgotten = all.forgotten;
    if (all.forgotten - strategy->forgotten <= FORGOTTEN_AT_LEAST + MOST_TURNOVERS * all.positions)
        return NIMBER_OK;
    strategy->states[!strategy->first] = NB_DROPPED;
    return nb_fail_memory(context, "the search forgets faster than it gains");
}

/* --- Failures --------------------------------------------------------------------------------- */

static bool is_limit(const nb_depth_first *search, nimber_status status, nimber_limit limit) {
    nimber_context *context = search->query->context;
    nb_lock(&context->lock);
    bool is_that = status == NIMBER_LIMIT && context->limit == limit;
    nb_unlock(&context->lock);
    return is_that;
}

/* A way may stray to positions that the plain search would never meet. Endless play there, or a
   fault that only the second way runs into, must not cost the answer. */
static nimber_status recover(nb_strategy *strategy, nb_way way, nimber_status status) {
    nb_depth_first *search = &strategy->ways[way];
    bool is_endless = status == NIMBER_CYCLE || is_limit(search, status, NIMBER_LIMIT_DEPTH);
    bool is_short = is_limit(search, status, NIMBER_LIMIT_MEMORY);
    bool is_spare = way == strategy->first ? is_short && strategy->states[!way] == NB_RUNNING
                                           : strategy->states[!way] != NB_DROPPED;
    if (is_spare && (is_endless || is_short || status == NIMBER_RULE || status == NIMBER_STATE)) {
        strategy->states[way] = NB_DROPPED;
        nb_depth_first_free(search);
        return NIMBER_PAUSED;
    }
    if (!is_endless || !strategy->order.has_reordered) return status;
    nb_order_free(&strategy->order);
    strategy->order = (nb_order){.context = search->query->context, .keeps_rule_order = true};
    strategy->states[way] = NB_WAITING;
    if (strategy->states[!way] == NB_RUNNING) strategy->states[!way] = NB_WAITING;
    return NIMBER_PAUSED;
}

void nb_strategy_blame(const nb_strategy *strategy) {
    nb_way way =
        strategy->states[strategy->first] == NB_DROPPED ? !strategy->first : strategy->first;
    if (strategy->states[way] == NB_RUNNING) nb_blame_path(&strategy->ways[way]);
}

/* --- Turns ------------------------------------------------------------------------------------ */

static bool is_array_due(const nb_strategy *strategy) {
    const nb_depth_first *general = &strategy->ways[NB_EXHAUSTIVE];
    const nb_root *root = &strategy->root;
    if (strategy->array_state != NB_WAITING) return strategy->array_state == NB_RUNNING;
    uint32_t depth = strategy->states[NB_EXHAUSTIVE] == NB_RUNNING ? general->top->depth : 0;
    return (depth >= DEPTH_BEFORE_ARRAY || strategy->array ||
            strategy->positions + general->opened >= SOLVED_BEFORE_ARRAY + (uint64_t)depth) &&
           root->form == NB_FORM_KEY && nb_array_suits(root->position.game, root->kind);
}

static nimber_status advance_array(nb_strategy *strategy) {
    const nb_root *root = &strategy->root;
    if (!strategy->array) strategy->array = nb_array_run_new(strategy->ways->query);
    nb_array_run *search = strategy->array;
    nimber_status status = search ? NIMBER_OK : NIMBER_DECLINED;
    if (search && strategy->array_state == NB_WAITING)
        status = nb_array_start(search, root->position, root->kind);
    if (status == NIMBER_OK) {
        strategy->array_state = NB_RUNNING;
        status = nb_array_advance(search, &strategy->answer);
        if (search->deepest > strategy->deepest) strategy->deepest = search->deepest;
    }
    if (status == NIMBER_OK || status == NIMBER_PAUSED) return status;
    nb_array_run_free(search);
    strategy->array = NULL;
    strategy->array_state = NB_DROPPED;
    return status == NIMBER_DECLINED ? NIMBER_PAUSED : status;
}

static nimber_status advance_general(nb_strategy *strategy, nb_way way) {
    nb_depth_first *search = &strategy->ways[way];
    nimber_status status = NIMBER_OK;
    if (strategy->states[way] == NB_WAITING)
        status = nb_depth_first_start(search, &strategy->root, way == NB_PRUNING);
    else if (search->busy || strategy->states[!way] == NB_RUNNING)
        nb_depth_first_catch_up(search);
    if (status == NIMBER_OK) {
        strategy->states[way] = NB_RUNNING;
        status = nb_depth_first_advance(search, STEPS_PER_TURN);
    }
    if (status == NIMBER_OK) strategy->answer = nb_depth_first_answer(search);
    if (status != NIMBER_PAUSED) return status;

    if (search->top->depth > strategy->deepest) strategy->deepest = search->top->depth;
    if (way == NB_PRUNING && strategy->positions + search->opened >= POSITIONS_BEFORE_LEARNING)
        nb_order_start_learning(&strategy->order);
    return NIMBER_PAUSED;
}

nimber_status nb_strategy_advance(nb_strategy *strategy) {
    nb_way way = choose_way(strategy);
    nimber_status status = way == NB_EXHAUSTIVE && is_array_due(strategy)
                               ? advance_array(strategy)
                               : advance_general(strategy, way);
    if (status != NIMBER_PAUSED)
        return status == NIMBER_OK ? status : recover(strategy, way, status);
    NB_TRY(mind_the_memory(strategy));
    return NIMBER_PAUSED;
}
