/* Thinks for 2 ms in each frame until a script's position is solved, and times the steps.

       cc frame_loop.c $(pkg-config --cflags --libs nimber-lua) -o frame_loop
       ./frame_loop sticks.lua */
#include <nimber_lua.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define STEP_SECONDS 0.002
enum { MOST_FRAMES = 100000 };

static void check(const nimber_context *context, nimber_status status) {
    if (status == NIMBER_OK) return;
    fprintf(stderr, "%s: %s\n", nimber_status_name(status), nimber_message(context));
    exit(1);
}

static double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void report(const char *clock_name, double *steps, size_t frames) {
    qsort(steps, frames, sizeof *steps, ascending);
    printf("%s: 99th percentile %.3f ms, longest %.3f ms\n", clock_name,
           steps[(frames * 99 - 1) / 100] * 1e3, steps[frames - 1] * 1e3);
}

int main(int argc, char **argv) {
    nimber_context *context = nimber_context_new(NULL, NULL);
    nimber_context_set_limits(context, &(nimber_limits){.seconds = 120, .memory = 1 << 30});
    nimber_script *script;
    nimber_position *position;
    nimber_search *search;
    check(context, nimber_script_open(context, argc > 1 ? argv[1] : "sticks.lua", NULL, &script));
    check(context, nimber_script_position(script, NULL, 0, &position));
    check(context, nimber_search_new(position, NULL, &search));

    static double steps[MOST_FRAMES], work[MOST_FRAMES];
    size_t frames = 0, most_bytes = 0;
    nimber_outcome outcome = NIMBER_DRAW;
    nimber_status status = NIMBER_PAUSED;
    while (status == NIMBER_PAUSED && frames < MOST_FRAMES) {
        clock_t ticks = clock();
        double start = now();
        status = nimber_search_step(search, STEP_SECONDS, &outcome);
        steps[frames] = now() - start;
        work[frames++] = (double)(clock() - ticks) / CLOCKS_PER_SEC;
        if (nimber_context_bytes(context) > most_bytes) most_bytes = nimber_context_bytes(context);
        /* A game would read its input and draw here. */
    }
    check(context, status);

    const char *outcomes[] = {"loss", "draw", "win"};
    printf("%s after %zu frames, with up to %zu bytes\n", outcomes[outcome], frames, most_bytes);
    report("wall clock", steps, frames);
    report("processor", work, frames);
    nimber_search_free(search);
    nimber_position_release(position);
    nimber_script_close(script);
    nimber_context_release(context);
}
