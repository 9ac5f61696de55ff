/* Work that is no query but may take long. It stops at Ctrl-C, at the running query's time limit,
   or outside a query at the default one. */
#ifndef NB_LUA_STOPWATCH_H
#define NB_LUA_STOPWATCH_H

#include "nimber/host.h"

typedef struct nb_stopwatch {
    double started; /* or 0, to start at the first look at the clock */
    size_t steps;   /* since the last look */
} nb_stopwatch;

/* A step takes some nanoseconds. */
enum { NB_STEPS_PER_LOOK = 1 << 14 };

/* It runs no Lua. */
static inline nimber_status nb_stopwatch_count(nb_stopwatch *watch, nimber_context *context,
                                               size_t steps) {
    if ((watch->steps += steps) < NB_STEPS_PER_LOOK) return NIMBER_OK;
    double now = nimber_now();
    *watch = (nb_stopwatch){watch->started > 0 ? watch->started : now};
    return nimber_check_wait(context, now - watch->started);
}

#endif
