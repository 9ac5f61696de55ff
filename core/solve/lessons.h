/* How pruning takes up what the scout has learned.

   A lesson is a copy of the scout's network. Many games gain nothing by one, so lessons are first
   put on trial: a quarter of the positions at one depth are searched with them, and their work is
   compared with that of the others. Once a lesson has passed, it and all later ones order the
   moves at every depth. */
#ifndef NB_LESSONS_H
#define NB_LESSONS_H

#include "solve/forecast.h"
#include "solve/order.h"

enum { NB_ENOUGH_TRIED = 200 }; /* positions, with the lesson */

/* One thread's, for one problem. Further threads start with a copy of the first's. */
typedef struct nb_lessons {
    struct nb_lessons *first;           /* the first thread's, which owns them */
    _Atomic(struct nb_lesson *) latest; /* there */
    const struct nb_lesson *taken;
    nb_forecast forecast; /* by that one */
    bool has_passed;

    unsigned trials;      /* that have failed */
    uint32_t trial_depth; /* or 0, where no trial is going on */
    /* Of the positions at that depth, without the lesson and with it. */
    uint64_t counts[2], bits_of_work[2];

    /* A hash of each position on the path when the search last started again. */
    uint32_t former[NB_TRACKED_DEPTHS];
} nb_lessons;

/* For the first thread, while there is no other. They start as all zeros. */
void nb_lessons_reset(nb_lessons *lessons, nimber_context *context);

/* For the first thread. A lesson that `needs_no_trial` passes at once. False when out of memory. */
bool nb_lessons_give(nb_lessons *lessons, const nb_order *order, const nb_network *network,
                     bool needs_no_trial);

/* Takes the latest lesson. True if it is new and has passed: the search should then start again. */
bool nb_lessons_take(nb_lessons *lessons);

static inline void nb_lessons_note_path(nb_lessons *lessons, uint32_t depth,
                                        const nimber_words *position) {
    if (depth < NB_TRACKED_DEPTHS) lessons->former[depth] = (uint32_t)(nb_hash_of(position) >> 32);
}

/* The logarithm of the work to show that an option, at this depth, decides its position. */
float nb_lessons_cost(nb_lessons *lessons, const nb_case *option, uint32_t depth);

/* For a position at the depth of the trial, given any number that differs from one to the next. */
static inline bool nb_trial_heeds(const nb_lessons *lessons, uint64_t number) {
    return lessons->has_passed ||
           (lessons->trial_depth > 0 && lessons->counts[true] < NB_ENOUGH_TRIED &&
            nb_mix(number) >> 62 == 0);
}

static inline void nb_trial_note(nb_lessons *lessons, bool heeds, uint32_t work) {
    if (work < 2 || lessons->counts[true] >= NB_ENOUGH_TRIED) return;
    lessons->counts[heeds]++;
    lessons->bits_of_work[heeds] += 32U - (unsigned)__builtin_clz(work);
}

#endif
