/* Times the sweep of Can I Win (34, 440) on one thread with each kernel, and a plain read of
   memory. Prints lines of a name, a unit and a figure, separated by tabs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/platform.h"
#include "games/pool/kernels/kernel.h"
#include "games/pool/rules.h"
#include "nimber.h"

enum { MAX = 34, TARGET = 440, REPEATS = 3, BUFFER_BYTES = 512 << 20 };

static double chunks_read, chunks_written;

static void count_traffic(const nb_batch *batch) {
    chunks_read += batch->starts[batch->count];
    chunks_written += batch->count;
}

static double sweep_seconds(const nb_kernel *kernel, int repeats) {
    nimber_context *context = nimber_context_new(NULL, NULL);
    double best = 1e9;
    while (repeats-- > 0) {
        nimber_game *game;
        nimber_position *start;
        nimber_outcome outcome;
        double started = nimber_now();
        if (nb_pool_new(context, &(nimber_pool_spec){.count = MAX, .target = TARGET}, kernel,
                        &game) ||
            nimber_position_start(game, &start) || nimber_outcome_of(start, NULL, &outcome))
            exit(1);
        double seconds = nimber_now() - started;
        nimber_position_release(start);
        nimber_game_release(game);
        if (seconds < best) best = seconds;
    }
    nimber_context_release(context);
    return best;
}

/* The C library's memchr is a vectorised read. */
static double read_seconds(void) {
    char *volatile buffer = malloc(BUFFER_BYTES);
    if (!buffer) exit(1);
    memset(buffer, 1, BUFFER_BYTES);
    double best = 1e9;
    for (int i = 0; i < 2 * REPEATS; i++) {
        double started = nimber_now();
        if (memchr(buffer, 0, BUFFER_BYTES)) exit(1);
        double seconds = nimber_now() - started;
        if (seconds < best) best = seconds;
    }
    free(buffer);
    return best;
}

int main(void) {
    sweep_seconds(&(nb_kernel){"counter", NB_MOST_LANES, count_traffic}, 1);
    const nb_kernel *kernels[] = {&nb_portable_kernel, nb_avx2_kernel(), nb_avx512_kernel()};
    double seconds = 0;
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
        if (!kernels[i]) continue;
        seconds = sweep_seconds(kernels[i], REPEATS);
        printf("%s kernel, positions a second\tbillion\t%g\n", kernels[i]->name,
               chunks_written * (1 << NB_CHUNK_ITEMS) / seconds / 1e9);
    }
    double bandwidth = BUFFER_BYTES / read_seconds(), rate = sizeof(nb_chunk) / seconds;
    printf("one thread reads memory at\tGB/s\t%g\n", bandwidth / 1e9);
    printf("widest kernel's loads and stores, cached or not, over that\ttimes\t%g\n",
           (chunks_read + chunks_written) * rate / bandwidth);
    printf("one store and one load of each chunk, over that\ttimes\t%g\n",
           2 * chunks_written * rate / bandwidth);
    return 0;
}
