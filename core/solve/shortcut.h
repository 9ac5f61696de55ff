/* Putting a search's question to a family's `evaluate`. */
#ifndef NB_SHORTCUT_H
#define NB_SHORTCUT_H

#include "rules/call.h"
#include "solve/search.h"

/* Answers the goal's question for a sum of keys of one game, or returns NIMBER_DECLINED or
   NIMBER_PAUSED. */
nimber_status nb_shortcut(nb_query *query, const nb_goal *goal, const nimber_game *game,
                          const nimber_bytes *keys, size_t count, nimber_task *task,
                          uint64_t *fact);

void nb_task_drop(nimber_task *task);

#endif
