#include "binding/checks/samples.h"

enum { MOST_SAMPLES = 64, KEPT_SAMPLES = 8, LONGEST_SAMPLE = 1 << 16 };

void nb_samples_offer(nb_samples *samples, unsigned tests, nimber_bytes key,
                      nimber_bytes argument) {
    if (key.size > LONGEST_SAMPLE) return;
    uint64_t place = samples->offered++;
    if (place >= MOST_SAMPLES)
        place = KEPT_SAMPLES + nb_draw_below(&samples->seed, place + 1 - KEPT_SAMPLES);
    if (place >= MOST_SAMPLES) return;
    nimber_buffer empty = {.context = samples->kept.context};
    if (place == NB_COUNT(nb_sample, samples->kept))
        nimber_buffer_append(&samples->kept, &(nb_sample){0, empty, empty}, sizeof(nb_sample));
    if (place >= NB_COUNT(nb_sample, samples->kept)) return;
    nb_sample *sample = &NB_ITEMS(nb_sample, samples->kept)[place];
    sample->tests = tests;
    sample->key.size = sample->argument.size = 0;
    nimber_buffer_append(&sample->key, key.data, key.size);
    if (argument.size > 0) nimber_buffer_append(&sample->argument, argument.data, argument.size);
}

void nb_samples_drop(nb_samples *samples) {
    if (samples->offered == 0) return;
    for (size_t i = 0; i < NB_COUNT(nb_sample, samples->kept); i++) {
        nimber_buffer_free(&NB_ITEMS(nb_sample, samples->kept)[i].key);
        nimber_buffer_free(&NB_ITEMS(nb_sample, samples->kept)[i].argument);
    }
    nimber_buffer_free(&samples->kept);
    samples->offered = 0;
}
