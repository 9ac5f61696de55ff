/* A query that works in steps. Its limits apply to all of them together. */
#ifndef NB_STEPPED_H
#define NB_STEPPED_H

#include "queries/solver.h"

typedef struct nb_stepper {
    nb_solver solver;
    nimber_position *position;
    uint64_t id_total; /* of its games: clearing any of them raises it */
    double seconds;    /* that the steps have taken so far */
    bool is_stepping;
} nb_stepper;

/* It starts as all zeros, and must then stay where it is. Close it even if opening fails. That
   frees `holder`, a block of so many bytes that it lies in. */
nimber_status nb_stepper_open(nb_stepper *stepper, const nimber_position *position);
void nb_stepper_close(nb_stepper *stepper, void *holder, size_t size);

/* Comes before any use. Fails if one of the games has been cleared, or its rules have changed.
   `what` names the query for the message. */
nimber_status nb_stepper_check(const nb_stepper *stepper, double seconds, const char *what);

/* Runs the job, in which a pause becomes due after so many seconds. */
nimber_status nb_step(nb_stepper *stepper, const nimber_limits *limits, double seconds,
                      nb_solver_job job, void *data);

#endif
