/* Threads teach one layout at once. Every state that packs comes back as it was, and keeps its
 * words. */
#include <pthread.h>

#include "check.h"
#include "rules/key.h"

enum { STATES = 1500, THREADS = 3 };

typedef struct job {
    nb_layout *layout;
    uint64_t first;
    size_t cells; /* many of them close the layout on the way */
    bool fits[STATES];
    uint64_t words[STATES][2];
} job;

static void write_state(nimber_buffer *out, uint64_t n, size_t cells) {
    static const char *const texts[] = {"", "x", "seven77", "eight888", "eight889"};
    uint64_t chance = nb_mix(n + 1);
    size_t count = chance % (cells + 1);
    nimber_write_map(out, 2);
    nimber_write_integer(out, -1);
    nimber_write_integer(out, ((int64_t)n - STATES / 2) * 3);
    nimber_write_string(out, "board", 5);
    if (n % 5 == 0) nimber_write_object(out, 1 + (int64_t)n % 2);
    nimber_write_array(out, count);
    for (size_t i = 0; i < count; i++) {
        size_t kind = ((chance = nb_mix(chance + 1)) >> 40) % 8;
        if (kind < 5) nimber_write_string(out, texts[kind], strlen(texts[kind]));
        if (kind == 5) nimber_write_boolean(out, chance >> 63);
        if (kind == 6) nimber_write_integer(out, 1);
        if (kind == 7) nimber_write_array(out, 0);
    }
}

static void *pack_all(void *data) {
    job *work = data;
    uint8_t room[NB_LAYOUT_BYTES];
    for (uint64_t i = 0; i < STATES; i++) {
        uint64_t n = (work->first + i) % STATES;
        nimber_buffer state = {.context = work->layout->context};
        write_state(&state, n, work->cells);
        work->fits[n] = nb_layout_learn(work->layout, nb_buffer_bytes(&state), work->words[n]);
        if (work->fits[n])
            CHECK(nb_bytes_equal(nb_layout_write(work->layout, work->words[n], room),
                                 nb_buffer_bytes(&state)));
        nimber_buffer_free(&state);
    }
    return NULL;
}

/* Returns how many states fit. */
static size_t race(size_t cells) {
    static job jobs[THREADS + 1];
    nimber_context *context = nimber_context_new(NULL, NULL);
    nb_layout layout = {context};
    pthread_t threads[THREADS];
    nimber_buffer first = {.context = context};
    write_state(&first, 0, 0);
    CHECK(nb_layout_learn(&layout, nb_buffer_bytes(&first), jobs[0].words[0]));
    nimber_buffer_free(&first);
    for (size_t i = 0; i <= THREADS; i++) jobs[i] = (job){&layout, i * STATES / THREADS, cells};
    for (size_t i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, pack_all, &jobs[i]);
    for (size_t i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    const job *last = &jobs[THREADS];
    pack_all(&jobs[THREADS]);
    size_t count = 0;
    for (size_t n = 0; n < STATES; n++) {
        count += last->fits[n];
        for (size_t i = 0; i < THREADS; i++) {
            CHECK_EQUAL(jobs[i].fits[n], last->fits[n]);
            CHECK(!last->fits[n] ||
                  memcmp(jobs[i].words[n], last->words[n], sizeof last->words[n]) == 0);
        }
    }
    nb_layout_clear(&layout);
    nimber_context_release(context);
    return count;
}

static void a_layout_widens(void) {
    CHECK_EQUAL(race(20), STATES);
}

static void a_layout_closes(void) {
    size_t count = race(50);
    CHECK(count > 0 && count < STATES);
}

int main(void) {
    RUN(a_layout_widens);
    RUN(a_layout_closes);
    return check_report();
}
