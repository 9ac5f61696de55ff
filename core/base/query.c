#include "base/query.h"

#include <inttypes.h>
#include <math.h>

#include "base/machine.h"

#define CHECK_SECONDS 100e-6
#define REPORT_SECONDS 0.05
enum { LONGEST_STRIDE = 1024 };

nimber_limits nb_fill_limits(nimber_context *context, const nimber_limits *limits) {
    if (!context->default_memory) context->default_memory = nimber_machine_memory() / 2;
    nimber_limits filled = limits ? *limits : (nimber_limits){0};
    nb_limits_inherit(&filled, &context->limits);
    nb_limits_inherit(&filled, &(nimber_limits){.seconds = INFINITY,
                                                .memory = context->default_memory,
                                                .positions = UINT64_MAX,
                                                .depth = NIMBER_DEFAULT_DEPTH,
                                                .threads = 1});
    if (filled.threads > NIMBER_MAX_THREADS) filled.threads = NIMBER_MAX_THREADS;
    if (context->query && context->query->limits.memory < filled.memory)
        filled.memory = context->query->limits.memory;
    return filled;
}

void nb_query_begin(nb_query *query, nimber_context *context, const nimber_limits *limits) {
    double now = nimber_now();
    *query = (nb_query){.context = context,
                        .limits = nb_fill_limits(context, limits),
                        .outer = context->query,
                        .fraction = -1,
                        .turn_ends = UINT64_MAX,
                        .started = now,
                        .checked_at = now,
                        .pause_at = INFINITY,
                        .stride = 1};
    if (!query->outer) context->cancelled = false;
    context->query = query;
    context->budget = query->limits.memory;
}

void nb_query_end(nb_query *query) {
    query->context->examined += query->positions - query->counted;
    query->counted = query->positions;
    query->context->query = query->outer;
    query->context->budget = query->outer ? query->outer->limits.memory : SIZE_MAX;
}

/* Pieces of work take from nanoseconds to seconds, so the count between checks adapts. */
static void rewind_countdown(nb_query *query, double now) {
    double elapsed = now - query->checked_at;
    if (elapsed < CHECK_SECONDS / 2 && query->stride < LONGEST_STRIDE)
        query->stride *= 2;
    else if (elapsed > CHECK_SECONDS)
        query->stride = 1 + (int)(query->stride * (CHECK_SECONDS / 2) / elapsed);
    query->countdown = query->stride;
    query->checked_at = now;
}

static bool progress_cancels(nb_query *query, double now) {
    if (!query->limits.progress || now < query->report_at) return false;
    query->report_at = now + REPORT_SECONDS;
    nimber_progress progress = {.positions = query->positions,
                                .bytes = query->context->bytes,
                                .depth = query->depth,
                                .seconds = now - query->started,
                                .fraction = query->fraction};
    return !query->limits.progress(query->limits.progress_data, &progress);
}

nimber_status nb_check(nb_query *query) {
    nimber_context *context = query->context;
    double now = nimber_now();
    rewind_countdown(query, now);
    if (now >= query->pause_at) query->pause_due = query->is_step_over = true;

    if (query->called_off && *query->called_off) return NIMBER_CANCELLED;
    if (query->positions > query->limits.positions)
        return nb_fail_limit(context, NIMBER_LIMIT_POSITIONS,
                             "limit of %" PRIu64 " positions reached", query->limits.positions);
    for (const nb_query *running = query; running; running = running->outer)
        if (now - running->started > running->limits.seconds)
            return nb_fail_limit(context, NIMBER_LIMIT_SECONDS, "time limit of %g seconds reached",
                                 running->limits.seconds);
    if (context->cancelled) return nb_fail(context, NIMBER_CANCELLED, "cancelled");
    /* A worker thread's query is not the context's, and must not call into the host. */
    if (query != context->query) return NIMBER_OK;
    if (context->interrupted && context->interrupted(context->interrupt_data))
        return nb_fail(context, NIMBER_CANCELLED, "interrupted");
    if (progress_cancels(query, now))
        return nb_fail(context, NIMBER_CANCELLED, "cancelled by the progress function");
    return NIMBER_OK;
}

nimber_limits nimber_context_limits(const nimber_context *context) {
    return context->limits;
}

void nimber_context_set_fallbacks(nimber_context *context, const nimber_limits *limits) {
    context->fallbacks = *limits;
    nb_limits_inherit(&context->limits, limits);
}

unsigned nimber_running_queries(const nimber_context *context, double *seconds) {
    unsigned count = 0;
    for (const nb_query *query = context->query; query; query = query->outer) count++;
    if (seconds) *seconds = count > 0 ? context->query->limits.seconds : INFINITY;
    return count;
}

nimber_status nimber_check_wait(nimber_context *context, double waited) {
    nb_query wait;
    nb_query_begin(&wait, context, NULL);
    wait.started -= waited;
    wait.limits.progress = NULL;
    if (wait.outer) wait.limits.seconds = INFINITY;
    nimber_status status = nb_check(&wait);
    nb_query_end(&wait);
    return status;
}

uint64_t nimber_positions_examined(const nimber_context *context) {
    return context->examined;
}
