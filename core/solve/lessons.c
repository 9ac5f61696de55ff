#include "solve/lessons.h"

enum {
    TRIAL_WORK = 100, /* that a position on trial takes at least, on average */
    LEAST_TRIED = 60
};

/* In doublings of the work. Each trial asks for this much more, or one would pass by luck. */
#define GAIN_PER_TRIAL 0.05
/* What is already solved of the move that the search was in gives that move a head start. */
#define HEAD_START 1.5F

/* It never changes and lasts as long as the problem, so all threads may read it. */
typedef struct nb_lesson {
    struct nb_lesson *earlier;
    nb_network *network;
    bool has_passed;
} nb_lesson;

void nb_lessons_reset(nb_lessons *lessons, nimber_context *context) {
    nb_lesson *lesson = NB_LOAD(lessons->latest);
    if (lesson) memset(lessons, 0, sizeof *lessons);
    lessons->first = lessons;
    while (lesson) {
        nb_lesson *earlier = lesson->earlier;
        nb_network_free(lesson->network);
        nimber_free(context, lesson, sizeof *lesson);
        lesson = earlier;
    }
}

static double mean_bits(const nb_lessons *lessons, bool heeds) {
    return (double)lessons->bits_of_work[heeds] / (double)lessons->counts[heeds];
}

/* Ends the trial that is going on, and begins the next. A small gain on small positions will do,
   since it grows with their size. */
static bool judge(nb_lessons *lessons, const nb_order *order) {
    bool is_passed =
        lessons->counts[false] >= LEAST_TRIED && lessons->counts[true] >= LEAST_TRIED &&
        mean_bits(lessons, true) + GAIN_PER_TRIAL * lessons->trials < mean_bits(lessons, false);
    uint32_t depth = NB_TRACKED_DEPTHS - 1;
    while (depth > 0 && order->depths[depth].work >> NB_WORK_SHIFT <= TRIAL_WORK) depth--;
    lessons->trials += lessons->trial_depth > 0;
    lessons->trial_depth = depth;
    for (int i = 0; i < 2; i++) lessons->counts[i] = lessons->bits_of_work[i] = 0;
    return is_passed;
}

bool nb_lessons_give(nb_lessons *lessons, const nb_order *order, const nb_network *network,
                     bool needs_no_trial) {
    nb_lesson *lesson = nimber_try_resize(order->context, NULL, 0, sizeof *lesson);
    nb_network *copy = lesson ? nb_network_copy(network) : NULL;
    if (!copy) {
        nimber_free(order->context, lesson, sizeof *lesson);
        return false;
    }
    *lesson = (nb_lesson){NB_LOAD(lessons->latest), copy,
                          lessons->has_passed || needs_no_trial || judge(lessons, order)};
    NB_STORE(lessons->latest, lesson);
    return true;
}

bool nb_lessons_take(nb_lessons *lessons) {
    const nb_lesson *lesson = NB_LOAD(lessons->first->latest);
    if (lesson == lessons->taken) return false;
    lessons->taken = lesson;
    lessons->forecast = (nb_forecast){lesson->network};
    lessons->has_passed = lesson->has_passed;
    if (lesson->has_passed) lessons->trial_depth = 0;
    return lesson->has_passed;
}

float nb_lessons_cost(nb_lessons *lessons, const nb_case *option, uint32_t depth) {
    float logs[2];
    nb_forecast_work(&lessons->forecast, option, logs);
    bool is_former = depth < NB_TRACKED_DEPTHS && lessons->former[depth] != 0 &&
                     lessons->former[depth] == (uint32_t)(nb_hash_of(option->key) >> 32);
    return logs[option->key->again ? NB_TO_DECIDE : NB_TO_EXHAUST] - (is_former ? HEAD_START : 0);
}
