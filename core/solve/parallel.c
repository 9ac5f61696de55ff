#include "solve/parallel.h"

#include <math.h>

#include "base/thread_pool.h"

enum { MOST_GAMES = 64 };

/* Threads learn an order sooner together. Later there is little to learn, and passing the weights
   between their caches only costs time. */
enum { POSITIONS_LEARNED_TOGETHER = 1 << 19 };

typedef struct shared_search {
    nb_strategy *leader;
    nb_root root;
    const nb_members *members;
    nimber_buffer selves; /* for each extra thread, an nb_worker_self for each game */
    nb_busy_set busy;
    nb_order order;

    atomic_bool is_over, has_helper_failed;
    _Atomic uint64_t answer;
    nimber_status leader_status;
} shared_search;

bool nb_can_go_parallel(const nb_strategy *strategy) {
    const nb_query *query = strategy->ways->query;
    const nb_members *members = strategy->ways->members;
    if (query->limits.threads < 2 || query->pause_at != INFINITY || members->count > MOST_GAMES)
        return false;
    for (size_t i = 0; i < members->count; i++)
        if (!(members->games[i]->rules.flags & NIMBER_THREAD_SAFE)) return false;
    return true;
}

static nimber_status advance(shared_search *shared, nb_strategy *strategy, nb_worker *worker) {
    for (;;) {
        nimber_status status = nb_strategy_advance(strategy);
        if (status != NIMBER_PAUSED || shared->is_over) return status;
        if (strategy->order.is_borrowed &&
            strategy->ways[NB_PRUNING].opened > POSITIONS_LEARNED_TOGETHER)
            nb_order_stop_sharing(&strategy->order);
        NB_TRY(nb_worker_check(worker));
    }
}

static void help(shared_search *shared, nb_worker *worker) {
    worker->query->selves =
        NB_ITEMS(nb_worker_self, shared->selves) + (worker->index - 1) * shared->members->count;
    worker->query->called_off = &shared->is_over;
    nb_strategy strategy;
    nb_strategy_init(&strategy, worker->query, shared->members);
    nb_strategy_share(&strategy, &shared->busy);
    nb_order_borrow(&strategy.order, &shared->order);
    nb_strategy_start(&strategy, &shared->root);
    nimber_status status = advance(shared, &strategy, worker);
    if (status == NIMBER_OK) {
        shared->answer = strategy.answer;
        shared->is_over = true;
    } else if (status != NIMBER_PAUSED && status != NIMBER_CANCELLED) {
        shared->has_helper_failed = true;
    }
    nb_strategy_free(&strategy);
}

static nimber_status work(void *data, nb_worker *worker) {
    shared_search *shared = data;
    if (worker->index > 0) {
        help(shared, worker);
    } else {
        shared->leader_status = advance(shared, shared->leader, worker);
        shared->is_over = true;
    }
    return NIMBER_OK;
}

/* Returns for how many extra threads there was memory. */
static unsigned new_workers(shared_search *shared, unsigned wanted) {
    for (unsigned made = 0; made < wanted; made++)
        for (size_t i = 0; i < shared->members->count; i++) {
            const nimber_game *game = shared->members->games[i];
            nb_worker_self *added = nimber_buffer_extend(&shared->selves, sizeof *added);
            if (!added) return made;
            *added = (nb_worker_self){game, game->self};
            if (game->rules.new_worker && !(added->self = game->rules.new_worker(game->self)))
                return made;
        }
    return wanted;
}

static void free_workers(shared_search *shared) {
    for (size_t i = 0; i < NB_COUNT(nb_worker_self, shared->selves); i++) {
        nb_worker_self worker = NB_ITEMS(nb_worker_self, shared->selves)[i];
        const nimber_rules *rules = &worker.game->rules;
        if (rules->new_worker && rules->free_worker && worker.self) rules->free_worker(worker.self);
    }
    nimber_buffer_free(&shared->selves);
}

/* No thread may add a memo to a game, so all that the search could need are made first. */
static bool share_memos(const shared_search *shared, bool is_shared) {
    const nb_kind *kind = shared->root.kind;
    bool has_all = true;
    for (size_t i = 0; i < shared->members->count; i++) {
        nimber_game *game = shared->members->games[i];
        bool has_sums = !kind->addition && nimber_game_has_values(game);
        for (nb_subject subject = NB_OF_KEYS; subject <= (has_sums ? NB_OF_MOBILITY : NB_OF_KEYS);
             subject++) {
            const nb_kind *owner = subject == NB_OF_MOBILITY ? NULL : kind;
            nb_memo *memo = is_shared ? nb_memo_of(game, owner, subject)
                                      : nb_existing_memo(game, owner, subject);
            if (memo) nb_memo_share(memo, is_shared);
            has_all &= memo != NULL;
        }
    }
    return has_all;
}

static nimber_status conclude(shared_search *shared) {
    nb_strategy *leader = shared->leader;
    if (shared->leader_status == NIMBER_PAUSED) leader->answer = shared->answer;
    if (shared->leader_status == NIMBER_PAUSED) return NIMBER_OK;
    if (shared->leader_status == NIMBER_OK || !shared->has_helper_failed)
        return shared->leader_status;
    if (shared->leader_status == NIMBER_CANCELLED)
        return nb_fail(leader->order.context, NIMBER_CANCELLED, "cancelled");
    /* The message may be another thread's, and the memory may have run out because of them. Alone,
       the search fails as it would have, or gets through. */
    nb_strategy_start(leader, &shared->root);
    return NIMBER_PAUSED;
}

static nimber_status run_shared(shared_search *shared, nb_query *query) {
    unsigned helpers =
        share_memos(shared, true) ? new_workers(shared, query->limits.threads - 1) : 0;
    nb_strategy_share(shared->leader, &shared->busy);
    nb_order_lend(&shared->leader->order, &shared->order);
    nimber_status status =
        helpers > 0 ? nb_run_workers(query, 1 + helpers, work, shared) : NIMBER_PAUSED;
    nb_order_take_back(&shared->leader->order, &shared->order);
    nb_strategy_share(shared->leader, NULL);
    share_memos(shared, false);
    free_workers(shared);
    return status == NIMBER_OK ? conclude(shared) : status;
}

nimber_status nb_go_parallel(nb_strategy *strategy) {
    nb_query *query = strategy->ways->query;
    shared_search *shared = nb_try_resize(query->context, NULL, 0, sizeof *shared);
    if (!shared) return NIMBER_PAUSED;
    *shared = (shared_search){strategy, strategy->root, strategy->ways->members, {query->context}};
    nimber_status status = run_shared(shared, query);
    nb_free(query->context, shared, sizeof *shared);
    return status;
}
