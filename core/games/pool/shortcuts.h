/* A pool's answers to "is this position lost?" and "which picks win?". They decline all else. */
#ifndef NB_POOL_SHORTCUTS_H
#define NB_POOL_SHORTCUTS_H

#include "nimber/rules.h"

nimber_status nb_pool_evaluate(void *self, const nimber_question *question, nimber_call *call,
                               uint64_t *value);
nimber_status nb_pool_moves_to_value(void *self, const nimber_question *question,
                                     nimber_call *call);
void nb_pool_clear(void *self);

#endif
