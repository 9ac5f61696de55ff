/* One query about one position, and all that it needs: the limits, the games, the methods. */
#ifndef NB_SOLVER_H
#define NB_SOLVER_H

#include "queries/inquiry.h"
#include "rules/options.h"
#include "rules/position.h"

typedef struct nb_solver {
    nb_query query;
    nimber_context *context;
    const nimber_position *position; /* the caller keeps it alive */
    nimber_game *game;               /* of the first part, or in a loopy sum a loopy one */
    unsigned flags;                  /* of all the games together */
    bool misere;
    int64_t lead; /* in a match, the points by which the player to move is ahead already */
    nb_members members;
    nimber_buffer games; /* behind `members` */
    nimber_buffer list;  /* the position */
    nimber_buffer parts; /* its nb_part array */
    nimber_buffer scratch, keys;
    bool has_store;
    nb_options options; /* labelled */
    nimber_task task;   /* for `moves_to_value` */

    nb_inquiry *inquiry; /* null until it is needed */
    const nb_kind *kind; /* of the latest fact that was sought */
    bool needs_wider;    /* the scores are too large for intervals */
} nb_solver;

typedef nimber_status (*nb_solver_job)(nb_solver *solver, void *data);

/* Opening sets a solver up, where it must then stay; close it whether or not that succeeded. */
nimber_status nb_solver_open(nb_solver *solver, const nimber_position *position);
void nb_solver_close(nb_solver *solver);

/* Both give up paused work. The second also gives back the memory of the methods. */
void nb_solver_abandon(nb_solver *solver);
void nb_solver_rest(nb_solver *solver);

/* The limits that its query would have, with every default filled in. */
nimber_limits nb_solver_limits(const nb_solver *solver, const nimber_limits *limits);

/* Between these the query runs, and its games are busy. Leave only after entering succeeded. That
   gives their stores the chance to write, and passes the status on. */
nimber_status nb_solver_enter(nb_solver *solver, const nimber_limits *limits);
nimber_status nb_solver_leave(nb_solver *solver, nimber_status status);

/* Tells the rules what is about to be asked of one part, or of each part of the position. */
nimber_status nb_audit_part(nb_solver *solver, nb_part part, nimber_measure measure);
nimber_status nb_audit(nb_solver *solver, nimber_measure measure);

/* Opens, enters, runs the job, leaves and closes. */
nimber_status nb_solve(const nimber_position *position, const nimber_limits *limits,
                       nb_solver_job job, void *data);

/* Turns to a position that play has led to. */
nimber_status nb_solver_focus(nb_solver *solver, const nimber_position *position);

static inline size_t nb_solver_count(const nb_solver *solver) {
    return NB_COUNT(nb_part, solver->parts);
}

static inline nb_part nb_solver_part(const nb_solver *solver, size_t index) {
    return NB_ITEMS(nb_part, solver->parts)[index];
}

static inline bool nb_solver_is(const nb_solver *solver, unsigned flag) {
    return solver->flags & flag;
}

static inline bool nb_solver_has_values(const nb_solver *solver) {
    return !nb_solver_is(solver, NIMBER_LOOPY) && nimber_game_has_values(solver->game);
}

/* Whether Grundy values decide the position, and add. */
static inline bool nb_solver_is_additive(const nb_solver *solver) {
    return !solver->misere && nb_solver_has_values(solver);
}

/* One part as a list, and the whole position after an option of that part. */
nimber_bytes nb_solver_part_list(const nb_solver *solver, size_t index);
nimber_status nb_solver_after(nb_solver *solver, size_t index, nb_option option,
                              nimber_bytes *list);

/* Asks a shortcut about the whole position, unless that has several games or finished parts. */
nimber_status nb_solver_question(nb_solver *solver, nimber_question *question);

#endif
