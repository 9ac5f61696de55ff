#include "base/thread_pool.h"

#include <string.h>

typedef struct failure {
    nimber_status status;
    nimber_limit limit;
    bool was_cancelled; /* before the pool used cancellation to stop itself */
    char message[NIMBER_MESSAGE_SIZE];
} failure;

typedef struct nb_thread_pool {
    nb_job job;
    void *data;
    _Atomic uint64_t positions;
    nb_mutex lock; /* over what follows */
    nb_condition finished;
    unsigned running; /* threads other than the caller */
    failure first;
} nb_thread_pool;

typedef struct thread {
    nb_thread id;
    nb_worker worker;
    nb_query query;
    char padding[64]; /* keeps two threads' counters off one cache line */
} thread;

static void share_positions(nb_worker *worker) {
    if (!worker->pool) return;
    uint64_t fresh = worker->query->positions - worker->shared;
    worker->shared = atomic_fetch_add(&worker->pool->positions, fresh) + fresh;
    worker->query->positions = worker->shared;
}

nimber_status nb_worker_check(nb_worker *worker) {
    share_positions(worker);
    return nb_check(worker->query);
}

/* The others stop by being cancelled, which overwrites the context's message: keep a copy. */
static void note_failure(nb_worker *worker, nimber_status status) {
    if (status == NIMBER_OK) return;
    nimber_context *context = worker->query->context;
    failure *first = &worker->pool->first;
    nb_lock(&worker->pool->lock);
    if (first->status == NIMBER_OK) {
        nb_lock(&context->lock);
        /* If two fail at once, the status must be the one that the message describes. */
        first->status = context->status == NIMBER_OK ? status : context->status;
        first->limit = context->limit;
        memcpy(first->message, context->message, sizeof first->message);
        nb_unlock(&context->lock);
        first->was_cancelled = atomic_exchange(&context->cancelled, true);
    }
    nb_unlock(&worker->pool->lock);
}

static nimber_status restore_failure(nimber_context *context, const failure *first) {
    if (first->status == NIMBER_OK) return NIMBER_OK;
    context->cancelled = first->was_cancelled;
    if (first->status == NIMBER_LIMIT)
        return nb_fail_limit(context, first->limit, "%s", first->message);
    return nb_fail(context, first->status, "%s", first->message);
}

static void *run_thread(void *data) {
    nb_worker *worker = data;
    nb_thread_pool *pool = worker->pool;
    note_failure(worker, pool->job(pool->data, worker));
    share_positions(worker);
    nb_lock(&pool->lock);
    if (--pool->running == 0) nb_condition_signal(&pool->finished);
    nb_unlock(&pool->lock);
    return NULL;
}

static unsigned start_threads(const nb_worker *caller, thread *threads, unsigned wanted) {
    nb_lock(&caller->pool->lock);
    unsigned started = 0;
    for (; started < wanted; started++) {
        thread *next = &threads[started];
        next->query = *caller->query;
        next->query.thread = started + 1;
        next->worker = (nb_worker){&next->query, started + 1, caller->pool, caller->shared};
        if (!nb_thread_start(&next->id, run_thread, &next->worker)) break;
    }
    caller->pool->running = started;
    nb_unlock(&caller->pool->lock);
    return started;
}

/* Waits a moment for the threads, and says whether the caller has any reason to keep polling. */
static bool still_working(nb_thread_pool *pool) {
    nb_lock(&pool->lock);
    if (pool->running > 0) nb_condition_wait_briefly(&pool->finished, &pool->lock);
    bool working = pool->running > 0 && pool->first.status == NIMBER_OK;
    nb_unlock(&pool->lock);
    return working;
}

static nimber_status run_pool(nb_query *query, nb_thread_pool *pool, thread *threads,
                              unsigned wanted) {
    nb_worker caller = {query, 0, pool, query->positions};
    unsigned started = start_threads(&caller, threads, wanted);
    note_failure(&caller, pool->job(pool->data, &caller));
    while (still_working(pool)) note_failure(&caller, nb_worker_check(&caller));
    for (unsigned i = 0; i < started; i++) nb_thread_join(&threads[i].id);
    share_positions(&caller);
    return restore_failure(query->context, &pool->first);
}

nimber_status nb_run_workers(nb_query *query, unsigned threads, nb_job job, void *data) {
    size_t size = threads > 1 ? (threads - 1) * sizeof(thread) : 0;
    thread *others = size > 0 ? nimber_try_resize(query->context, NULL, 0, size) : NULL;
    nb_thread_pool pool = {.job = job, .data = data, .positions = query->positions};
    bool has_lock = others && nb_mutex_init(&pool.lock);
    bool is_ready = has_lock && nb_condition_init(&pool.finished);
    nimber_status status = is_ready ? run_pool(query, &pool, others, threads - 1)
                                    : job(data, &(nb_worker){.query = query});
    if (is_ready) nb_condition_destroy(&pool.finished);
    if (has_lock) nb_mutex_destroy(&pool.lock);
    nimber_free(query->context, others, size);
    return status;
}
