#include "engine/workers.h"

#include <signal.h>
#include <string.h>
#include <time.h>

enum { WAIT_NANOSECONDS = 1000000, NANOSECONDS = 1000000000 };

typedef struct failure {
    nimber_status status;
    nimber_limit limit;
    bool was_cancelled; /* before the crew used cancellation to stop itself */
    char message[NB_MESSAGE_SIZE];
} failure;

typedef struct nb_crew {
    nb_job job;
    void *data;
    _Atomic uint64_t positions;
    pthread_mutex_t lock; /* over what follows */
    pthread_cond_t finished;
    unsigned running; /* threads other than the caller */
    failure first;
} nb_crew;

typedef struct thread {
    pthread_t id;
    nb_worker worker;
    nb_query query;
    char padding[64]; /* keeps two threads' counters off one cache line */
} thread;

static void share_positions(nb_worker *worker) {
    if (!worker->crew) return;
    uint64_t fresh = worker->query->positions - worker->shared;
    worker->shared = atomic_fetch_add(&worker->crew->positions, fresh) + fresh;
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
    failure *first = &worker->crew->first;
    pthread_mutex_lock(&worker->crew->lock);
    if (first->status == NIMBER_OK) {
        pthread_mutex_lock(&context->lock);
        /* If two fail at once, the status must be the one that the message describes. */
        first->status = context->status == NIMBER_OK ? status : context->status;
        first->limit = context->limit;
        memcpy(first->message, context->message, sizeof first->message);
        pthread_mutex_unlock(&context->lock);
        first->was_cancelled = atomic_exchange(&context->cancelled, true);
    }
    pthread_mutex_unlock(&worker->crew->lock);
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
    nb_crew *crew = worker->crew;
    note_failure(worker, crew->job(crew->data, worker));
    share_positions(worker);
    pthread_mutex_lock(&crew->lock);
    if (--crew->running == 0) pthread_cond_signal(&crew->finished);
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

/* Threads inherit the signal mask. Blocking everything leaves signals to the host's threads. */
static unsigned start_threads(const nb_worker *caller, thread *threads, unsigned wanted) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_mutex_lock(&caller->crew->lock);
    unsigned started = 0;
    for (; started < wanted; started++) {
        thread *next = &threads[started];
        next->query = *caller->query;
        next->worker = (nb_worker){&next->query, started + 1, caller->crew, caller->shared};
        if (pthread_create(&next->id, NULL, run_thread, &next->worker) != 0) break;
    }
    caller->crew->running = started;
    pthread_mutex_unlock(&caller->crew->lock);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

/* Waits a moment for the threads, and says whether the caller has any reason to keep polling. */
static bool still_working(nb_crew *crew) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += WAIT_NANOSECONDS;
    until.tv_sec += until.tv_nsec / NANOSECONDS;
    until.tv_nsec %= NANOSECONDS;
    pthread_mutex_lock(&crew->lock);
    if (crew->running > 0) pthread_cond_timedwait(&crew->finished, &crew->lock, &until);
    bool working = crew->running > 0 && crew->first.status == NIMBER_OK;
    pthread_mutex_unlock(&crew->lock);
    return working;
}

static nimber_status run_crew(nb_query *query, nb_crew *crew, thread *threads, unsigned wanted) {
    nb_worker caller = {query, 0, crew, query->positions};
    unsigned started = start_threads(&caller, threads, wanted);
    note_failure(&caller, crew->job(crew->data, &caller));
    while (still_working(crew)) note_failure(&caller, nb_worker_check(&caller));
    for (unsigned i = 0; i < started; i++) pthread_join(threads[i].id, NULL);
    share_positions(&caller);
    return restore_failure(query->context, &crew->first);
}

nimber_status nb_run_workers(nb_query *query, unsigned threads, nb_job job, void *data) {
    size_t size = threads > 1 ? (threads - 1) * sizeof(thread) : 0;
    bool affordable = size > 0 && size <= nb_memory_left(query->context);
    thread *others = affordable ? nb_allocate(query->context, size) : NULL;
    if (!others) return job(data, &(nb_worker){.query = query});

    nb_crew crew = {.job = job,
                    .data = data,
                    .positions = query->positions,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .finished = PTHREAD_COND_INITIALIZER};
    nimber_status status = run_crew(query, &crew, others, threads - 1);
    pthread_cond_destroy(&crew.finished);
    pthread_mutex_destroy(&crew.lock);
    nb_free(query->context, others, size);
    return status;
}
