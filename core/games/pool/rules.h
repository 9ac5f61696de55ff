/* The pool family's tables of rules. Its public functions are in nimber/pool.h. */
#ifndef NB_POOL_RULES_H
#define NB_POOL_RULES_H

#include "games/pool/kernels/kernel.h"
#include "nimber/pool.h"

/* nimber_pool_new, with a choice of kernel. Null is the best that the processor has. */
nimber_status nb_pool_new(nimber_context *context, const nimber_pool_spec *spec,
                          const nb_kernel *kernel, nimber_game **game);

#endif
