/* The queries that count a solver's lead, for a match to ask. */
#ifndef NB_LEAD_H
#define NB_LEAD_H

#include "nimber/opponent.h"
#include "queries/solver.h"

/* Jobs whose data is a nimber_outcome, and the nimber_buffer for the text. */
nimber_status nb_outcome_job(nb_solver *solver, void *outcome);
nimber_status nb_explain_job(nb_solver *solver, void *text);

/* Before its first step. */
void nb_thinker_set_lead(nimber_thinker *thinker, int64_t lead);

/* Thinks to the end, decides, and frees the thinker. */
nimber_status nb_thinker_conclude(nimber_thinker *thinker, nimber_decision *decision);

#endif
