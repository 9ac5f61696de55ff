/* What a host may do from several threads. */
#include <pthread.h>
#include <sched.h>

#include "check.h"
#include "host_rules.h"

enum { THREADS = 4 };

static void *solve_alone(void *data) {
    int64_t size = 2000 + *(const int *)data, value = -1;
    nimber_context *context = nimber_context_new(NULL, NULL);
    nimber_position *position = NULL;
    bool wins = true;
    CHECK_EQUAL(host_heap(context, 0, size, &position), NIMBER_OK);
    CHECK_EQUAL(nimber_grundy(position, NULL, &value), NIMBER_OK);
    CHECK_EQUAL(value, size % 4);
    CHECK_EQUAL(nimber_score(position, NULL, &value), NIMBER_UNSUPPORTED);
    CHECK_CONTAINS(nimber_message(context), "no score");
    CHECK_EQUAL(nimber_can_i_win(context, 10, 40, NULL, &wins), NIMBER_OK);
    CHECK(!wins);
    nimber_position_release(position);
    nimber_context_release(context);
    return NULL;
}

static void separate_contexts_share_nothing(void) {
    pthread_t threads[THREADS];
    static int numbers[THREADS] = {0, 1, 2, 3};
    for (int i = 0; i < THREADS; i++)
        REQUIRE(pthread_create(&threads[i], NULL, solve_alone, &numbers[i]) == 0);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

static atomic_bool has_started;

static bool note_start(void *data, const nimber_progress *progress) {
    (void)data;
    (void)progress;
    has_started = true;
    return true;
}

static void *cancel_once_started(void *context) {
    while (!has_started) sched_yield();
    nimber_cancel(context);
    return NULL;
}

static void another_thread_cancels(void) {
    nimber_context *context = nimber_context_new(NULL, NULL);
    nimber_position *endless, *small;
    nimber_outcome outcome;
    pthread_t canceller;
    REQUIRE(host_heap(context, 0, INT64_MAX, &endless) == NIMBER_OK);
    REQUIRE(pthread_create(&canceller, NULL, cancel_once_started, context) == 0);
    nimber_limits limits = {.seconds = 60, .depth = SIZE_MAX, .progress = note_start};
    CHECK_EQUAL(nimber_outcome_of(endless, &limits, &outcome), NIMBER_CANCELLED);
    pthread_join(canceller, NULL);

    REQUIRE(nimber_position_of_integer(nimber_position_game(endless), 8, &small) == NIMBER_OK);
    CHECK(nimber_outcome_of(small, NULL, &outcome) == NIMBER_OK && outcome == NIMBER_LOSS);
    nimber_position_release(small);
    nimber_position_release(endless);
    nimber_context_release(context);
}

int main(void) {
    RUN(separate_contexts_share_nothing);
    RUN(another_thread_cancels);
    return check_report();
}
