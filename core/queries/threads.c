#include "queries/threads.h"

#include "base/thread_pool.h"
#include "solve/frame.h"

enum {
    MOST_GAMES = 64,
    WORK_ALONE = 2048, /* starting threads costs about as much */
    /* Threads learn an order sooner together. Later there is little to learn, and passing the
       weights between their caches only costs time. */
    WORK_LEARNED_TOGETHER = 1 << 19
};

typedef struct shared_search {
    nb_scheduler *leader;
    nb_problem problem;   /* as it was when the threads started */
    nimber_buffer selves; /* for each extra thread, an nb_worker_self for each game */
    nb_busy_set busy;

    atomic_bool is_over, has_helper_failed;
    _Atomic uint64_t answer;
    nimber_status leader_status;
} shared_search;

/* Threads cannot pause, so they do not start within a step or another method's turn. */
bool nb_wants_threads(const nb_scheduler *scheduler) {
    const nb_query *query = scheduler->problem.query;
    const nb_members *members = scheduler->problem.members;
    if (query->limits.threads < 2 || scheduler->problem.survey.work < WORK_ALONE ||
        nb_may_pause(query) || members->count > MOST_GAMES)
        return false;
    for (size_t i = 0; i < members->count; i++)
        if (!(members->games[i]->rules.flags & NIMBER_THREAD_SAFE)) return false;
    return nb_may_use_threads(scheduler);
}

static nimber_status advance(shared_search *shared, nb_scheduler *scheduler, nb_worker *worker) {
    nb_order *order = &scheduler->problem.order;
    for (;;) {
        nimber_status status = nb_take_turn(scheduler);
        if (status != NIMBER_PAUSED || shared->is_over) return status;
        if (order->is_shared && scheduler->problem.survey.work > WORK_LEARNED_TOGETHER) {
            order->is_shared = false;
            if (order->is_borrowed) nb_order_stop_borrowing(order);
        }
        NB_TRY(nb_worker_check(worker));
    }
}

static void help(shared_search *shared, nb_worker *worker) {
    worker->query->selves = NB_ITEMS(nb_worker_self, shared->selves) +
                            (worker->index - 1) * shared->problem.members->count;
    worker->query->called_off = &shared->is_over;
    nb_scheduler scheduler = {shared->problem};
    scheduler.problem.query = worker->query;
    scheduler.problem.order.is_borrowed = shared->problem.order.history != NULL;
    nb_scheduler_start(&scheduler);
    nimber_status status = advance(shared, &scheduler, worker);
    if (status == NIMBER_OK) {
        shared->answer = scheduler.problem.fact;
        shared->is_over = true;
    } else if (status != NIMBER_PAUSED && status != NIMBER_CANCELLED) {
        shared->has_helper_failed = true;
    }
    nb_scheduler_free(&scheduler);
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
        for (size_t i = 0; i < shared->problem.members->count; i++) {
            const nimber_game *game = shared->problem.members->games[i];
            nb_worker_self *added = nb_buffer_extend(&shared->selves, sizeof *added);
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
    const nb_kind *kind = shared->problem.kind;
    bool has_all = true;
    for (size_t i = 0; i < shared->problem.members->count; i++) {
        nimber_game *game = shared->problem.members->games[i];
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
    nb_problem *problem = &shared->leader->problem;
    if (shared->leader_status == NIMBER_PAUSED) problem->fact = shared->answer;
    if (shared->leader_status == NIMBER_PAUSED) return NIMBER_OK;
    if (shared->leader_status == NIMBER_OK || !shared->has_helper_failed)
        return shared->leader_status;
    if (shared->leader_status == NIMBER_CANCELLED)
        return nb_fail(problem->query->context, NIMBER_CANCELLED, "cancelled");
    /* The message may be another thread's, and the memory may have run out because of them. Alone,
       the search fails as it would have, or gets through. */
    nb_scheduler_start(shared->leader);
    return NIMBER_PAUSED;
}

nimber_status nb_solve_on_threads(nb_scheduler *scheduler) {
    nb_problem *problem = &scheduler->problem;
    nb_query *query = problem->query;
    shared_search *shared = nimber_try_resize(query->context, NULL, 0, sizeof *shared);
    if (!shared) return NIMBER_PAUSED;
    nb_order_start_learning(&problem->order);
    problem->order.is_shared = problem->order.history != NULL;
    problem->busy = &shared->busy;
    *shared = (shared_search){scheduler, *problem, {query->context}};
    unsigned helpers =
        share_memos(shared, true) ? new_workers(shared, query->limits.threads - 1) : 0;
    nimber_status status =
        helpers > 0 ? nb_run_workers(query, 1 + helpers, work, shared) : NIMBER_PAUSED;
    problem->busy = NULL;
    problem->order.is_shared = false;
    share_memos(shared, false);
    free_workers(shared);
    if (status == NIMBER_OK) status = conclude(shared);
    nimber_free(query->context, shared, sizeof *shared);
    return status;
}
